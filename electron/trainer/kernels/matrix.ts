// Matrices as views of typed arrays, so that parts and transposes cost no copy.
type Numbers = Float32Array | Float64Array

export interface Matrix<Values extends Numbers = Float32Array> {
  values: Values
  rows: number
  columns: number
  rowStride: number
  columnStride: number
}

export type Matrix64 = Matrix<Float64Array>

/** Row by row, from the start of `values`. */
export const matrixOf = <Values extends Numbers>(values: Values, rows: number, columns: number): Matrix<Values> => ({
  values,
  rows,
  columns,
  rowStride: columns,
  columnStride: 1,
})

export const zeros = (rows: number, columns: number): Matrix =>
  matrixOf(new Float32Array(rows * columns), rows, columns)

export const zeros64 = (rows: number, columns: number): Matrix64 =>
  matrixOf(new Float64Array(rows * columns), rows, columns)

export const transposed = <Values extends Numbers>(matrix: Matrix<Values>): Matrix<Values> => ({
  values: matrix.values,
  rows: matrix.columns,
  columns: matrix.rows,
  rowStride: matrix.columnStride,
  columnStride: matrix.rowStride,
})

export const someRows = <Values extends Numbers>(
  matrix: Matrix<Values>,
  first: number,
  rows = matrix.rows - first,
): Matrix<Values> => ({ ...matrix, values: matrix.values.subarray(first * matrix.rowStride) as Values, rows })

export const someColumns = <Values extends Numbers>(
  matrix: Matrix<Values>,
  first: number,
  columns = matrix.columns - first,
): Matrix<Values> => transposed(someRows(transposed(matrix), first, columns))

/** Of a matrix whose columns lie side by side, as do those that the functions below take. */
export const rowAt = <Values extends Numbers>({ values, rowStride, columns }: Matrix<Values>, row: number): Values =>
  values.subarray(row * rowStride, row * rowStride + columns) as Values

export function copyInto<Into extends Matrix<Numbers>>(into: Into, from: Matrix<Numbers>): Into {
  for (let row = 0; row < from.rows; row++) into.values.set(rowAt(from, row), row * into.rowStride)
  return into
}

export function clear(matrix: Matrix<Numbers>): void {
  for (let row = 0; row < matrix.rows; row++) rowAt(matrix, row).fill(0)
}

export function pickRows(from: Matrix, rows: ArrayLike<number>): Matrix {
  const picked = zeros(rows.length, from.columns)
  for (let row = 0; row < rows.length; row++) picked.values.set(rowAt(from, rows[row]), row * from.columns)
  return picked
}

export function placeRows(into: Matrix, rows: ArrayLike<number>, from: Matrix<Numbers>): void {
  for (let row = 0; row < rows.length; row++) into.values.set(rowAt(from, row), rows[row] * into.rowStride)
}

export function columnSums({ values, rows, columns, rowStride }: Matrix<Numbers>): Float64Array {
  const sums = new Float64Array(columns)
  for (let row = 0; row < rows; row++) {
    for (let column = 0, at = row * rowStride; column < columns; column++) sums[column] += values[at++]
  }
  return sums
}
