// Whether a dataset's order is that of time: rows that are moments of one recording, or a person's samples one after another.
import { mean, range, tally } from '#shared/arrays'
import type { Timeline } from '#shared/samples/dataset'
import { inFileOrder } from '#shared/samples/splits/layout'
import type { Probes } from './probes'

const FEWEST_PAIRS = 30
const LEAST_CORRELATION = 0.15
/** Of the samples: the most that the gap at a join may take. */
const WIDEST_GAP = 0.02
/** Logarithms of variances that differ by less were normalised. */
const LEAST_VARIANCE = 1e-4

/** Each column less its class's mean, since a file that is sorted by class has like neighbours anyway. */
function residualsOf(rows: Float32Array, labels: Int32Array, counts: readonly number[]): Float32Array {
  const width = rows.length / labels.length
  const means = new Float64Array(counts.length * width)
  const cellOf = (at: number): number => labels[Math.floor(at / width)] * width + (at % width)
  rows.forEach((value, at) => (means[cellOf(at)] += value / counts[labels[Math.floor(at / width)]]))
  return rows.map((value, at) => value - means[cellOf(at)])
}

/** Also less each class's line on `trend`, since in a file that is sorted by a measurement, neighbours have like values of it. */
function detrended(
  residuals: Float32Array,
  trend: Float32Array,
  labels: Int32Array,
  counts: readonly number[],
): Float32Array {
  const width = residuals.length / labels.length
  const centred = residualsOf(trend, labels, counts)
  const squares = new Float64Array(counts.length)
  centred.forEach((value, sample) => (squares[labels[sample]] += value * value))
  const slopes = new Float64Array(counts.length * width)
  residuals.forEach((value, at) => {
    const sample = Math.floor(at / width)
    slopes[labels[sample] * width + (at % width)] += (value * centred[sample]) / (squares[labels[sample]] || 1)
  })
  return residuals.map((value, at) => {
    const sample = Math.floor(at / width)
    return value - slopes[labels[sample] * width + (at % width)] * centred[sample]
  })
}

/** The mean over the columns, between samples of one class that are `lag` apart. */
function correlationAt(residuals: Float32Array, labels: Int32Array, lag: number): number {
  const width = residuals.length / labels.length
  const products = new Float64Array(width)
  const squares = new Float64Array(width)
  let pairs = 0
  for (let sample = lag; sample < labels.length; sample++) {
    if (labels[sample] !== labels[sample - lag]) continue
    pairs++
    for (let at = 0; at < width; at++) {
      const a = residuals[sample * width + at]
      const b = residuals[(sample - lag) * width + at]
      products[at] += a * b
      squares[at] += (a * a + b * b) / 2
    }
  }
  return (
    mean(range(width).flatMap((at) => (squares[at] > LEAST_VARIANCE * pairs ? products[at] / squares[at] : []))) || 0
  )
}

/** Undefined unless labels come in runs, and neighbours are more alike than others of their class. */
export function findOrder({ rows, levels }: Probes, labels: Int32Array, sortedBy?: Float32Array): Timeline | undefined {
  const { length } = labels
  const counts = tally(labels, 1 + labels.reduce((a, b) => Math.max(a, b)))
  const pairs = labels.filter((label, sample) => label === labels[sample - 1]).length
  const byChance = counts.reduce((total, count) => total + (count / length) ** 2, 0)
  if (pairs < FEWEST_PAIRS || pairs / (length - 1) < byChance + 0.3 * (1 - byChance)) return undefined

  const least = Math.max(LEAST_CORRELATION, 4 / Math.sqrt(pairs))
  const residuals = [rows, levels]
    .map((own) => residualsOf(own, labels, counts))
    .map((own) => (sortedBy ? detrended(own, sortedBy, labels, counts) : own))
  const areAlike = (lag: number): boolean => residuals.some((own) => correlationAt(own, labels, lag) > least)
  if (!areAlike(1)) return undefined
  let gap = 1
  while (2 * gap <= WIDEST_GAP * length && areAlike(gap)) gap *= 2
  return inFileOrder(new Int32Array(length), gap)
}
