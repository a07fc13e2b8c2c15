// The table of predictions: a row for each scored sample. Every score of every task is a function of such rows.
import { mapValues, sum } from '../arrays'

/** One value a row or, row by row, one for each class, target or label. */
export type Column = Float32Array | Float64Array | Int32Array

export interface Predictions {
  count: number
  /** How many classes, targets or labels the task tells apart. */
  outputs: number
  /** The task's `tabulate` says which there are. */
  columns: Record<string, Column>
  /** The class that is to be detected, if there is one. */
  positive?: number
}

/** How often each row counts. Without them, once. */
export type Weights = ArrayLike<number> | undefined

export interface WeightedRows {
  rows: Predictions
  weights: Weights
}

const emptyLike = <Own extends Column>(column: Own, length: number): Own =>
  new (column.constructor as new (length: number) => Own)(length)

/** The chosen rows of a matrix that has `count`. */
export function selectFrom<Own extends Column>(matrix: Own, count: number, chosen: readonly number[]): Own {
  const width = matrix.length / count
  const selected = emptyLike(matrix, chosen.length * width)
  chosen.forEach((row, place) => {
    for (let at = 0; at < width; at++) selected[place * width + at] = matrix[row * width + at]
  })
  return selected
}

export const selectRows = (rows: Predictions, chosen: readonly number[]): Predictions => ({
  ...rows,
  count: chosen.length,
  columns: mapValues(rows.columns, (column) => selectFrom(column, rows.count, chosen)),
})

export function joinRows(parts: readonly Predictions[]): Predictions {
  if (parts.length === 1) return parts[0]
  const columns = mapValues(parts[0].columns, (first, name) => {
    const joined = emptyLike(first, sum(parts.map((part) => part.columns[name].length)))
    let offset = 0
    for (const part of parts) {
      joined.set(part.columns[name], offset)
      offset += part.columns[name].length
    }
    return joined
  })
  return { ...parts[0], count: sum(parts.map(({ count }) => count)), columns }
}

export function joinWeighted(parts: readonly WeightedRows[]): WeightedRows {
  const weights = parts.flatMap((part) => Array.from(part.weights ?? new Uint8Array(part.rows.count).fill(1)))
  return { rows: joinRows(parts.map(({ rows }) => rows)), weights }
}

/** `width` values of each row of a matrix, from the one at `first`. */
export function columnsOf<Own extends Column>(matrix: Own, count: number, first: number, width = 1): Own {
  const stride = matrix.length / count
  const values = emptyLike(matrix, count * width)
  for (let at = 0; at < values.length; at++) values[at] = matrix[Math.floor(at / width) * stride + first + (at % width)]
  return values
}

/** The table as if the task had only this one target or label. Columns with one value a row stay as they are. */
export function oneOutput({ count, columns }: Predictions, output: number): Predictions {
  const narrow = (column: Column): Column => (column.length > count ? columnsOf(column, count, output) : column)
  return { count, outputs: 1, columns: mapValues(columns, narrow) }
}

/** The rows that have each key, in the order of the keys. */
export function rowsByKey(keys: ArrayLike<number>): Map<number, number[]> {
  const found = new Map<number, number[]>()
  for (let row = 0; row < keys.length; row++) {
    const rows = found.get(keys[row])
    if (rows) rows.push(row)
    else found.set(keys[row], [row])
  }
  return new Map([...found].sort(([a], [b]) => a - b))
}

/** Matrices with the same rows, as one. */
export function sideBySide(matrices: readonly Float32Array[], count: number): Float32Array {
  if (matrices.length === 1) return matrices[0]
  const joined = new Float32Array(sum(matrices.map(({ length }) => length)))
  let at = 0
  for (let row = 0; row < count; row++) {
    for (const matrix of matrices) {
      const own = rowOf(matrix, count, row)
      joined.set(own, at)
      at += own.length
    }
  }
  return joined
}

export function rowOf<Own extends Column>(matrix: Own, count: number, row: number): Own {
  const width = matrix.length / count
  return matrix.subarray(row * width, (row + 1) * width) as Own
}
