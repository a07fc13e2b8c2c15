// Opens a file as a table of cells.
import { openDelimited } from './tables/delimited'
import type { Row, Table } from './tables/rows'

export { looksNumeric } from './tables/delimited'
export type { Row, Table }

export const TABLE_EXTENSIONS = ['.csv', '.tsv', '.txt']

export const openTable = (path: string): Table => openDelimited(path)

/** How much is looked at to tell a header from a sample, and one layout from another. */
const HEAD_ROWS = 500
const HEAD_CELLS = 2 ** 22

export interface Head {
  path: string
  table: Table
  rows: Row[]
  /** These are all its rows. */
  isWhole: boolean
}

export function readHead(path: string): Head {
  const table = openTable(path)
  const rows: Row[] = []
  for (const row of table.rows()) {
    if (rows.push(row) === HEAD_ROWS || rows.length * row.cells.length > HEAD_CELLS) {
      return { path, table, rows, isWhole: false }
    }
  }
  return { path, table, rows, isWhole: true }
}
