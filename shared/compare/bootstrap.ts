import { mean, range } from '../arrays'
import { emptyConfusion, METRICS, type MetricName } from '../metrics'
import { randomFor } from '../random'

/** Several models' predictions of one set of samples. */
export interface Predicted {
  classes: number
  labels: readonly number[]
  /** What is resampled, for each sample: its subject, or itself. Numbered from 0. */
  units: readonly number[]
  models: { predicted: number[]; losses: number[] }[]
}

const [MOST_RESAMPLES, FEWEST_RESAMPLES] = [2000, 200]
/** Visits of a sample or a cell that one run may cost, about half a second. */
const BUDGET = 2e8

export const unitCount = (units: readonly number[]): number => 1 + units.reduce((a, b) => Math.max(a, b), 0)

/** Resample r is the same for any run with as many units, which is what pairs two runs. */
function resample(units: readonly number[], cost: number, scoreOf: (weights: Int32Array) => number): number[] {
  const [weights, random] = [new Int32Array(unitCount(units)), randomFor('bootstrap')]
  const count = Math.floor(BUDGET / (10 * weights.length + cost))
  return range(Math.max(FEWEST_RESAMPLES, Math.min(MOST_RESAMPLES, count))).map(() => {
    weights.fill(0)
    for (let draw = 0; draw < weights.length; draw++) weights[Math.floor(random.uniform() * weights.length)]++
    return scoreOf(weights)
  })
}

/** The models' mean score in each resample of the units. It is NaN where the metric is undefined. */
export const bootstrap = ({ classes, labels, units, models }: Predicted, metric: MetricName): number[] =>
  resample(units, models.length * (labels.length + classes ** 2), (weights) => {
    const scores = models.map(({ predicted, losses }) => {
      const confusion = emptyConfusion(classes)
      let [loss, total] = [0, 0]
      for (let sample = 0; sample < labels.length; sample++) {
        const weight = weights[units[sample]]
        confusion[labels[sample]][predicted[sample]] += weight
        loss += weight * losses[sample]
        total += weight
      }
      return METRICS[metric].compute({ confusion, loss: loss / total })
    })
    return mean(scores)
  })

/** The same for a score that is a weighted mean over the samples. One for which it is undefined has a weight of 0. */
export const bootstrapMeans = (
  units: readonly number[],
  models: readonly { value: number; weight: number }[][],
): number[] =>
  resample(units, models.length * units.length, (drawn) =>
    mean(
      models.map((samples) => {
        let [total, all] = [0, 0]
        samples.forEach(({ value, weight }, sample) => {
          total += drawn[units[sample]] * weight * value
          all += drawn[units[sample]] * weight
        })
        return total / all
      }),
    ),
  )
