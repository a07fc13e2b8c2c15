import { mean, range } from '../../arrays'
import { emptyConfusion, METRICS, type MetricName } from '../metrics'
import { randomFor, type RandomKey } from '../../random'
import { tQuantile } from './student'

/** Several models' predictions of one set of samples. */
export interface Predicted {
  classes: number
  labels: readonly number[]
  /** What is resampled, for each sample: its subject, or itself. Numbered from 0. */
  units: readonly number[]
  models: { predicted: number[]; losses: number[] }[]
}

/** For each resample of the units, each model's score. It is NaN where the metric is undefined. */
export type Replicates = number[][]

const MOST_RESAMPLES = 2000
const FEWEST_RESAMPLES = 200
/** Visits of a sample or a cell that one run may cost, about half a second. */
const BUDGET = 2e8

export const unitCount = (units: readonly number[]): number => 1 + units.reduce((a, b) => Math.max(a, b), 0)

/** Resample r is the same for any run with as many units, which is what pairs two runs. */
function resample(units: readonly number[], cost: number, scoreOf: (weights: Int32Array) => number[]): Replicates {
  const weights = new Int32Array(unitCount(units))
  const random = randomFor('bootstrap')
  const count = Math.floor(BUDGET / (10 * weights.length + cost))
  return range(Math.max(FEWEST_RESAMPLES, Math.min(MOST_RESAMPLES, count))).map(() => {
    weights.fill(0)
    for (let draw = 0; draw < weights.length; draw++) weights[Math.floor(random.uniform() * weights.length)]++
    return scoreOf(weights)
  })
}

export const bootstrap = ({ classes, labels, units, models }: Predicted, metric: MetricName): Replicates =>
  resample(units, models.length * (labels.length + classes ** 2), (weights) =>
    models.map(({ predicted, losses }) => {
      const confusion = emptyConfusion(classes)
      let loss = 0
      let total = 0
      for (let sample = 0; sample < labels.length; sample++) {
        const weight = weights[units[sample]]
        confusion[labels[sample]][predicted[sample]] += weight
        loss += weight * losses[sample]
        total += weight
      }
      return METRICS[metric].compute({ confusion, loss: loss / total })
    }),
  )

/** The same for a score that is a weighted mean over the samples. One for which it is undefined has a weight of 0. */
export const bootstrapMeans = (
  units: readonly number[],
  models: readonly { value: number; weight: number }[][],
): Replicates =>
  resample(units, models.length * units.length, (drawn) =>
    models.map((samples) => {
      let total = 0
      let all = 0
      samples.forEach(({ value, weight }, sample) => {
        total += drawn[units[sample]] * weight * value
        all += drawn[units[sample]] * weight
      })
      return total / all
    }),
  )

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
