// How several predictions of the same targets are weighed against each other.
import { sum } from '#shared/arrays'
import { zeros, type Matrix } from '../kernels/matrix'

/** With a tenth more inner error than another, one weighs two thirds as much, and with twice the error next to nothing. */
const SHARPNESS = 4

/**
 * By their mean squared errors, which for probabilities is Brier's score. Each is allowed one more error in all, so that
 * a few perfect predictions do not take the whole weight. Only as many rows count as `targets` has.
 */
export function weightsFor(inner: readonly Matrix[], targets: Matrix, rowWeights?: readonly number[]): Float32Array {
  const { rows, columns } = targets
  const total = rowWeights ? sum(rowWeights) : rows
  const errors = inner.map(({ values }) =>
    targets.values.reduce(
      (error, target, at) =>
        error + ((rowWeights?.[Math.floor(at / columns)] ?? 1) * (values[at] - target) ** 2) / total,
      1 / rows,
    ),
  )
  const merits = errors.map((error) => (Math.min(...errors) / error) ** SHARPNESS)
  return Float32Array.from(merits, (merit) => merit / sum(merits))
}

/** Of the first rows, as many as all have. */
export function weightedMean(parts: readonly Matrix[], weights: ArrayLike<number>): Matrix {
  const mean = zeros(Math.min(...parts.map(({ rows }) => rows)), parts[0].columns)
  parts.forEach(({ values }, part) => {
    for (let at = 0; at < mean.values.length; at++) mean.values[at] += weights[part] * values[at]
  })
  return mean
}
