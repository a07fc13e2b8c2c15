import { setImmediate as letMessagesIn } from 'node:timers/promises'
import type { Scores } from '#shared/scores/scores'
import type { Learner } from '../../engine/learner'
import type { Reporter } from '../../reporter'
import type { Part, Task } from '../../tasks/task'

/** Gives no scores if it is asked to stop. */
export type Evaluator = (part: Part, positions: readonly number[]) => Promise<Scores | undefined>

export function evaluatorFor(
  task: Task,
  learner: Learner,
  batch: number,
  reporter: Reporter,
  stop: AbortSignal,
): Evaluator {
  async function goOn(evaluated: number): Promise<boolean> {
    reporter.evaluated(evaluated)
    await letMessagesIn()
    return !stop.aborted
  }
  const warn = (text: string): void => reporter.send({ kind: 'log', level: 'warning', text })
  return async (part, positions) =>
    stop.aborted ? undefined : task.score(part, positions, { learner, batch, goOn, warn })
}
