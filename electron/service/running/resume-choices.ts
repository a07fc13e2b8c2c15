// What a request to resume comes to: the limits from now on, and which folds go on from where.
import type { Parsed } from '#shared/api/contract'
import { InputError } from '#shared/errors'
import type { Settings } from '#shared/experiment/schema'
import { formatCount } from '#shared/format'
import type { SavedCheckpoint } from '#shared/api/trainer'
import { isNetwork, networkOf } from '#shared/experiment/network'
import { totalStepsOf } from '#shared/scheduling/work'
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
      const others = limitsOf(train).join(' and ')
      throw new InputError(`This run has no limit in ${limit} to change.${others && ` Its limit is in ${others}.`}`)
    }
    changed[limit] = request[limit]
  }
  if (request.fold !== undefined && limitsDiffer(train, changed)) {
    throw new InputError("A limit is the whole run's, so it cannot be changed for one fold.")
  }
  return changed
}

function needsMore({ status, pending, sizes, steps, ...fold }: StoredFold, before: Train, settings: Settings): boolean {
  const result = pending ?? fold.result
  if (status !== 'finished' || !result || totalStepsOf(sizes, settings) < steps) return true
  if (result.endedBy === 'time limit') return (settings.train.minutes ?? 0) > (before.minutes ?? 0)
  return isNetwork(settings) && result.endedBy === 'step limit' && totalStepsOf(sizes, settings) > steps
}

/** The folds to queue, each with the checkpoints to try. No work is dropped unless a checkpoint is named. */
export function chooseFolds(
  workspace: Workspace,
  { id, fold: only, checkpoint }: Request,
  before: Train,
  settings: Settings,
): Map<StoredFold, SavedCheckpoint[]> {
  if (checkpoint !== undefined) networkOf(settings, 'checkpoints to choose from')
  const all = only === undefined ? readFolds(workspace.db, id) : [readFold(workspace.db, id, only)]
  const open = all.filter((fold) => needsMore(fold, before, settings))
  // A blend's fold is fitted again when it is named, as a network's is when a checkpoint is.
  const goesBack = isNetwork(settings) ? checkpoint !== undefined : only !== undefined
  const folds = open.length === 0 && goesBack ? all : open
  if (folds.length === 0) {
    if (!isNetwork(settings)) throw new InputError(`Run ${id} is finished.`)
    const isEarly = all.every(
      ({ result }) => result?.endedBy === 'early stopping' || result?.endedBy === 'falling behind',
    )
    const advice = isEarly
      ? 'A fold that stopped early is not taken further.'
      : `To train on, raise its limit in ${limitsOf(settings.train).join(' and ')}.`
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
      if (step > totalStepsOf(fold.sizes, settings)) {
        throw new InputError(
          `A fold is already at step ${formatCount(step)}, past that limit. Give the new total, not the number to add; to go back, also name an earlier checkpoint.`,
        )
      }
      return [fold, checkpoints]
    }),
  )
}
