// How channels move together. Neighbouring electrodes share most of their signal, so one that is swapped whole
// no longer fits the others, and a model of covariances fails whichever channel that was.
import { median, range, sum } from '#shared/arrays'
import type { Span } from '#shared/explain/parts'
import { mapped } from '../kernels/covariance'
import type { Kernels } from '../kernels/kernels'
import { matrixOf, rowAt, someColumns, transposed, zeros64, type Matrix64 } from '../kernels/matrix'
import { binsOf, cosinesOf, rowFrom } from './cosines'

/** A direction with less than this share of a channel's variance is one that the data lacks, as under an average reference. */
const LACKING = 1e-4
/** The share of the variance that is added to a covariance of no more values than channels. */
const SHRINKAGE = 0.05

export interface Coupling {
  /** Of the median channel's variance: the share that the others predict. */
  shared: number
  /** Row c: how far each channel moves when channel c alone is changed by 1. Under a common reference, all move a little. */
  directions: Matrix64
  /** Row c of `weights`: the mix of all channels that is left of channel c once the others have predicted what they can. */
  bands: { bins: Span; weights: Matrix64 }[]
}

/** A row for each channel. */
export function cosinesOfChannels(values: Float32Array, channels: number): Matrix64 {
  const all = zeros64(channels, values.length / channels)
  for (const channel of range(channels)) {
    rowAt(all, channel).set(cosinesOf(rowAt(matrixOf(values, channels, all.columns), channel)))
  }
  return all
}

const diagonalOf = ({ values, rows }: Matrix64): number[] => range(rows).map((at) => values[at * (rows + 1)])

function mapCells(matrix: Matrix64, change: (value: number, row: number, column: number) => number): Matrix64 {
  const { values, rows, columns } = matrix
  const changed = values.map((value, at) => change(value, Math.floor(at / columns), at % columns))
  return matrixOf(changed, rows, columns)
}

function inverseOf(matrix: Matrix64, ridge: number, kernels: Kernels): Matrix64 {
  const raised = mapCells(matrix, (value, row, column) => (row === column ? value + ridge : value))
  return matrixOf(mapped(kernels, raised.values, matrix.rows, { power: -1 }), matrix.rows, matrix.rows)
}

/** `gaps` are differences between samples, so they have no mean. `spans` are bands that leave no frequency out. */
export function fitCoupling(
  gaps: Iterable<Float32Array>,
  { channels, length }: Record<'channels' | 'length', number>,
  spans: readonly Span[],
  kernels: Kernels,
): Coupling {
  const bands = spans.map((span) => ({ bins: binsOf(span, length), products: zeros64(channels, channels) }))
  let count = 0
  for (const gap of gaps) {
    const cosines = cosinesOfChannels(gap, channels)
    // A level that differs from one recording to the next would drown everything else.
    for (const channel of range(channels)) rowAt(cosines, channel)[0] = 0
    for (const { bins, products } of bands) {
      const a = someColumns(cosines, bins[0], bins[1] - bins[0])
      kernels.addProduct({ a, b: transposed(a), into: products })
    }
    count++
  }

  const whole = mapCells(zeros64(channels, channels), (_, row, column) =>
    sum(bands.map(({ products }) => rowAt(products, row)[column])),
  )
  // Channels may be in different units, so all that follows is worked out on one scale.
  const scales = diagonalOf(whole).map((variance) => Math.sqrt(variance) || 1)
  const scaled = (matrix: Matrix64): Matrix64 =>
    mapCells(matrix, (value, row, column) => value / scales[row] / scales[column])
  const precision = inverseOf(scaled(whole), LACKING, kernels)
  const possible = mapCells(precision, (value, row, column) => Number(row === column) - LACKING * value)

  function weightsIn({ bins, products }: (typeof bands)[number]): Matrix64 {
    const covariance = scaled(products)
    const scarcity = Math.min(1, channels / (count * (bins[1] - bins[0])))
    const ridge = (LACKING + SHRINKAGE * scarcity ** 2) * (sum(diagonalOf(covariance)) / channels || 1)
    const pulls = zeros64(channels, channels)
    kernels.addProduct({ a: possible, b: inverseOf(covariance, ridge, kernels), into: pulls })
    const own = range(channels).map((row) => sum(rowAt(pulls, row).map((pull, at) => pull * rowAt(possible, row)[at])))
    return mapCells(pulls, (pull, row, column) =>
      own[row] > 0 ? (pull / own[row]) * (scales[row] / scales[column]) : 0,
    )
  }

  return {
    shared: median(diagonalOf(precision).map((value) => Math.max(0, 1 - 1 / value))),
    directions: mapCells(possible, (value, row, column) => (value * scales[column]) / scales[row]),
    bands: bands.map((band) => ({ bins: band.bins, weights: weightsIn(band) })),
  }
}

/** What the other channels do not predict of this one, from a sample's `cosinesOfChannels`. */
export function ownPartOf(cosines: Matrix64, channel: number, { bands }: Coupling): Float32Array {
  const own = new Float64Array(cosines.columns)
  for (const { bins, weights } of bands) {
    rowAt(weights, channel).forEach((weight, other) => {
      const row = rowAt(cosines, other)
      for (let bin = bins[0]; bin < bins[1]; bin++) own[bin] += weight * row[bin]
    })
  }
  return rowFrom(own)
}
