// Cells that are merged over several rows, as a subject's name is over its trials. Only the first of them holds the value.
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import type { Member } from '../../zip'
import { TABLE_LIMITS } from '../limits'
import { columnIn, type SheetRow, type Value } from './cells'
import { textOf } from './xml'

/** By a column and the first row: the last row. */
type Merges = Map<number, number>

const MERGE = /<(?:\w{1,20}:)?mergeCell\s{1,20}ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']/g
const LONGEST_MATCH = 100

const keyOf = (line: number, column: number): number => line * TABLE_LIMITS.sheetColumns + column

/** They are listed after all the rows, and searching those is many times faster than parsing them. */
function readMerges(path: string, member: Member): Merges {
  const merges: Merges = new Map()
  let end = ''
  for (const piece of textOf(path, member, TABLE_LIMITS.sheetBytes)) {
    const text = end + piece
    end = text.slice(-LONGEST_MATCH)
    for (const [, letters, first, last] of text.includes('mergeCell') ? text.matchAll(MERGE) : []) {
      if (first !== last) merges.set(keyOf(Number(first), columnIn(letters)), Number(last))
    }
    if (merges.size > TABLE_LIMITS.merges) {
      throw new InputError(`${path}: a sheet may have up to ${formatCount(TABLE_LIMITS.merges)} merged ranges.`)
    }
  }
  return merges
}

/** The service looks at the same sheet for each plan. */
let latest: { key: string; merges: Merges } | undefined

function mergesOf(path: string, member: Member): Merges {
  const key = JSON.stringify([path, member])
  if (latest?.key !== key) latest = { key, merges: readMerges(path, member) }
  return latest.merges
}

/** Gives each row of a merged range its value. A sheet is only searched for them if a value has an empty cell below it. */
export function* withMergesFilled(rows: Iterable<SheetRow>, path: string, member: Member): Generator<SheetRow> {
  let merges: Merges | undefined
  let above: Value[] = []
  /** By column: the row that the value above stands in. */
  const origins: number[] = []
  for (const row of rows) {
    const { line, values } = row
    const own = values.length
    for (let column = 0; column < Math.max(own, above.length); column++) {
      if (values[column] !== undefined) origins[column] = line
      else if (above[column] !== undefined) {
        merges ??= mergesOf(path, member)
        if (line <= (merges.get(keyOf(origins[column], column)) ?? 0)) values[column] = above[column]
      }
    }
    above = values
    yield row
  }
}
