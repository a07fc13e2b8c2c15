// Which sheet of a workbook is read: the one that is asked for, or else the evident one.
import { basename, resolve } from 'node:path'
import { InputError } from '#shared/errors'
import { formatCount, listSome, plural, quote } from '#shared/format'
import { absolutePath } from '../../disk'
import type { TableOptions } from '../rows'
import { SheetTable } from './sheet-table'
import type { SheetEntry, Workbook } from './workbook'
import { textOf } from './xml'
import { TABLE_LIMITS } from '../limits'

/** The rows of a sheet with less XML than this are counted. */
const COUNTED_BYTES = 2 ** 19
const MOST_LISTED = 20
/** A sheet with this many times the columns of numbers is never passed over without asking. */
const FAR_MORE = 3

/** Tried in turn, each on the sheets that passed those before. */
const SIGNS: ((table: SheetTable) => boolean)[] = [
  ({ bounds }) => bounds.columns.length > 1 || bounds.numeric > 0,
  ({ header }) => header.some((name) => typeof name === 'string' && /^(label|class|target)s?$/i.test(name)),
  ({ bounds }) => bounds.numeric > 0,
  ({ name }) => /^data$/i.test(name),
]

function rowsOf(path: string, table: SheetTable): string {
  const { member } = table
  if (member.size <= COUNTED_BYTES) return plural(table.countRows() - 1, 'row')
  const [start = ''] = textOf(path, member, TABLE_LIMITS.sheetBytes)
  const last = /dimension ref="\w+:[A-Z]+(\d+)"/.exec(start)?.[1]
  return last ? `about ${formatCount(Number(last) - table.firstLine)} rows` : 'many rows'
}

function askWhich(workbook: Workbook, tables: readonly SheetTable[], cause: string, canChoose: boolean): InputError {
  const options = tables.map((table) => ({
    value: table.name,
    detail: `${rowsOf(workbook.path, table)} × ${plural(table.bounds.columns.length, 'column')}`,
  }))
  const listed = listSome(
    options.map(({ value, detail }) => `${quote(value)} (${detail})`),
    MOST_LISTED,
  )
  const advice = canChoose ? 'Choose one with data.sheet.' : 'Save the one that is meant as a workbook of its own.'
  const choice = canChoose ? { key: 'data.sheet', options } : undefined
  return new InputError(`${workbook.path}: ${cause}: ${listed}. ${advice}`, { choice })
}

/** A name goes before a position, since a sheet may be named 2. */
function entryAsked({ sheets }: Workbook, asked: string | number): SheetEntry | undefined {
  const folded = (name: string): string => name.trim().toLowerCase()
  const named =
    sheets.find(({ name }) => name === String(asked)) ??
    sheets.find(({ name }) => folded(name) === folded(String(asked)))
  return named ?? (/^[1-9]\d*$/.test(String(asked)) ? sheets.at(Number(asked) - 1) : undefined)
}

/** Without `options` the file is one that data.sheet does not reach, such as a split file. */
export function chooseSheet(workbook: Workbook, options: TableOptions | undefined): SheetTable {
  const { path, sheets } = workbook
  const { sheet: asked, path: dataset = path } = options ?? {}
  const tablesIn = (entries: readonly SheetEntry[]): SheetTable[] =>
    entries.flatMap(({ name, member }) => (member && SheetTable.find(workbook, name, member)) ?? [])
  const entry = asked === undefined ? undefined : entryAsked(workbook, asked)
  if (entry) {
    const table = tablesIn([entry]).at(0)
    if (table) return table
    throw new InputError(`${path}: the sheet ${quote(entry.name)} has no cells (data.sheet).`)
  }
  const visible = tablesIn(sheets.filter(({ isHidden }) => !isHidden))
  const tables = visible.length > 0 ? visible : tablesIn(sheets)
  if (tables.length === 0) throw new InputError(`${path}: the workbook is empty.`)
  if (asked !== undefined && absolutePath(dataset) === resolve(path)) {
    throw askWhich(workbook, tables, `there is no sheet ${quote(String(asked))}. Those with a table are`, true)
  }
  const likely = SIGNS.reduce((left, sign) => (left.some(sign) ? left.filter(sign) : left), tables)
  // A legend or a list of subjects may have the column of labels, beside a sheet with the measurements.
  const isOutweighed = (own: SheetTable): boolean =>
    !/^manifest\./i.test(basename(path)) &&
    tables.some(({ bounds }) => bounds.numeric > FAR_MORE * Math.max(1, own.bounds.numeric))
  if (likely.length === 1 && !(options && isOutweighed(likely[0]))) return likely[0]
  throw askWhich(workbook, tables, 'several sheets hold a table', options !== undefined)
}
