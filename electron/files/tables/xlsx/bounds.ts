// Where the table is in a sheet that also has a title, and notes above, below or beside it.
import { range, sum } from '#shared/arrays'
import { looksNumeric } from '../delimited'
import type { SheetRow, Value } from './cells'

export interface Bounds {
  /** The place of its first row among the sheet's first rows. */
  start: number
  /** Those of the sheet that it has. Empty ones between them are left out. */
  columns: number[]
  /** The first column to its right that belongs to something else. */
  end: number
  /** How many of its columns hold numbers. */
  numeric: number
}

/** Above a table that is no wider, pairs such as "Rate, 100" look like its own rows. */
const NARROW = 3

/** Of more rows than this, the first half may all be an instrument's settings. */
const LONG = 30

export const isNumber = (value: Value): boolean =>
  typeof value === 'number' || (typeof value === 'string' && looksNumeric(value))

export const filledIn = ({ values }: SheetRow, columns: readonly number[]): Value[] =>
  columns.map((column) => values[column]).filter((value) => value !== undefined)

const sizeOf = ({ values }: SheetRow): number => values.filter((value) => value !== undefined).length

/** The rows that are over half as full as the one that holds the median cell. */
function bodyOf(rows: readonly SheetRow[]): SheetRow[] {
  const sizes = rows.map(sizeOf)
  const later = sizes.slice(rows.length > LONG ? rows.length >> 1 : 0)
  let left = sum(later) / 2
  const usual = later.toSorted((a, b) => b - a).find((size) => (left -= size) <= 0) ?? 0
  return rows.filter((_, index) => sizes[index] > usual / 2)
}

/** Runs of neighbouring columns. */
function blocksOf(columns: readonly number[]): number[][] {
  const blocks: number[][] = []
  for (const [index, column] of columns.entries()) {
    if (columns[index - 1] !== column - 1) blocks.push([])
    blocks[blocks.length - 1].push(column)
  }
  return blocks
}

function startOf(rows: readonly SheetRow[], dense: readonly number[]): number {
  const cellsAt = (index: number): Value[] => filledIn(rows[index], dense)
  const isWords = (index: number): boolean => !cellsAt(index).some(isNumber)
  const follows = (index: number): boolean => index > 0 && rows[index].line === rows[index - 1].line + 1
  // pandas leaves the cell above its index empty.
  const named = dense.length > NARROW ? dense.slice(1) : dense
  const isFull = (row: SheetRow): boolean => filledIn(row, named).length === named.length
  let start = Math.max(0, rows.findIndex(isFull))
  if (dense.length <= NARROW) {
    const next = rows.findIndex((row, index) => index > start && isFull(row) && isWords(index) && !follows(index))
    const isPair = ({ values }: SheetRow): boolean => !isNumber(values[dense[0]])
    const isNew = next > 0 && cellsAt(next)[0] !== cellsAt(start)[0]
    const hasNumbersBelow = isNew && next + 1 < rows.length && !isWords(next + 1)
    if (hasNumbersBelow && rows.slice(0, next).every(isPair)) return next
  }
  // The first full row may be a sample, under others with gaps and a header with gaps.
  const hasNumbers = rows.some((_, index) => index >= start && !isWords(index))
  const isHeader = (index: number): boolean => hasNumbers && isWords(index)
  const mayBeOwn = (index: number): boolean => {
    const cells = cellsAt(index)
    const isLikeSample = cells.filter(isNumber).length > cells.length / 2
    return isLikeSample || cells.length > dense.length / 2 || (cells.length > 0 && dense.length === 2)
  }
  // In two columns, one word at the left is a title, and at the right a header beside pandas's index.
  const isTitle = (index: number): boolean =>
    cellsAt(index).length === 1 && isWords(index) && rows[index].values[dense[0]] !== undefined
  const first = start
  while (start > 0 && !isHeader(start) && mayBeOwn(start - 1) && !isTitle(start - 1)) {
    if (!follows(start) && !isHeader(start - 1)) break
    start--
  }
  // A row without a label, under the header and above the first full one, is not a title.
  if (start === first && !isHeader(start)) {
    const header = rows.findIndex((row, index) => index < start && filledIn(row, dense).length > 0.8 * dense.length)
    if (header >= 0 && isHeader(header) && rows[start].line - rows[header].line === start - header) return header
  }
  return start
}

/** `rows` are the sheet's first, and there is at least one. */
export function findBounds(rows: readonly SheetRow[]): Bounds {
  const body = bodyOf(rows)
  const all = range(Math.max(...rows.map(({ values }) => values.length)))
  const counts = all.map((column) => body.filter(({ values }) => values[column] !== undefined).length)
  const blocks = blocksOf(all.filter((column) => counts[column] > 0))
  const cellsIn = (block: readonly number[]): number => sum(block.map((column) => counts[column]))
  const heightOf = (block: readonly number[]): number => Math.max(...block.map((column) => counts[column]))
  const main = blocks.reduce((a, b) => (cellsIn(b) > cellsIn(a) ? b : a))
  // An empty column may only set the labels apart from the values.
  const own = blocks.filter((block) => heightOf(block) >= 0.8 * heightOf(main)).flat()
  const full = own.filter((column) => counts[column] > heightOf(main) / 2)
  const start = startOf(rows, full)
  const table = rows.slice(start)
  const numbersIn = (column: number): number => table.filter(({ values }) => isNumber(values[column])).length
  // At its edges, it takes in columns with gaps until one has neither a name nor numbers.
  const isOutside = (column: number): boolean => table[0].values[column] === undefined && numbersIn(column) === 0
  const left = own.findLast((column) => column < full[0] && table[0].values[column] === undefined) ?? -1
  const right = own.find((column) => column > full[full.length - 1] && isOutside(column)) ?? Infinity
  const columns = own.filter((column) => column > left && column < right)
  const last = columns[columns.length - 1]
  return {
    start,
    columns,
    end: all.find((column) => column > last && counts[column] > 0) ?? Infinity,
    numeric: columns.filter((column) => numbersIn(column) >= Math.max(1, (table.length - 1) / 2)).length,
  }
}
