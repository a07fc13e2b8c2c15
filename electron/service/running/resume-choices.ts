// What a request to resume comes to: the limits from now on, and which folds go on from where.
import type { Parsed } from '#shared/api/contract'
import { InputError } from '#shared/errors'
import type { Settings } from '#shared/experiment/schema'
import { formatCount } from '#shared/format'
import type { SavedCheckpoint } from '#shared/api/trainer'
import { epochSize, stepLimit } from '#shared/scheduling/work'
import { readFold, readFolds, type StoredFold } from '../../store/tables/folds'
import type { Workspace } from '../../store/workspace'
import { checkpointsFrom, findCheckpoint } from './checkpoints'

type Request = Parsed<'resumeRun'>
type Train = Settings['train']

export const LIMITS = ['epochs', 'steps', 'minutes'] as const

const limitsOf = (train: Train): string[] => LIMITS.filter((limit) => train[limit] !== undefined)

export const limitsDiffer = (a: Train, b: Train): boolean => LIMITS.some((limit) => a[limit] !== b[limit])

export function withLimits(train: Train, request: Request): Train {
  const changed = { ...train }
  for (const limit of LIMITS.filter((name) => request[name] !== undefined)) {
    if (train[limit] === undefined) {
      throw new InputError(
        `This run has no limit in ${limit} to change. Its limit is in ${limitsOf(train).join(' and ')}.`,
      )
    }
    changed[limit] = request[limit]
  }
  if (request.fold !== undefined && limitsDiffer(train, changed)) {
    throw new InputError("A limit is the whole run's, so it cannot be changed for one fold.")
  }
  return changed
}

function needsMore({ status, pending, sizes, steps, ...fold }: StoredFold, before: Train, train: Train): boolean {
  const result = pending ?? fold.result
  if (status !== 'finished' || !result || stepLimit(epochSize(sizes), train) < steps) return true
  if (result.endedBy === 'time limit') return (train.minutes ?? 0) > (before.minutes ?? 0)
  return result.endedBy === 'step limit' && stepLimit(epochSize(sizes), train) > steps
}

/** The folds to queue, each with the checkpoints to try. No work is dropped unless a checkpoint is named. */
export function chooseFolds(
  workspace: Workspace,
  { id, fold: only, checkpoint }: Request,
  before: Train,
  train: Train,
): Map<StoredFold, SavedCheckpoint[]> {
  const all = only === undefined ? readFolds(workspace.db, id) : [readFold(workspace.db, id, only)]
  const open = all.filter((fold) => needsMore(fold, before, train))
  const folds = open.length === 0 && checkpoint !== undefined ? all : open
  if (folds.length === 0) {
    const isEarly = all.every(
      ({ result }) => result?.endedBy === 'early stopping' || result?.endedBy === 'falling behind',
    )
    const advice = isEarly
      ? 'A fold that stopped early is not taken further.'
      : `To train on, raise its limit in ${limitsOf(train).join(' and ')}.`
    throw new InputError(`${only === undefined ? `Run ${id}` : 'That fold'} is finished. ${advice}`)
  }
  return new Map(
    folds.map((fold) => {
      const isNamed = checkpoint !== undefined && (only !== undefined || fold.steps > 0)
      const checkpoints = checkpointsFrom(
        workspace,
        id,
        fold.index,
        isNamed ? findCheckpoint(workspace, id, fold, checkpoint) : undefined,
      )
      const step = checkpoints.at(0)?.step ?? 0
      if (step > stepLimit(epochSize(fold.sizes), train)) {
        throw new InputError(
          `A fold is already at step ${formatCount(step)}, past that limit. Give the new total, not the number to add; to go back, also name an earlier checkpoint.`,
        )
      }
      return [fold, checkpoints]
    }),
  )
}
