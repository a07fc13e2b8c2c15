// Opens a file as a table of cells: delimited text, a sheet of a workbook, or Parquet.
import { extname } from 'node:path'
import { statOf } from './disk'
import { openDelimited } from './tables/delimited'
import { openParquet } from './tables/parquet/parquet'
import { PARQUET_EXTENSIONS, partsIn } from './tables/parquet/parts'
import { widthOf, type Row, type Table, type TableOptions } from './tables/rows'
import { openXlsx } from './tables/xlsx/xlsx'

export { looksNumeric } from './tables/delimited'
export { cellIn, cellsOf, storedNumberIn, widthOf } from './tables/rows'
export { PARQUET_EXTENSIONS, type Row, type Table, type TableOptions }

export const DELIMITED_EXTENSIONS = ['.csv', '.tsv', '.txt']
export const EXCEL_EXTENSIONS = ['.xlsx', '.xlsm']
export const TABLE_EXTENSIONS = [...DELIMITED_EXTENSIONS, ...EXCEL_EXTENSIONS, ...PARQUET_EXTENSIONS]

/** A file of an unknown extension is taken for text. */
export function openTable(path: string, options?: TableOptions): Table {
  const extension = extname(path).toLowerCase()
  if (EXCEL_EXTENSIONS.includes(extension)) return openXlsx(path, options)
  const isParquet = PARQUET_EXTENSIONS.includes(extension) || (statOf(path).isDirectory() && partsIn(path))
  return isParquet ? openParquet(path, options) : openDelimited(path)
}

/** How much is looked at to tell a header from a sample, and one layout from another. */
const HEAD_ROWS = 500
const HEAD_CELLS = 2 ** 22
/** For a mere look at a file whose cells are slow to decode. */
const LOOKED_CELLS = 2 ** 14

export interface Head {
  path: string
  table: Table
  rows: Row[]
  /** These are all its rows. */
  isWhole: boolean
}

export function readHead(path: string, options?: TableOptions): Head {
  const table = openTable(path, options)
  const mostCells = options?.isLook && table.separator === '' ? LOOKED_CELLS : HEAD_CELLS
  const rows: Row[] = []
  let width = 0
  for (const row of table.rows(HEAD_ROWS)) {
    width = Math.max(width, widthOf(row))
    if (rows.push(row) === HEAD_ROWS || (rows.length > 1 && rows.length * width > mostCells)) {
      return { path, table, rows, isWhole: false }
    }
  }
  // A look may have left cells out.
  return { path, table, rows, isWhole: !(options?.isLook && table.hasHeader) }
}
