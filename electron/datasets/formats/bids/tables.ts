// BIDS's small tables and descriptions, each read once however many recordings inherit it.
import { InputError, messageOf } from '#shared/errors'
import { checkSize, readText } from '../../../files/text'
import { isMissingName } from '../../names'
import { simplify } from '../tables/header'
import { checkWidth, openWithHeader } from '../tables/sheet'

const MOST_BYTES = 2 ** 26

export interface SmallTable {
  path: string
  header: string[]
  rows: SmallRow[]
}

/** Gives a column's cell, or undefined if that is missing. */
export type SmallRow = (column: string) => string | undefined

function readSmallTable(path: string): SmallTable {
  checkSize(path, MOST_BYTES, "one of BIDS's tables")
  const sheet = openWithHeader(path)
  const header = sheet.first.cells
  const columns = new Map(header.map((name, column) => [simplify(name), column]))
  const rows = Array.from(sheet.rows(), (row): SmallRow => {
    checkWidth(sheet, row)
    return (name) => {
      const text = sheet.nameIn(row, columns.get(simplify(name))) ?? ''
      return isMissingName(text) || /^n\/a$/i.test(text) ? undefined : text
    }
  })
  return { path, header, rows }
}

function readDescription(path: string): Record<string, unknown> {
  const text = readText(path, MOST_BYTES, "one of BIDS's descriptions")
  try {
    return { ...(JSON.parse(text) as object) }
  } catch (error) {
    throw new InputError(`${path}: this is not JSON: ${messageOf(error)}.`, { cause: error })
  }
}

/** The files that are inherited are asked for again and again, and the others in a row, so a few are kept. */
const MOST_KEPT = 16

function remembering<Value>(read: (path: string) => Value): (path: string) => Value {
  const kept = new Map<string, Value>()
  return (path) => {
    const value = kept.get(path) ?? read(path)
    kept.delete(path)
    kept.set(path, value)
    if (kept.size > MOST_KEPT) kept.delete([...kept.keys()][0])
    return value
  }
}

export class StudyFiles {
  readonly table = remembering(readSmallTable)
  readonly description = remembering(readDescription)
}
