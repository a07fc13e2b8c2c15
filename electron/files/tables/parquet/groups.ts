// The rows of one Parquet file, from a page of each column at a time.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { InputError } from '#shared/errors'
import { formatBytes, quote } from '#shared/format'
import { TABLE_LIMITS } from '../limits'
import { Cursor, type List } from './cursor'
import { fitsShape, type Field } from './fields'
import { asFaultOf, Flaw } from './flaw'
import { firstValues, Spill } from './holding'
import { pagesOf } from './pages'
import { openBytes, type ParquetFile, type ReadBytes, type RowGroup } from './schema'

export interface Cells {
  numbers: number[]
  texts: (string | undefined)[]
}

export interface Reading {
  fields: readonly Field[]
  /** Of a row, with the cells that the caller adds. */
  width: number
  /** No more rows than this will be taken. */
  most?: number
  /** Leaves the columns of numbers empty. */
  skipsNumbers?: boolean
  scratch?: string
}

/** What the pages of a row group may take before its columns of numbers go through a scratch file. */
const UNSPILLED_BYTES = 2 ** 23
/** A page and a dictionary, as the usual writers make them. */
const USUAL_COLUMN_BYTES = 2 ** 21
const SHORTEST_PIECE = 64
const LISTED_ITEMS = 1000

const isFlat = ({ leaf }: Field): boolean => leaf.listLevels.length === 0

/** As Python prints it, which is how a set of labels may be written in any table. */
function listText({ numbers, texts }: List): string {
  const items = numbers.slice(0, LISTED_ITEMS).map((number, index) => {
    const text = texts[index]
    if (text !== undefined) return `'${text}'`
    return Number.isNaN(number) ? 'None' : String(number)
  })
  return `[${items.join(', ')}]`
}

function spillFor({ rows, chunks }: RowGroup, { most, scratch }: Reading): Spill | undefined {
  const held = chunks.length * Math.min(8 * rows, USUAL_COLUMN_BYTES)
  if (most !== undefined || held <= UNSPILLED_BYTES) return undefined
  if (scratch === undefined) {
    if (held <= TABLE_LIMITS.heldBytes) return undefined
    throw new Flaw(`the pages of a row group may take up to ${formatBytes(TABLE_LIMITS.heldBytes)}`)
  }
  return new Spill(
    join(scratch, randomUUID()),
    Math.max(SHORTEST_PIECE, Math.floor(UNSPILLED_BYTES / 8 / chunks.length)),
  )
}

function* rowsOfGroup(
  path: string,
  read: ReadBytes,
  group: RowGroup,
  reading: Reading,
  above: number,
): Generator<Cells> {
  const { fields, width, most, skipsNumbers } = reading
  let index = 0
  let spill: Spill | undefined
  function cursorOf(field: Field, place: number): Cursor | undefined {
    index = place
    const { leaf } = field
    if (skipsNumbers && leaf.isNumber) return undefined
    const pages = pagesOf(read, group.chunks[place], leaf)
    if (!isFlat(field)) return new Cursor(pages, leaf)
    if (most !== undefined) return new Cursor(firstValues(pages, most), leaf)
    return new Cursor(spill && leaf.isNumber ? spill.add(pages) : pages, leaf)
  }
  function takeList(
    cursor: Cursor,
    { leaf, shape }: Field,
    { numbers, texts }: Cells,
    column: number,
    row: number,
  ): void {
    const list = cursor.takeList(TABLE_LIMITS.parquetColumns)
    if (list.numbers.length > TABLE_LIMITS.parquetColumns) throw new Flaw('a list is too long')
    if (!shape) texts[column] = listText(list)
    else if (fitsShape(list, shape)) list.numbers.forEach((number, item) => (numbers[column + item] = number))
    else {
      throw new InputError(
        `${path}, row ${above + row + 1}, column ${quote(leaf.name)}: this list has a missing value, or another length than the first. Lists are only read as a signal if they are whole and of one length.`,
      )
    }
  }
  try {
    spill = spillFor(group, reading)
    const cursors = fields.map(cursorOf)
    const flat = fields.map(isFlat)
    const widths = fields.map(({ names }) => names.length)
    const empty = Array.from({ length: width }, () => NaN)
    for (let row = 0; row < group.rows; row++) {
      const cells: Cells = { numbers: empty.slice(), texts: [] }
      let column = 0
      for (index = 0; index < cursors.length; column += widths[index++]) {
        const cursor = cursors[index]
        if (flat[index]) cursor?.takeValue(cells.numbers, cells.texts, column)
        else if (cursor) takeList(cursor, fields[index], cells, column, row)
      }
      yield cells
    }
  } catch (error) {
    throw asFaultOf(`${path}, column ${quote(fields.at(index)?.leaf.name ?? '')}`, error)
  } finally {
    spill?.close()
  }
}

export function* rowsOfFile({ path, groups }: ParquetFile, reading: Reading): Generator<Cells> {
  const { read, close } = openBytes(path)
  try {
    let above = 0
    for (const group of groups) {
      yield* rowsOfGroup(path, read, group, reading, above)
      above += group.rows
    }
  } finally {
    close()
  }
}
