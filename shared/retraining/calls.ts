import { z } from 'zod'
import { returning, run } from '../api/call'
import { pathSchema, whole } from '../experiment/fields'
import { METRIC_NAMES, type MetricName } from '../scores/metrics'
import { DRAWS, type LearningCurve } from './learning-curve'
import { PERMUTATIONS, type Permutation } from './permutation'

/** What is known without training anything. */
export interface RetrainingState {
  permutation: Permutation | null
  learningCurve: LearningCurve | null
  /** Why this run can have neither. */
  whyNot: string | null
  /** The one that the run leads with. */
  metric: MetricName | null
  /** A guess at training all its folds once more, from the time that they took. */
  seconds: number
}

/** `data` and `test` say where a dataset is now. */
const retraining = run.extend({
  metric: z.enum(METRIC_NAMES).optional(),
  data: pathSchema.optional(),
  test: pathSchema.optional(),
})

export const retrainingCalls = {
  readRetraining: returning<RetrainingState>().takes(run),
  /** Goes on from the shuffles that are done. What is not given stays as it was last asked for. */
  permuteRun: returning<Permutation>().takes(
    retraining.extend({ permutations: whole(1, PERMUTATIONS.most).optional() }),
  ),
  /** Goes on from the points that are done, if they are of the same metric and draws. */
  drawLearningCurve: returning<LearningCurve>().takes(retraining.extend({ draws: whole(1, DRAWS.most).optional() })),
}
