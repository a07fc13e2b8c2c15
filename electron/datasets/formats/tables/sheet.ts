// A table with its header told from its rows.
import { basename } from 'node:path'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { quote } from '#shared/format'
import {
  cellIn,
  cellsOf,
  looksNumeric,
  readHead,
  storedNumberIn,
  widthOf,
  type Head,
  type Row,
  type TableOptions,
} from '../../../files/table'
import type { Table } from '../../roles/columns'
import { isHeader, simplify } from './header'
import { NamedColumns } from './named-columns'
import { isMissing } from './numbers'
import { unitRowUnder } from './unit-row'

export interface Sheet extends Pick<Head['table'], 'separator' | 'rowWord' | 'signals' | 'noSignals' | 'at'> {
  path: string
  /** The header, or else the first sample. */
  first: Row
  header: string[] | null
  /** By column, from a row under the header. */
  units?: string[]
  /** The next few rows. */
  below: Row[]
  notes: string[]
  /** Without the header, which comes again where exports were joined. */
  rows(): Generator<Row>
  /** To start a message with. */
  atCell: (line: number, column: number) => string
  /** A cell as a label or a group, in which a decimal comma is a point. */
  nameIn(row: Row, column: number | undefined): string | null
}

/** Only words, of which one has nothing but stored numbers below it. */
const standsOverNumbers = ({ cells }: Row, below: readonly Row[]): boolean =>
  below.length > 0 &&
  !cells.some(looksNumeric) &&
  cells.some((cell, column) => !isMissing(cell) && below.every((row) => !Number.isNaN(storedNumberIn(row, column))))

type Hints = (first: Row) => Pick<DataSource, 'label' | 'header'>

/** Without `mayHaveUnits`, a row of units is a row like any other, for readers that would not heed them. */
export function sheetOf(head: Head, hints: Hints, mayHaveUnits = true): Sheet {
  const { path, table } = head
  const [first, ...rest] = head.rows
  const { separator, rowWord, signals, noSignals, hasHeader, at, cellName } = table
  const isName = (cell: string, name: string): boolean =>
    cell === name || (!looksNumeric(cell) && simplify(cell) === simplify(name))
  const isFirstAgain = (row: Row): boolean =>
    hasHeader
      ? row.line === first.line
      : widthOf(row) === first.cells.length && first.cells.every((name, column) => isName(cellIn(row, column), name))
  const under = rest.filter((row) => !isFirstAgain(row))
  const unitRow = mayHaveUnits && !hasHeader ? unitRowUnder(first.cells, under) : undefined
  const others = unitRow ? under.slice(1) : under
  const hinted = hints(first)
  const cellsBelow = (): string[][] => others.map(({ cells }) => cells)
  const isNamed = hasHeader ?? (!hinted.header && standsOverNumbers(first, others))
  const header = isNamed || isHeader(first.cells, cellsBelow(), hinted) ? (unitRow?.header ?? first.cells) : null
  const unitsNote = unitRow ? `, and ${rowWord} ${unitRow.line} has the units` : ''
  const headerNote = header
    ? `${rowWord === 'line' ? 'Line' : 'Row'} ${first.line} is the header${unitsNote}.`
    : 'There is no header.'
  const mayHaveDecimalCommas = separator !== ',' && separator !== ''
  return {
    ...{ path, first, header, separator, rowWord, signals, noSignals, at },
    units: header ? unitRow?.units : undefined,
    below: header ? others : rest,
    notes: hasHeader ? table.notes : [...table.notes, headerNote],
    *rows() {
      for (const row of head.isWhole ? head.rows : table.rows()) {
        if (!header || !(isFirstAgain(row) || row.line === unitRow?.line)) yield row
      }
    },
    atCell(line, column) {
      const name = header?.[column] ? ` (${quote(header[column])})` : ''
      return `${at(line)}, ${cellName ? `cell ${cellName(line, column)}` : `column ${column + 1}`}${name}`
    },
    nameIn(row, column) {
      if (column === undefined) return null
      const cell = cellIn(row, column)
      return mayHaveDecimalCommas && looksNumeric(cell) ? cell.replace(',', '.') : cell
    },
  }
}

export const withHeader = (head: Head): Sheet => sheetOf(head, () => ({ header: 'yes' }), false)

export const openWithHeader = (path: string, options?: TableOptions): Sheet => withHeader(readHead(path, options))

export const namesOf = ({ header, first, at }: Sheet): NamedColumns =>
  new NamedColumns(header, first.cells.length, at(first.line))

export function tableOf(sheet: Sheet, rowIs: Table['rowIs']): Table {
  const { header, first, below, signals, noSignals } = sheet
  return {
    header,
    signals,
    noSignals,
    rowIs,
    width: first.cells.length,
    place: sheet.at(first.line),
    head: (header ? below : [first, ...below]).map(({ cells }) => cells),
    *rows() {
      for (const row of sheet.rows()) yield { cells: cellsOf(row) }
    },
  }
}

export class BadWidth extends InputError {}

export function checkWidth({ at, first, rowWord, separator }: Sheet, row: Row, least = 0): void {
  const width = widthOf(row)
  // Only a line of text can be cut short. Other rows have missing values.
  if (width > first.cells.length || (width < least && separator !== '')) {
    throw new BadWidth(
      `${at(row.line)}: this row has ${width} cells, but ${rowWord} ${first.line} has ${first.cells.length}.`,
    )
  }
}

export const isNamedManifest = (path: string): boolean =>
  /^manifest\.(csv|tsv|xls[xm]|parquet|pq)$/i.test(basename(path))
