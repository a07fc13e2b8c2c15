// Some columns of a table from its first row to its last, as codes.
import { looksNumeric } from '../../files/table'
import { toNumber } from '../formats/tables/header'
import { isMissing } from '../formats/tables/numbers'
import { foldedName } from '../names'

export interface Surveyed {
  /** For each row, the place of its value among the column's different ones. */
  codes: number[]
  distinct: number
  /** By code. NaN for text. */
  numbers: number[]
  /** By code: the first cell with it. */
  names: string[]
  hasGaps: boolean
}

const MOST_CELLS = 2 ** 23
/** A long table is thinned in blocks of rows, so that neighbours stay neighbours. */
const BLOCK = 256

/** `12 mV` and `1,234.5` are numbers that cannot be read, and get their own message. */
const isText = (cell: string): boolean =>
  !looksNumeric(cell) &&
  !isMissing(cell) &&
  !/^[-+−<>$€]?([\d., ']+(e[-+]?\d+)?( ?[%°]| \S+)?|inf(inity)?)$/i.test(cell)

/** What a column's first cells show. */
export function glanceAt(cells: readonly string[]): Record<'isText' | 'isWhole', boolean> & Surveyed {
  const given = cells.filter((cell) => !isMissing(cell))
  return {
    isText: given.filter(isText).length > given.length / 2,
    isWhole: given.length > 0 && given.every((cell) => Number.isInteger(toNumber(cell))),
    ...encode(cells),
  }
}

export function encode(cells: readonly string[]): Surveyed {
  const byCell = new Map<string, number>()
  const byValue = new Map<string | number, number>()
  const numbers: number[] = []
  const names: string[] = []
  function codeOf(cell: string): number {
    const number = looksNumeric(cell) ? toNumber(cell) : NaN
    const value = Number.isNaN(number) ? foldedName(cell) : number
    const code = byValue.get(value) ?? numbers.push(number) - 1
    names[code] ??= cell
    byValue.set(value, code)
    byCell.set(cell, code)
    return code
  }
  const codes = cells.map((cell) => byCell.get(cell) ?? codeOf(cell))
  return { codes, distinct: numbers.length, numbers, names, hasGaps: [...byCell.keys()].some(isMissing) }
}

/** Each row has one cell for each of `width` columns. */
export function survey(rows: Iterable<readonly string[]>, width: number): Surveyed[] {
  let kept: (readonly string[])[] = []
  let every = 1
  let seen = 0
  for (const row of rows) {
    if (Math.floor(seen++ / BLOCK) % every > 0) continue
    if (kept.push(row) * width < MOST_CELLS || kept.length % (2 * BLOCK) > 0) continue
    kept = kept.filter((_, index) => Math.floor(index / BLOCK) % 2 === 0)
    every *= 2
  }
  return Array.from({ length: width }, (_, column) => encode(kept.map((row) => row[column])))
}

/** The combinations of several columns' values, as one column. */
export const combined = (columns: readonly Surveyed[]): Surveyed =>
  encode(columns[0].codes.map((_, row) => `#${columns.map(({ codes }) => codes[row]).join('#')}`))
