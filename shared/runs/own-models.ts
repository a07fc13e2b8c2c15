// Runs with a model for each subject. No two subjects' models may be averaged, and none is for anyone else.
import { InputError } from '../errors'
import { listSome, quote, quoterFor } from '../format'
import type { Fold, ScoredRun } from './run'

/** The subjects that have models of their own. Empty if the run's models learnt from everyone. */
export const ownersOf = ({ folds }: Pick<ScoredRun, 'folds'>): string[] => [
  ...new Set(folds.flatMap(({ subject }) => subject ?? [])),
]

/** The folds whose models may be averaged: all of them, or those of the subject `modelOf`. */
export function foldsToAverage(run: Pick<ScoredRun, 'id' | 'folds'>, modelOf: string | undefined): Fold[] {
  const owners = ownersOf(run)
  if (modelOf === undefined && owners.length < 2) return run.folds
  if (owners.length === 0) throw new InputError(`Run ${run.id} has no model for each subject, so leave --model-of out.`)
  const listed = listSome(owners.map(quoterFor(owners)), 8)
  if (modelOf === undefined) {
    throw new InputError(
      `Run ${run.id} has a model for each subject, and their average was never scored. Name one with --model-of (${listed}), or train with split.by: group for a model that suits new people.`,
    )
  }
  const owner =
    owners.find((name) => name === modelOf) ?? owners.find((name) => name.toLowerCase() === modelOf.toLowerCase())
  if (owner === undefined) {
    throw new InputError(`Run ${run.id} has no model of ${quote(modelOf)}. It has those of ${listed}.`)
  }
  return run.folds.filter(({ subject }) => subject === owner)
}
