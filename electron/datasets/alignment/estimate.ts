// What one batch of samples is aligned by.
import { needsShrinking, RIDGE, type Alignment } from '#shared/alignment/alignment'
import { range, spreadOver, sum } from '#shared/arrays'
import { mapped, riemannianMean, shrunkCovariances } from '../../trainer/kernels/covariance'
import type { Kernels, Series } from '../../trainer/kernels/kernels'
import { matrixOf, transposed, zeros64 } from '../../trainer/kernels/matrix'
import { meanAndVariance } from '../dsp/statistics'

/** A batch, read a sample at a time. What `read` gives may be changed, and lasts until the next call. */
export interface BatchValues extends Omit<Series, 'values'> {
  read(place: number): Float32Array
}

/** Of all the covariances that a Riemannian mean is taken of: 64 MiB, or 2,048 samples of 64 channels. */
const MOST_CELLS = 2 ** 23
const PRECISION = { tolerance: 1e-6, floor: 1e-12 }

export const rowsOf = (values: Float32Array, { channels, length }: BatchValues): Float32Array[] =>
  range(channels).map((channel) => values.subarray(channel * length, (channel + 1) * length))

/** Each channel's mean over the batch, and whether it has one value throughout. */
export function levelsOf(batch: BatchValues): { means: Float64Array; areFlat: boolean[] } {
  const firsts = rowsOf(batch.read(0), batch).map(([first]) => first)
  const means = new Float64Array(batch.channels)
  const areFlat = firsts.map(() => true)
  for (let place = 0; place < batch.count; place++) {
    rowsOf(batch.read(place), batch).forEach((row, channel) => {
      means[channel] += meanAndVariance(row).mean / batch.count
      areFlat[channel] &&= row.every((value) => value === firsts[channel])
    })
  }
  return { means, areFlat }
}

/** For each channel, 1 over its root mean square. */
export function scalesOf(batch: BatchValues): Float64Array {
  const squares = new Float64Array(batch.channels)
  for (let place = 0; place < batch.count; place++) {
    rowsOf(batch.read(place), batch).forEach((row, channel) => {
      const { mean, variance } = meanAndVariance(row)
      squares[channel] += (variance + mean * mean) / batch.count
    })
  }
  return squares.map((square) => (square > 0 ? square ** -0.5 : 0))
}

/** In place. A covariance of 0 becomes the identity. */
function withRidge(covariance: Float64Array, channels: number): Float64Array {
  const diagonal = range(channels).map((at) => at * (channels + 1))
  const ridge = (RIDGE * sum(diagonal.map((at) => covariance[at]))) / channels
  for (const at of diagonal) covariance[at] += ridge || 1
  return covariance
}

/** Of one sample whose channels are centred. */
function covarianceOf(series: Series, kernels: Kernels): Float64Array {
  if (needsShrinking(series)) return shrunkCovariances(series, kernels)
  const into = new Float64Array(series.channels ** 2)
  kernels.covariances({ series, into })
  return withRidge(into, series.channels)
}

function euclideanMean(batch: BatchValues, kernels: Kernels): Float64Array {
  const { count, channels, length } = batch
  const into = zeros64(channels, channels)
  for (let place = 0; place < count; place++) {
    // In float32, rounding would outweigh the ridge.
    const a = matrixOf(new Float64Array(batch.read(place)), channels, length)
    kernels.addProduct({ a, b: transposed(a), into, factor: 1 / (count * length) })
  }
  return withRidge(into.values, channels)
}

function meanOfCovariances(batch: BatchValues, kernels: Kernels): Float64Array {
  const { count, channels, length } = batch
  const cells = channels ** 2
  const places = spreadOver(count, Math.min(count, Math.floor(MOST_CELLS / cells)))
  const all = new Float64Array(places.length * cells)
  let filled = 0
  for (const place of places) {
    const values = batch.read(place)
    for (const row of rowsOf(values, batch)) {
      const { mean } = meanAndVariance(row)
      for (let point = 0; point < length; point++) row[point] -= mean
    }
    // A flat sample's covariance is 0, which is infinitely far from every other.
    if (values.every((value) => value === 0)) continue
    all.set(covarianceOf({ values, count: 1, channels, length }, kernels), filled)
    filled += cells
  }
  return riemannianMean(all.subarray(0, Math.max(filled, cells)), channels, kernels, PRECISION)
}

/** The inverse root of the batch's mean covariance, row by row. */
export function whitenerOf(method: Alignment['method'], batch: BatchValues, kernels: Kernels): Float64Array {
  const mean = method === 'euclidean' ? euclideanMean(batch, kernels) : meanOfCovariances(batch, kernels)
  return mapped(kernels, mean, batch.channels, { power: -0.5 })
}
