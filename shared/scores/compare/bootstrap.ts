import { mean, range, sum } from '../../arrays'
import { randomFor, type RandomKey } from '../../random'
import type { Metric } from '../metric'
import type { Predictions } from '../predictions'
import { tQuantile } from './student'

/** For each resample of the units, each model's score. It is NaN where the metric is undefined. */
export type Replicates = number[][]

const MOST_RESAMPLES = 2000
const FEWEST_RESAMPLES = 200
/** Visits of a value that one run may cost, about half a second. */
const BUDGET = 2e8

export const unitCount = (units: readonly number[]): number => 1 + units.reduce((a, b) => Math.max(a, b), 0)

/**
 * `models` have scored the same samples, and `units` has for each what is resampled: its subject, or itself, numbered
 * from 0. Resample r is the same for any run with as many units, which is what pairs two runs.
 */
export function bootstrap(units: readonly number[], models: readonly Predictions[], metric: Metric): Replicates {
  const drawn = new Int32Array(unitCount(units))
  const weights = new Int32Array(units.length)
  const random = randomFor('bootstrap')
  const cost = sum(models.map(({ columns }) => Math.max(...Object.values(columns).map(({ length }) => length))))
  const affordable = Math.floor(BUDGET / (10 * drawn.length + cost))
  return range(Math.max(FEWEST_RESAMPLES, Math.min(MOST_RESAMPLES, affordable))).map(() => {
    drawn.fill(0)
    for (let draw = 0; draw < drawn.length; draw++) drawn[Math.floor(random.uniform() * drawn.length)]++
    for (let row = 0; row < units.length; row++) weights[row] = drawn[units[row]]
    return models.map((rows) => metric.compute(rows, weights))
  })
}

const NORMAL_QUANTILE = 1.959964

/**
 * The mean score in each resample, with the models drawn too, which brings in the luck of training. Two runs with one
 * `key` draw the same models. A few models vary less than new ones would, so the draw is widened as Student's t is.
 */
export function withLuckOfTraining(replicates: Replicates, key: RandomKey): number[] {
  const models = replicates[0].length
  if (models < 2) return replicates.map(mean)
  const random = randomFor('models', ...key)
  const widening = tQuantile(0.975, 2 * (models - 1)) / NORMAL_QUANTILE
  return replicates.map((scores) => {
    const drawn = mean(scores.map(() => scores[Math.floor(random.uniform() * models)]))
    return mean(scores) + widening * (drawn - mean(scores))
  })
}
