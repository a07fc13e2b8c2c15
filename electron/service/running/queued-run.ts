import type { SavedCheckpoint } from '#shared/api/trainer'

/** A run that is ready for a supervisor. `from` has, by fold, the checkpoints to go on from in place of the newest. */
export interface QueuedRun {
  id: string
  from?: ReadonlyMap<number, SavedCheckpoint[]>
}
