// The metrics of numbers, as scikit-learn and SciPy define them: for each target, and then the mean over the targets.
// Their rows have `truth` and `predicted`, with a value for each target.
import { loss, NOT_NEGATIVE, overOutputs, type Metric } from '../../scores/metric'
import type { Predictions, Weights } from '../../scores/predictions'

/** Weighted means over the rows. */
interface Fit {
  absoluteError: number
  squaredError: number
  truthVariance: number
  predictedVariance: number
  covariance: number
}

/** In two passes, which keeps the variance of a target with a large offset exact. */
function fitOf({ count, outputs, columns: { truth, predicted } }: Predictions, target: number, weights: Weights): Fit {
  // Counted from the first value, so that a constant has a variance of exactly 0.
  const first = target + outputs * (weights ? Array.prototype.findIndex.call(weights, (weight) => weight > 0) : 0)
  let total = 0
  let truthMean = 0
  let predictedMean = 0
  for (let row = 0, at = target; row < count; row++, at += outputs) {
    const weight = weights ? weights[row] : 1
    total += weight
    truthMean += weight * (truth[at] - truth[first])
    predictedMean += weight * (predicted[at] - predicted[first])
  }
  truthMean = truth[first] + truthMean / total
  predictedMean = predicted[first] + predictedMean / total

  const fit = { absoluteError: 0, squaredError: 0, truthVariance: 0, predictedVariance: 0, covariance: 0 }
  for (let row = 0, at = target; row < count; row++, at += outputs) {
    const share = (weights ? weights[row] : 1) / total
    const error = predicted[at] - truth[at]
    const truthOffset = truth[at] - truthMean
    const predictedOffset = predicted[at] - predictedMean
    fit.absoluteError += share * Math.abs(error)
    fit.squaredError += share * error * error
    fit.truthVariance += share * truthOffset * truthOffset
    fit.predictedVariance += share * predictedOffset * predictedOffset
    fit.covariance += share * truthOffset * predictedOffset
  }
  return fit
}

const ofFit = (score: (fit: Fit) => number): Metric['compute'] =>
  overOutputs((rows, target, weights) => score(fitOf(rows, target, weights)))

export const regressMetrics = {
  rmse: {
    title: 'RMSE',
    better: 'lower',
    range: NOT_NEGATIVE,
    isMain: true,
    hasUnits: true,
    compute: ofFit(({ squaredError }) => Math.sqrt(squaredError)),
  },
  mae: {
    title: 'Mean absolute error',
    shortTitle: 'MAE',
    better: 'lower',
    range: NOT_NEGATIVE,
    hasUnits: true,
    compute: ofFit(({ absoluteError }) => absoluteError),
  },
  // Undefined where the truth does not vary, as in a fold of one subject's age.
  r2: {
    title: 'R²',
    better: 'higher',
    range: [-Infinity, 1],
    compute: ofFit(({ squaredError, truthVariance }) => (truthVariance > 0 ? 1 - squaredError / truthVariance : NaN)),
  },
  pearson: {
    title: "Pearson's r",
    better: 'higher',
    range: [-1, 1],
    isContinuous: true,
    compute: ofFit(
      ({ covariance, truthVariance, predictedVariance }) => covariance / Math.sqrt(truthVariance * predictedVariance),
    ),
  },
  loss,
} satisfies Record<string, Metric>
