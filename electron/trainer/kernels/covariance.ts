// Covariances between channels: their shrinkage, functions of them, and their Riemannian mean.
import { sum } from '#shared/arrays'
import type { Kernels, Series, SymmetricFunction } from './kernels'
import { columnSums, matrixOf } from './matrix'

const MOST_ROUNDS = 50

/** In place, towards a multiple of the identity, by the oracle approximating shrinkage of Chen and others (2010). */
function shrink(matrix: Float64Array, size: number, points: number): void {
  let trace = 0
  let squares = 0
  for (let at = 0; at < size; at++) trace += matrix[at * (size + 1)]
  for (let at = 0; at < matrix.length; at++) squares += matrix[at] * matrix[at]
  const divisor = (points + 1) * (squares - (trace * trace) / size)
  const share = divisor > 0 ? Math.min(1, (squares + trace * trace) / divisor) : 1
  for (let at = 0; at < matrix.length; at++) matrix[at] *= 1 - share
  for (let at = 0; at < size; at++) matrix[at * (size + 1)] += (share * trace) / size
}

/** Of channels that are centred already. */
export function shrunkCovariances(series: Series, kernels: Kernels): Float64Array {
  const cells = series.channels ** 2
  const into = new Float64Array(series.count * cells)
  kernels.covariances({ series, into })
  for (let at = 0; at < into.length; at += cells) shrink(into.subarray(at, at + cells), series.channels, series.length)
  return into
}

export function mapped(
  kernels: Kernels,
  matrices: Float64Array,
  size: number,
  own: SymmetricFunction,
  sides?: Float64Array,
): Float64Array {
  const into = new Float64Array(matrices.length)
  kernels.mapSymmetric({ matrices, size, sides, function: own, into })
  return into
}

interface Precision {
  tolerance: number
  /** This share of 1 + the trace is added to every eigenvalue before its logarithm is taken. */
  floor: number
}

/** Karcher's mean, by steps along the mean of the logarithms. */
export function riemannianMean(
  matrices: Float64Array,
  size: number,
  kernels: Kernels,
  { tolerance, floor }: Precision,
): Float64Array {
  const count = matrices.length / size ** 2
  const meanOf = (all: Float64Array): Float64Array =>
    columnSums(matrixOf(all, count, size ** 2)).map((total) => total / count)
  let mean = meanOf(matrices)
  // Signals that are all flat have no mean but 0.
  if (mean.every((value) => value === 0)) return mean.map((_, at) => Number(at % (size + 1) === 0))
  for (let round = 0, step = 1, least = Infinity; round < MOST_ROUNDS; round++) {
    const whitener = mapped(kernels, mean, size, { power: -0.5 })
    const slope = meanOf(mapped(kernels, matrices, size, { logarithmFrom: floor }, whitener))
    const root = mapped(kernels, mean, size, { power: 0.5 })
    mean = mapped(kernels, mapped(kernels, slope, size, { exponentOf: step }), size, { power: 1 }, root)
    const length = Math.sqrt(sum(slope.map((value) => value * value)))
    if (Math.min(length, step) <= tolerance) break
    const moved = step * length
    step *= moved < least ? 0.95 : 0.5
    least = Math.min(least, moved)
  }
  return mean
}
