import { explanationSchema, type Explanation } from '#shared/explain/explanation'
import type { Workspace } from '../../store/workspace'
import { readFinding } from '../results/findings'

/** The last one that was measured. Null if there is none of the run's present models. */
export const readExplanation = (workspace: Workspace, id: string): Explanation | null =>
  readFinding(workspace, id, 'explanation', explanationSchema)
