// How the stored columns of a Parquet file become those of a table: a list of numbers gives one for each of its places.
import { range, sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount, quote } from '#shared/format'
import { TABLE_LIMITS } from '../limits'
import type { NoSignal, Table } from '../rows'
import { Cursor, type List } from './cursor'
import { asFaultOf } from './flaw'
import { pagesOf } from './pages'
import { openBytes, type Leaf, type ParquetFile } from './schema'

export interface Field {
  leaf: Leaf
  names: string[]
  /** Of a list of numbers that is spread over columns: its length, or those of the lists in it. Other lists are one cell of text. */
  shape?: number[]
  noSignal?: NoSignal
}

type Columns = Omit<Field, 'leaf'>

/** A column that pandas describes and does not store. */
export interface Counter {
  name: string
  start: number
  step: number
}

const SAMPLED_VALUES = 2 ** 14
const SAMPLED_LISTS = 100
const LABEL_NAME = /^(label|class|target)s?$/i
const UNNAMED_INDEX = /^__index_level_\d+__$/
const IS_INDEX: NoSignal = { why: "It is pandas's index.", mayHaveRole: true }

const shapeOf = ({ numbers, lengths }: List): number[] => (lengths.length > 0 ? lengths : [numbers.length])

export const fitsShape = (list: List, shape: readonly number[]): boolean =>
  String(shapeOf(list)) === String(shape) && !list.numbers.includes(NaN)

function firstLists({ path, leaves, groups }: ParquetFile, index: number): List[] {
  const { read, close } = openBytes(path)
  try {
    const [{ rows, chunks }] = groups
    const cursor = new Cursor(pagesOf(read, chunks[index], leaves[index]), leaves[index])
    const lists: List[] = []
    for (let values = 0; lists.length < Math.min(rows, SAMPLED_LISTS) && values < SAMPLED_VALUES;) {
      lists.push(cursor.takeList(TABLE_LIMITS.parquetColumns))
      values += lists[lists.length - 1].numbers.length
    }
    return lists
  } catch (error) {
    throw asFaultOf(`${path}, column ${quote(leaves[index].name)}`, error)
  } finally {
    close()
  }
}

function listField(file: ParquetFile, index: number): Field {
  const { leaves, groups } = file
  const leaf = leaves[index]
  const { name, isNumber, listLevels } = leaf
  if (!isNumber) return { leaf, names: [name] }
  const lists = firstLists(file, index)
  const shape = shapeOf(lists[0])
  const size = sum(shape)
  const isEven =
    size > 0 &&
    shape.every((length) => length === shape[0]) &&
    lists.every((list) => fitsShape(list, shape)) &&
    groups.every(({ rows, chunks }) => Number(chunks[index].num_values) === rows * size)
  const isLabel = LABEL_NAME.test(name)
  // Uneven lists of labels are sets. Even ones may be a target for each place, which is for data.label to say.
  if (isLabel && !(isEven && size > 1)) return { leaf, names: [name] }
  if (isEven && listLevels.length <= 2) {
    const stems = listLevels.length > 1 ? shape.map((_, channel) => `${name}${channel}`) : [name]
    const names = stems.flatMap((stem) => range(shape[0]).map((point) => `${stem}_${point}`))
    return { leaf, shape, names, noSignal: isLabel ? { why: 'Its name is that of a label.' } : undefined }
  }
  const usualLength = Number(groups[0].chunks[index].num_values) / groups[0].rows
  const others = leaves.filter((other) => other.isNumber && other.listLevels.length === 0)
  const why = isEven ? 'Its lists have more than two levels.' : 'Its lists differ in length, or have nulls.'
  return { leaf, names: [name], noSignal: { why, isRefused: usualLength > others.length } }
}

function indexColumnsOf({ pandas = '{}' }: ParquetFile): unknown[] {
  try {
    const { index_columns: columns } = JSON.parse(pandas) as { index_columns?: unknown }
    return Array.isArray(columns) ? columns : []
  } catch {
    // The columns are whole without their description.
    return []
  }
}

export function countersOf(file: ParquetFile): Counter[] {
  return indexColumnsOf(file).flatMap((index) => {
    const { name, start, step } = Object(index) as Partial<Record<keyof Counter, unknown>>
    const isCounter = typeof name === 'string' && typeof start === 'number' && typeof step === 'number'
    return isCounter && !file.leaves.some((leaf) => leaf.name === name) ? { name, start, step } : []
  })
}

function indexField(leaf: Leaf, { leaves }: ParquetFile): Field {
  const { type, logical_type: logical } = leaf.element
  const usual = type === 'INT96' || logical?.type === 'TIMESTAMP' ? 'time' : 'index'
  const isRenamed = UNNAMED_INDEX.test(leaf.name) && !leaves.some(({ name }) => name.toLowerCase() === usual)
  return { leaf, names: [isRenamed ? usual : leaf.name], noSignal: IS_INDEX }
}

export function fieldsOf(file: ParquetFile): Field[] {
  const indices = indexColumnsOf(file)
  let width = 0
  return file.leaves.map((leaf, index) => {
    const isIndex = indices.includes(leaf.name) || UNNAMED_INDEX.test(leaf.name)
    const flat = isIndex ? indexField(leaf, file) : { leaf, names: [leaf.name.trim()] }
    const field = leaf.listLevels.length > 0 ? listField(file, index) : flat
    width += field.names.length
    if (width > TABLE_LIMITS.parquetColumns) {
      throw new InputError(`${file.path}: a row may have up to ${formatCount(TABLE_LIMITS.parquetColumns)} values.`)
    }
    return field
  })
}

export const counterField = ({ name }: Counter): Columns => ({
  names: [name],
  noSignal: IS_INDEX,
})

export const keyField = (name: string): Columns => ({
  names: [name],
  noSignal: { why: 'It is the name of a folder.', mayHaveRole: true },
})

/** Lists are the signal. Where they are most of a row, the single numbers beside them describe it. */
export function signalsAmong(fields: readonly Columns[]): Pick<Table, 'signals' | 'noSignals'> {
  const byColumn = fields.flatMap((field) => field.names.map(() => field))
  const signals = byColumn.flatMap(({ shape, noSignal }, column) => (shape && shape[0] > 1 && !noSignal ? column : []))
  const areMost = signals.length > byColumn.length / 2
  const noSignals = new Map<number, NoSignal>()
  for (const [column, { shape, noSignal }] of byColumn.entries()) {
    if (noSignal) noSignals.set(column, noSignal)
    else if (areMost && !shape) noSignals.set(column, { why: 'The lists are the signal.', mayHaveRole: true })
  }
  return { signals, noSignals }
}
