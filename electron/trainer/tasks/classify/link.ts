import { range, tally } from '#shared/arrays'
import { log, plus } from '../../engine/arithmetic'
import { softmax } from '../../engine/ops'
import { rowAt, zeros, type Matrix } from '../../kernels/matrix'
import { LEAST_SHARE, SLOPES, type Calibration, type Evidence, type Link } from '../link'

const GOLDEN_CUT = (Math.sqrt(5) - 1) / 2
const NARROWINGS = 18
const BALANCING = { rounds: 3, steps: 8 }

function activate(row: Float32Array | Float64Array): void {
  let top = -Infinity
  for (const score of row) top = Math.max(top, score)
  let total = 0
  for (let at = 0; at < row.length; at++) total += row[at] = Math.exp(row[at] - top)
  for (let at = 0; at < row.length; at++) row[at] /= total
}

/** Golden-section search. */
function lowestBetween(low: number, high: number, costAt: (place: number) => number): number {
  const probe = (place: number): { place: number; cost: number } => ({ place, cost: costAt(place) })
  let left = probe(high - GOLDEN_CUT * (high - low))
  let right = probe(low + GOLDEN_CUT * (high - low))
  for (let round = 0; round < NARROWINGS; round++) {
    if (left.cost <= right.cost) {
      high = right.place
      right = left
      left = probe(high - GOLDEN_CUT * (high - low))
    } else {
      low = left.place
      left = right
      right = probe(low + GOLDEN_CUT * (high - low))
    }
  }
  return (low + high) / 2
}

/** One slope for all classes, which keeps their order. Balanced, each class also gets an offset. */
function calibrate(scores: Matrix, { targets, units, isBalanced }: Evidence): Calibration {
  const { rows, columns: classes } = scores
  const labels = range(rows).map((row) => rowAt(targets, row).indexOf(1))
  const counts = tally(labels, classes)
  // As if one more case had been seen, of no class in particular, so that a perfect inner score gives a finite slope.
  const cases = new Set(labels.map((label, row) => units[row] * classes + label)).size
  const spread = 1 / classes / (cases + 1)
  const offsets = new Float32Array(classes)
  const own = new Float64Array(classes)

  function eachSample(slope: number, visit: (label: number, weight: number) => void): void {
    labels.forEach((label, row) => {
      for (let at = 0; at < classes; at++) own[at] = slope * scores.values[row * scores.rowStride + at] + offsets[at]
      visit(label, isBalanced ? 1 / counts[label] : 1)
    })
  }
  function crossEntropyAt(logSlope: number): number {
    let total = 0
    eachSample(Math.exp(logSlope), (label, weight) => {
      let top = -Infinity
      let all = 0
      let exponentials = 0
      for (let at = 0; at < classes; at++) top = Math.max(top, own[at])
      for (let at = 0; at < classes; at++) {
        all += own[at]
        exponentials += Math.exp(own[at] - top)
      }
      total += weight * (top + Math.log(exponentials) - (own[label] * cases) / (cases + 1) - spread * all)
    })
    return total
  }
  function balance(slope: number): void {
    const predicted = new Float64Array(classes)
    eachSample(slope, (_, weight) => {
      activate(own)
      own.forEach((probability, at) => (predicted[at] += weight * probability))
    })
    predicted.forEach((mass, at) => (offsets[at] -= counts[at] > 0 ? Math.log(mass + 1e-12) : 0))
  }
  const bestSlope = (): number => Math.exp(lowestBetween(Math.log(SLOPES.least), Math.log(SLOPES.most), crossEntropyAt))

  let slope = bestSlope()
  for (let round = 0; isBalanced && round < BALANCING.rounds; round++) {
    for (let step = 0; step < BALANCING.steps; step++) balance(slope)
    if (round + 1 < BALANCING.rounds) slope = bestSlope()
  }
  return { slopes: new Float32Array(classes).fill(slope), offsets }
}

export const classifyLink: Link = {
  isExclusive: true,
  targetsOf({ labels, names }) {
    const targets = zeros(labels.length, names.length)
    labels.forEach((label, row) => (targets.values[row * names.length + label] = 1))
    return targets
  },
  probabilities: {
    scoreOf: (probability) => Math.log(probability + LEAST_SHARE),
    scoreGraph: (probabilities) => log(plus(probabilities, LEAST_SHARE)),
    activate,
    activateGraph: softmax,
    calibrate,
  },
  finish: ({ values }) => ({ probabilities: values }),
  finishGraph: (probabilities) => ({ probabilities }),
}
