// A sheet of an Excel workbook as a table.
import { join } from 'node:path'
import { listSome, quote } from '#shared/format'
import { sha256Of } from '../../disk'
import type { Table, TableOptions } from '../rows'
import { chooseSheet } from './choice'
import type { SheetTable } from './sheet-table'
import { spooled } from './spool'
import { openWorkbook } from './workbook'

/** A sheet with less XML than this is kept in memory. */
const SMALL_BYTES = 2 ** 19

function rowsOf(table: SheetTable, path: string, scratch: string | undefined): Pick<Table, 'notes' | 'rows'> {
  if (table.member.size <= SMALL_BYTES) {
    const all = [...table.rows()]
    return {
      notes: [...table.notes],
      *rows() {
        yield* all
      },
    }
  }
  return scratch === undefined
    ? { notes: [...table.notes], rows: () => table.rows() }
    : spooled(table, join(scratch, `${sha256Of([path, table.member.name])}.rows`))
}

export function openXlsx(path: string, options: TableOptions | undefined): Table {
  const workbook = openWorkbook(path)
  const table = chooseSheet(workbook, options)
  const { notes, rows } = rowsOf(table, path, options?.scratch)
  const others = workbook.sheets
    .filter(({ name }) => name !== table.name)
    .map(({ name, isHidden }) => `${quote(name)}${isHidden ? ' (hidden)' : ''}`)
  const unread = others.length > 0 ? `, and not ${listSome(others)} (data.sheet)` : ''
  return {
    separator: '',
    rowWord: 'row',
    notes: [`The sheet ${quote(table.name)} is read${unread}.`, ...notes],
    at: table.at,
    cellName: table.cellName,
    rows,
  }
}
