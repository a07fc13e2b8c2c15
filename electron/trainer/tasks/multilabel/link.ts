import { range } from '#shared/arrays'
import { columnsOf, sideBySide, type Predictions } from '#shared/scores/predictions'
import { bestThreshold } from '#shared/tasks/multilabel/ranking'
import { multilabel } from '#shared/tasks/multilabel/spec'
import { constant, log, multiply, plus, sigmoid, subtract } from '../../engine/arithmetic'
import { matrixOf } from '../../kernels/matrix'
import { LEAST_SHARE, SLOPES, type Link } from '../link'
import { THRESHOLDS } from './graph'

const NEWTON_STEPS = 25
/** Keeps a step finite where the scores are all alike. */
const DAMPING = 1e-6

const logistic = (score: number): number => 1 / (1 + Math.exp(-score))

export const thresholdsFor = (rows: Predictions): Float32Array =>
  Float32Array.from(range(rows.outputs), (label) => bestThreshold(rows, label))

/** Platt's scaling, with his targets just inside 0 and 1, counted in subjects. The slope stays positive, which keeps the ranking. */
function plattScaling(scores: Float32Array, truth: Float32Array, units: Int32Array): { slope: number; offset: number } {
  const [without, withIt] = [0, 1].map((side) => new Set(units.filter((_, row) => truth[row] === side)).size)
  const positives = truth.reduce((total, own) => total + own, 0)
  const prior = (positives + 1) / (truth.length + 2)
  // Towards the label's own share, so that a rare one is not made common.
  const wanted = truth.map((own) => (own ? (withIt + 1 + prior) / (withIt + 2) : prior / (without + 2)))
  const centre = scores.reduce((total, own) => total + own, 0) / scores.length
  let slope = SLOPES.least
  let offset = Math.log(prior / (1 - prior))
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const sums = { slope: 0, offset: 0, slopes: DAMPING, both: 0, offsets: DAMPING }
    scores.forEach((score, row) => {
      const x = score - centre
      const probability = logistic(slope * x + offset)
      const curvature = probability * (1 - probability)
      sums.slope += (probability - wanted[row]) * x
      sums.offset += probability - wanted[row]
      sums.slopes += curvature * x * x
      sums.both += curvature * x
      sums.offsets += curvature
    })
    const free = (sums.offsets * sums.slope - sums.both * sums.offset) / (sums.slopes * sums.offsets - sums.both ** 2)
    // No more than doubling at once, since a full step from afar overshoots.
    const next = Math.min(SLOPES.most, 2 * slope + 1, Math.max(SLOPES.least, slope / 2, slope - (free || 0)))
    offset -= Math.min(2, Math.max(-2, (sums.offset + sums.both * (next - slope)) / sums.offsets))
    slope = next
  }
  return { slope, offset: offset - slope * centre }
}

export const multilabelLink: Link = {
  targetsOf: ({ count, names, targets = new Float64Array() }) =>
    matrixOf(new Float32Array(targets), count, names.length),
  probabilities: {
    scoreOf: (probability) => Math.log((probability + LEAST_SHARE) / (1 - probability + LEAST_SHARE)),
    scoreGraph: (probabilities) =>
      subtract(log(plus(probabilities, LEAST_SHARE)), log(subtract(1 + LEAST_SHARE, probabilities))),
    activate: (row) => row.forEach((score, at) => (row[at] = logistic(score))),
    activateGraph: sigmoid,
    calibrate({ values, rows, columns }, { targets, units }) {
      const fits = range(columns).map((label) =>
        plattScaling(columnsOf(values, rows, label), columnsOf(targets.values, rows, label), units),
      )
      return {
        slopes: Float32Array.from(fits, ({ slope }) => slope),
        offsets: Float32Array.from(fits, ({ offset }) => offset),
      }
    },
  },
  decide: ({ values }, truth) => ({
    [THRESHOLDS]: thresholdsFor(multilabel.tabulate({ ...truth, outputs: sideBySide([values, values], truth.count) })),
  }),
  finish: ({ values }, { [THRESHOLDS]: thresholds }) => ({
    probabilities: values,
    thresholds: values.map((_, at) => thresholds[at % thresholds.length]),
  }),
  finishGraph: (probabilities, { [THRESHOLDS]: thresholds }) => ({
    probabilities,
    thresholds: plus(multiply(probabilities, 0), constant([1, thresholds.length], thresholds)),
  }),
}
