import { range, sum } from '#shared/arrays'
import type { Kernels, SymmetricFunction } from '../kernels'
import { matrixOf, transposed, zeros64, type Matrix64 } from '../matrix'
import { addProduct } from './products'

const MOST_SWEEPS = 50

function times(a: Matrix64, b: Matrix64): Matrix64 {
  const into = zeros64(a.rows, b.columns)
  addProduct({ a, b, into })
  return into
}

/** Turns two rows, or of a transpose two columns, by an angle. */
function rotate({ values, columns, rowStride, columnStride }: Matrix64, p: number, q: number, angle: number): void {
  const cos = Math.cos(angle)
  const sin = Math.sin(angle)
  for (let at = 0; at < columns * columnStride; at += columnStride) {
    const own = values[p * rowStride + at]
    values[p * rowStride + at] = cos * own + sin * values[q * rowStride + at]
    values[q * rowStride + at] = cos * values[q * rowStride + at] - sin * own
  }
}

/** Jacobi's rotations, which leave the eigenvalues on the matrix's diagonal. Returns the eigenvectors, one in each row. */
function diagonalise(matrix: Matrix64): Matrix64 {
  const { values, rows: size } = matrix
  const vectors = zeros64(size, size)
  for (let at = 0; at < size; at++) vectors.values[at * (size + 1)] = 1
  for (let sweep = 0, isDone = false; !isDone && sweep < MOST_SWEEPS; sweep++) {
    isDone = true
    for (let p = 0; p < size; p++) {
      for (let q = p + 1; q < size; q++) {
        const first = values[p * (size + 1)]
        const second = values[q * (size + 1)]
        const between = values[p * size + q]
        if (!(Math.abs(between) > 1e-14 * (Math.abs(first) + Math.abs(second)))) continue
        isDone = false
        const angle = Math.atan((2 * between) / (first - second)) / 2
        for (const turned of [matrix, transposed(matrix), vectors]) rotate(turned, p, q, angle)
      }
    }
  }
  return vectors
}

function apply(own: SymmetricFunction, value: number, trace: number): number {
  if ('power' in own) return value ** own.power
  return 'logarithmFrom' in own ? Math.log(value + own.logarithmFrom * (1 + trace)) : Math.exp(value * own.exponentOf)
}

export const mapSymmetric: Kernels['mapSymmetric'] = ({ matrices, size, sides, function: own, into }) => {
  const around = sides && matrixOf(sides, size, size)
  for (let first = 0; first < matrices.length; first += size * size) {
    const given = matrixOf(matrices.slice(first, first + size * size), size, size)
    const matrix = around ? times(times(around, given), around) : given
    const vectors = diagonalise(matrix)
    const eigenvalues = range(size).map((at) => matrix.values[at * (size + 1)])
    const mapped = eigenvalues.map((value) => apply(own, value, sum(eigenvalues)))
    const scaled = vectors.values.map((value, at) => value * mapped[Math.floor(at / size)])
    into.set(times(transposed(vectors), matrixOf(scaled, size, size)).values, first)
  }
}

export const covariances: Kernels['covariances'] = ({ series: { values, count, channels, length }, into }) => {
  into.fill(0)
  for (let sample = 0; sample < count; sample++) {
    const a = matrixOf(values.subarray(sample * channels * length), channels, length)
    const own = matrixOf(into.subarray(sample * channels * channels), channels, channels)
    addProduct({ a, b: transposed(a), into: own, factor: 1 / length })
  }
}
