// A run's permutation test and learning curve, as far as they have been worked out.
import { curveOf, learningCurveSchema, type LearningCurve, type StoredCurve } from '#shared/retraining/learning-curve'
import {
  permutationOf,
  storedPermutationSchema,
  type Permutation,
  type StoredPermutation,
} from '#shared/retraining/permutation'
import type { Workspace } from '../../store/workspace'
import { readFinding } from '../results/findings'

export const readStoredPermutation = (workspace: Workspace, id: string): StoredPermutation | null =>
  readFinding(workspace, id, 'permutation', storedPermutationSchema)

export const readStoredCurve = (workspace: Workspace, id: string): StoredCurve | null =>
  readFinding(workspace, id, 'learningCurve', learningCurveSchema)

export function readPermutation(workspace: Workspace, id: string): Permutation | null {
  const stored = readStoredPermutation(workspace, id)
  return stored && permutationOf(stored)
}

export function readLearningCurve(workspace: Workspace, id: string): LearningCurve | null {
  const stored = readStoredCurve(workspace, id)
  return stored && curveOf(stored)
}
