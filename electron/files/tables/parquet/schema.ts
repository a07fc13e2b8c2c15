// What the footer of a Parquet file says: its columns, and where each row group has them.
import { closeSync } from 'node:fs'
import { parquetMetadata, parquetSchema } from 'hyparquet/src/metadata.js'
import type { ColumnMetaData, SchemaElement, SchemaTree } from 'hyparquet'
import { sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatBytes, formatCount } from '#shared/format'
import { openFile, readAt } from '../../disk'
import { TABLE_LIMITS } from '../limits'
import { asFaultOf, Flaw } from './flaw'
import { valueTypeOf, type ValueType } from './values'

export type ReadBytes = (position: number, length: number) => Uint8Array

/** A column as it is stored. Each field of a struct is one. */
export interface Leaf extends ValueType {
  name: string
  element: SchemaElement
  /** The definition level of a value that is not null. */
  definedLevel: number
  /** For each list that it is in, from the outermost: the definition level from which that has an item. */
  listLevels: number[]
}

export interface RowGroup {
  rows: number
  /** By leaf. */
  chunks: ColumnMetaData[]
}

export interface ParquetFile {
  path: string
  leaves: Leaf[]
  /** Without the empty ones. */
  groups: RowGroup[]
  /** The JSON in which pandas describes its table. */
  pandas?: string
}

const TAIL_BYTES = 8
const DEEPEST = 64

export function openBytes(path: string): { read: ReadBytes; size: number; close: () => void } {
  const { descriptor, size } = openFile(path)
  function read(position: number, length: number): Uint8Array {
    if (!(position >= 0 && length >= 0 && position + length <= size)) throw new Flaw('it is cut short')
    const bytes = Buffer.allocUnsafeSlow(length)
    if (readAt(descriptor, bytes, position) < length) throw new Flaw('it is cut short')
    return bytes
  }
  return { read, size, close: () => closeSync(descriptor) }
}

function leavesOf(
  { element, children }: SchemaTree,
  above: Omit<Leaf, 'element' | keyof ValueType>,
  isItem = false,
): Leaf[] {
  const isRepeated = element.repetition_type === 'REPEATED'
  const definedLevel = above.definedLevel + Number(element.repetition_type !== 'REQUIRED')
  if (definedLevel > DEEPEST) throw new Flaw(`its columns nest more than ${DEEPEST} levels`)
  // The two inner levels of a list are named list and element, which says nothing.
  const isWrapper = above.name !== '' && (isItem || isRepeated)
  const name = isWrapper ? above.name : [above.name, element.name].filter(Boolean).join('.')
  const own = { name, definedLevel, listLevels: isRepeated ? [...above.listLevels, definedLevel] : above.listLevels }
  if (children.length === 0) return element.type ? [{ ...own, element, ...valueTypeOf(element) }] : []
  return children.flatMap((child) => leavesOf(child, own, isRepeated && children.length === 1))
}

function readFooter(path: string, read: ReadBytes, size: number): Uint8Array {
  if (size === 0) throw new InputError(`${path}: the file is empty.`)
  const tail = Buffer.from(read(Math.max(0, size - TAIL_BYTES), Math.min(size, TAIL_BYTES)))
  const mark = tail.toString('latin1', 4)
  if (mark === 'PARE') throw new InputError(`${path}: this Parquet file is encrypted. Write it again without a key.`)
  if (mark !== 'PAR1') {
    const isBegun = Buffer.from(read(0, Math.min(size, 4))).toString('latin1') === 'PAR1'
    throw new InputError(
      `${path}: ${isBegun ? 'this Parquet file has no footer, so it is cut short or was never closed' : 'this is not a Parquet file'}.`,
    )
  }
  const length = tail.readUInt32LE(0) + TAIL_BYTES
  if (length <= size && length > TABLE_LIMITS.footerBytes) {
    throw new InputError(
      `${path}: the footer of a Parquet file may be up to ${formatBytes(TABLE_LIMITS.footerBytes)}. Write it with larger row groups.`,
    )
  }
  return read(size - length, length)
}

export function openParquetFile(path: string): ParquetFile {
  const { read, size, close } = openBytes(path)
  try {
    const metadata = parquetMetadata(readFooter(path, read, size), { geoparquet: false })
    const top = { name: '', definedLevel: 0, listLevels: [] }
    const leaves = parquetSchema(metadata).children.flatMap((column) => leavesOf(column, top))
    const groups = metadata.row_groups.map(({ num_rows, columns }): RowGroup => {
      if (columns.some((column) => column.crypto_metadata)) throw new Flaw('some of its columns are encrypted')
      if (columns.some((column) => column.file_path)) throw new Flaw('it only describes other files')
      const chunks = columns.flatMap((column) => column.meta_data ?? [])
      if (chunks.length !== leaves.length || !(num_rows >= 0)) throw new Flaw('a row group does not match the columns')
      return { rows: Number(num_rows), chunks }
    })
    if (sum(groups.map(({ rows }) => rows)) > TABLE_LIMITS.parquetRows) {
      throw new Flaw(`it may have up to ${formatCount(TABLE_LIMITS.parquetRows)} rows`)
    }
    const pandas = metadata.key_value_metadata?.find(({ key }) => key === 'pandas')?.value
    return { path, leaves, groups: groups.filter(({ rows }) => rows > 0), pandas }
  } catch (error) {
    throw asFaultOf(path, error)
  } finally {
    close()
  }
}
