// A table with its header told from its rows.
import { basename } from 'node:path'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { listSome } from '#shared/format'
import { looksNumeric, readHead, type Head, type Row } from '../../../files/table'
import type { Table } from '../../roles/columns'
import { isHeader, simplify } from './header'
import { NamedColumns } from './named-columns'

export interface Sheet {
  path: string
  separator: string
  /** The header, or else the first sample. */
  first: Row
  header: string[] | null
  /** The next few rows. */
  below: Row[]
  notes: string[]
  /** Without the header, which comes again where exports were joined. */
  rows(): Generator<Row>
  at: (line: number) => string
  /** A cell as a label or a group, in which a decimal comma is a point. */
  nameIn(row: Row, column: number | undefined): string | null
}

export function sheetOf(head: Head, hints: (first: Row) => Pick<DataSource, 'label' | 'header'>): Sheet {
  const { path, table } = head
  const [first, ...rest] = head.rows
  const isFirstAgain = ({ cells }: Row): boolean =>
    cells.length === first.cells.length &&
    cells.every(
      (cell, column) =>
        cell === first.cells[column] || (!looksNumeric(cell) && simplify(cell) === simplify(first.cells[column])),
    )
  const others = rest.filter((row) => !isFirstAgain(row))
  const header = isHeader(
    first.cells,
    others.map(({ cells }) => cells),
    hints(first),
  )
    ? first.cells
    : null
  const title = `Passed over as a title: line ${listSome(table.titleLines.map(String))}.`
  return {
    ...{ path, first, header },
    below: header ? others : rest,
    separator: table.separator,
    notes: [
      ...(table.titleLines.length > 0 ? [title] : []),
      header ? `Line ${first.line} is the header.` : 'There is no header.',
    ],
    *rows() {
      for (const row of head.isWhole ? head.rows : table.rows()) if (!header || !isFirstAgain(row)) yield row
    },
    at: (line) => `${path}, line ${line}`,
    nameIn({ cells }, column) {
      if (column === undefined) return null
      const cell = cells.at(column) ?? ''
      return table.separator !== ',' && looksNumeric(cell) ? cell.replace(',', '.') : cell
    },
  }
}

export const withHeader = (head: Head): Sheet => sheetOf(head, () => ({ header: 'yes' }))

export const openWithHeader = (path: string): Sheet => withHeader(readHead(path))

export const namesOf = ({ header, first, at }: Sheet): NamedColumns =>
  new NamedColumns(header, first.cells.length, at(first.line))

export function tableOf(sheet: Sheet, rowIs: Table['rowIs']): Table {
  const { header, first, below } = sheet
  return {
    header,
    rowIs,
    width: first.cells.length,
    place: sheet.at(first.line),
    head: (header ? below : [first, ...below]).map(({ cells }) => cells),
    rows: () => sheet.rows(),
  }
}

export class BadWidth extends InputError {}

export function checkWidth({ at, first }: Sheet, { line, cells }: Row, least = 0): void {
  if (cells.length > first.cells.length || cells.length < least) {
    throw new BadWidth(
      `${at(line)}: this row has ${cells.length} cells, but line ${first.line} has ${first.cells.length}.`,
    )
  }
}

export const isNamedManifest = (path: string): boolean => /^manifest\.(csv|tsv)$/i.test(basename(path))
