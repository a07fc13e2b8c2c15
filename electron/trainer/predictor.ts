import type { Arrays, Batch, Later, Learner } from './engine/learner'

/** A model with its weights in place, however they were found. */
export interface Predictor {
  /** The named outputs of the task's graph. */
  predict(batch: Batch, outputs: readonly string[]): Later<Arrays>
  /** The graph's variables, as they are saved and exported. */
  read(): Later<Arrays>
  write(values: Arrays): Later<void>
}

export const predictorOf = (learner: Learner): Predictor => ({
  predict: (batch, outputs) => learner.evaluate(batch, outputs),
  read: () => learner.read(),
  write: (values) => learner.write(values),
})
