import type { Kernels } from '../kernels'
import { transposed, type Matrix, type Matrix64 } from '../matrix'

function readRow({ values, rowStride, columnStride }: Matrix | Matrix64, row: number, into: Float64Array): void {
  for (let column = 0; column < into.length; column++) into[column] = values[row * rowStride + column * columnStride]
}

export const addProduct: Kernels['addProduct'] = ({ a, b, into, factor = 1, isLower }) => {
  const { values, rowStride, columnStride } = transposed<Float32Array | Float64Array>(b)
  const own = new Float64Array(a.columns)
  for (let row = 0; row < into.rows; row++) {
    readRow(a, row, own)
    for (let column = 0; column < Math.min(into.columns, isLower ? row + 1 : Infinity); column++) {
      let total = 0
      for (let term = 0, at = column * rowStride; term < own.length; term++, at += columnStride) {
        total += own[term] * values[at]
      }
      into.values[row * into.rowStride + column] += factor * total
    }
  }
}
