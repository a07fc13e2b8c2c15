// What Slurm's word on a task means for a fold whose trainer has not had the last word itself.
import type { Ending } from '#shared/api/trainer'
import type { TaskState } from '../../../process/slurm'
import { RESUME } from '../supervised-run'

const FAILURES: Record<string, string> = {
  CANCELLED: `Its job was cancelled outside Foldwise. ${RESUME}`,
  OUT_OF_MEMORY: 'Its job used more memory than Slurm allowed. Resume the run with more slurm.memory.',
  TIMEOUT: "Its job's time was up before it had saved anything. Resume the run with more slurm.minutes.",
  NODE_FAIL: `Its job's node failed before it had saved anything. ${RESUME}`,
  BOOT_FAIL: `Its job's node did not start. ${RESUME}`,
  DEADLINE: `Its job missed its deadline. ${RESUME}`,
}
const INTERRUPTIONS = ['TIMEOUT', 'NODE_FAIL']
const NO_RESULT = `Its job ended without a result, as after a crash or on a full disk. ${RESUME}`
const NEVER_BEGAN =
  'Its job ended before the trainer began. The nodes must see the workspace, Foldwise and its TensorFlow at the same paths as this machine.'

/** How long a network disk may take to show a job's last lines. */
export const DISK_LAG_MS = 90_000

const STOP_ANSWER_MS = 10_000

/** A trainer hears of a stop through the disk, with or without Slurm. Only one that is training has anything to say. */
export const isPastWaiting = (silentForMs: number, isTraining: boolean): boolean =>
  silentForMs >= (isTraining ? DISK_LAG_MS : STOP_ANSWER_MS)

export interface Circumstances {
  isStopping: boolean
  isTaken: boolean
  wasDismissed: boolean
  hasBegun: boolean
  hasSaved: boolean
  hasYielded: boolean
  /** Since Slurm first had it as completed, or not at all. */
  overForMs: number
  lastOutput: () => string
}

export const isOver = (task?: TaskState): boolean =>
  !task || task.state in FAILURES || /^(COMPLETED|FAILED|PREEMPTED)$/.test(task.state)

/** Undefined means: wait. A fold is only submitted again if it has got further or had no chance to, so it cannot go round for ever. */
export function verdictOn(task: TaskState | undefined, known: Circumstances): Ending | 'again' | undefined {
  if (!isOver(task)) return undefined
  if (known.isStopping) return { kind: 'stopped' }
  // Its owner died before it could submit it.
  if (!task && !known.isTaken && !known.hasBegun) return 'again'
  const state = task?.state ?? (known.wasDismissed ? 'CANCELLED' : 'COMPLETED')
  if (state === 'PREEMPTED') return 'again'
  if (state !== 'CANCELLED' && known.hasSaved && (known.hasYielded || INTERRUPTIONS.includes(state))) return 'again'
  if (state === 'COMPLETED' && known.overForMs < DISK_LAG_MS) return undefined
  const cause = FAILURES[state] ?? (known.hasBegun ? NO_RESULT : NEVER_BEGAN)
  const output = state in FAILURES ? '' : known.lastOutput()
  return { kind: 'failed', reason: output ? `${cause} Its last output:\n${output}` : cause }
}
