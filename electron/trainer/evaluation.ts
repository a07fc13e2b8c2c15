import { setImmediate as letMessagesIn } from 'node:timers/promises'
import type { Scores } from '#shared/scores/scores'
import type { FitContext } from './fitters/fitter'
import type { Predictor } from './predictor'
import type { Evaluation, Part, Task } from './tasks/task'

/** Gives no scores if it is asked to stop. */
export type Evaluator = (part: Part, positions: readonly number[]) => Promise<Scores | undefined>

/** Reports its progress, and hears a request to stop between batches. */
export const evaluationOf = (predictor: Predictor, batch: number, { reporter, stop }: FitContext): Evaluation => ({
  predictor,
  batch,
  async goOn(evaluated) {
    reporter.evaluated(evaluated)
    await letMessagesIn()
    return !stop.aborted
  },
  warn: (text) => reporter.send({ kind: 'log', level: 'warning', text }),
})

export const evaluatorFor =
  (task: Task, evaluation: Evaluation, stop: AbortSignal): Evaluator =>
  async (part, positions) =>
    stop.aborted ? undefined : task.score(part, positions, evaluation)
