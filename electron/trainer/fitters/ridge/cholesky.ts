// Cholesky's factor by blocks, so that nearly all the work is matrix products. Only lower triangles are read.
import { range } from '#shared/arrays'
import type { Kernels } from '../../kernels/kernels'
import { clear, copyInto, someColumns, someRows, transposed, zeros64, type Matrix64 } from '../../kernels/matrix'

const BLOCK = 96

const blocksOf = ({ rows }: Matrix64): { first: number; end: number }[] =>
  range(Math.ceil(rows / BLOCK)).map((block) => ({ first: block * BLOCK, end: Math.min(rows, (block + 1) * BLOCK) }))

/** Rows and columns, each from the first to before the end. */
export const partOf = (matrix: Matrix64, top: number, bottom: number, left: number, right: number): Matrix64 =>
  someColumns(someRows(matrix, top, bottom - top), left, right - left)

export function times(a: Matrix64, b: Matrix64, kernels: Kernels): Matrix64 {
  const into = zeros64(a.rows, b.columns)
  kernels.addProduct({ a, b, into })
  return into
}

/** Replaces a small matrix by the inverse of its factor. */
function invertFactor({ values, rows, rowStride }: Matrix64): boolean {
  const row = new Float64Array(rows)
  for (let i = 0; i < rows; i++) {
    // With the inverse of the rows above at hand, this row of the factor is one product.
    const own = i * rowStride
    let pivot = values[own + i]
    for (let j = 0; j < i; j++) {
      let total = 0
      for (let k = 0, at = j * rowStride; k <= j; k++) total += values[at + k] * values[own + k]
      row[j] = total
      pivot -= total * total
    }
    if (!(pivot > 0)) return false
    const scale = 1 / Math.sqrt(pivot)
    values.fill(0, own, own + rows)
    for (let j = 0; j < i; j++) {
      for (let k = 0, at = j * rowStride, factor = scale * row[j]; k <= j; k++) {
        values[own + k] -= factor * values[at + k]
      }
    }
    values[own + i] = scale
  }
  return true
}

/** In place, with each block on the diagonal inverted. False if the matrix is not positive definite. */
export function factorise(matrix: Matrix64, kernels: Kernels): boolean {
  const size = matrix.rows
  for (const { first, end } of blocksOf(matrix)) {
    const diagonal = partOf(matrix, first, end, first, end)
    if (!invertFactor(diagonal)) return false
    if (end === size) break
    const below = partOf(matrix, end, size, first, end)
    copyInto(below, times(below, transposed(diagonal), kernels))
    const into = partOf(matrix, end, size, end, size)
    kernels.addProduct({ a: below, b: transposed(below), into, factor: -1, isLower: true })
  }
  return true
}

/** Replaces `sides` by the solution. */
export function solve(factor: Matrix64, sides: Matrix64, kernels: Kernels): Matrix64 {
  const blocks = blocksOf(factor)
  for (const { first, end } of blocks) {
    const own = someRows(sides, first, end - first)
    copyInto(own, times(partOf(factor, first, end, first, end), own, kernels))
    kernels.addProduct({
      a: partOf(factor, end, factor.rows, first, end),
      b: own,
      into: someRows(sides, end),
      factor: -1,
    })
  }
  for (const { first, end } of blocks.reverse()) {
    const own = someRows(sides, first, end - first)
    copyInto(own, times(transposed(partOf(factor, first, end, first, end)), own, kernels))
    const a = transposed(partOf(factor, first, end, 0, first))
    kernels.addProduct({ a, b: own, into: someRows(sides, 0, first), factor: -1 })
  }
  return sides
}

/** Replaces what `factorise` left by the inverse of the whole factor. */
export function invert(factor: Matrix64, kernels: Kernels): void {
  const size = factor.rows
  for (const { first, end } of blocksOf(factor)) {
    const before = partOf(factor, first, end, 0, first)
    copyInto(before, times(partOf(factor, first, end, first, end), before, kernels))
    const below = partOf(factor, end, size, first, end)
    const a = copyInto(zeros64(below.rows, below.columns), below)
    clear(below)
    kernels.addProduct({
      a,
      b: partOf(factor, first, end, 0, end),
      into: partOf(factor, end, size, 0, end),
      factor: -1,
    })
  }
}
