// Which checkpoints a fold keeps. The service goes by this, and so does a trainer on Slurm while the service is away.
import type { ResumePoint } from '../api/trainer'
import type { Settings } from '../experiment/schema'

export interface Retained {
  step: number
  sha256: string
  isBest: boolean
  isPinned: boolean
  /** It is from beyond a point that the fold went back to, and only kept for its pin. */
  isAside: boolean
}

/** All but the newest `keep`, the best and the pinned. `all` has the oldest first. */
export function expiredCheckpoints<Checkpoint extends Retained>(
  all: readonly Checkpoint[],
  keep: number,
): Checkpoint[] {
  const newest = all.filter(({ isAside }) => !isAside).slice(-keep)
  return all.filter((checkpoint) => !newest.includes(checkpoint) && !checkpoint.isBest && !checkpoint.isPinned)
}

/** What becomes of a checkpoint when its fold goes on from `resumePoint`. */
export function fateOnResume(
  { step, sha256, isPinned }: Retained,
  resumePoint: ResumePoint,
): 'earlier' | 'resume point' | 'set aside' | 'dropped' {
  if (step < resumePoint.step) return 'earlier'
  if (sha256 === resumePoint.sha256) return 'resume point'
  const isDamaged = resumePoint.damaged.some((other) => other.sha256 === sha256)
  return isPinned && !isDamaged ? 'set aside' : 'dropped'
}

/** A blend's are only for resuming, so its newest is enough. */
export const checkpointsKeptBy = ({ checkpoints }: Settings): number => checkpoints.keep ?? 1
