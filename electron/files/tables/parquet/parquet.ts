// A Parquet file, or a folder of its parts, as a table.
import { basename } from 'node:path'
import { shortestFloat32 } from '#shared/csv'
import { InputError } from '#shared/errors'
import { formatCount, plural, quote } from '#shared/format'
import { statOf } from '../../disk'
import { TypedRow, type Spell, type Table, type TableOptions } from '../rows'
import { counterField, countersOf, fieldsOf, keyField, signalsAmong, type Field } from './fields'
import { rowsOfFile } from './groups'
import { partsIn, type Part } from './parts'
import { openParquetFile, type ParquetFile } from './schema'

/** A look at a table with more columns than this leaves out its numbers, which would take a page of each. */
const WIDE = 64

const describe = ({ leaves }: ParquetFile, { keys }: Part): string =>
  JSON.stringify([leaves.map(({ name, listLevels }) => [name, listLevels.length]), keys.map(([name]) => name)])

function firstWithRows(path: string, parts: readonly Part[]): [ParquetFile, Part] {
  for (const part of parts) {
    const file = openParquetFile(part.path)
    if (file.groups.length > 0 && file.leaves.length > 0) return [file, part]
  }
  throw new InputError(`${path}: the table has no rows.`)
}

function listNote({ leaf, shape, names }: Field): string[] {
  return shape ? [`The lists in ${quote(leaf.name)} are read as ${formatCount(names.length)} columns.`] : []
}

export function openParquet(path: string, { scratch, isLook }: TableOptions = {}): Table {
  const isFolder = statOf(path).isDirectory()
  const parts = isFolder ? partsIn(path) : [{ path, keys: [] }]
  if (!parts) throw new InputError(`${path}: expected a Parquet file, or a folder with only its parts.`)
  const [first, firstPart] = firstWithRows(path, parts)
  const fields = fieldsOf(first)
  const counters = isFolder ? [] : countersOf(first)
  const keys = firstPart.keys.flatMap(([name], key) => (first.leaves.some((leaf) => leaf.name === name) ? [] : key))
  const all = [...fields, ...counters.map(counterField), ...keys.map((key) => keyField(firstPart.keys[key][0]))]
  const names = all.flatMap((field) => field.names)
  const firstKey = names.length - keys.length
  const isSingle = fields.flatMap(({ leaf, names }) => names.map(() => leaf.element.type === 'FLOAT'))
  const spell: Spell = (value, column) => String(isSingle[column] ? shortestFloat32(value) : value)

  /** Of each part that has been read: the number of its first row in the whole. */
  const starts: number[] = []
  function* rows(most?: number): Generator<TypedRow> {
    const noNumbers = names.map(() => NaN)
    yield new TypedRow(0, noNumbers, names, spell)
    const skipsNumbers = isLook && most !== undefined && fields.length > WIDE
    let line = 0
    for (const [index, part] of parts?.entries() ?? []) {
      const file = part === firstPart ? first : openParquetFile(part.path)
      starts[index] = line + 1
      if (file.groups.length === 0) continue
      if (describe(file, part) !== describe(first, firstPart)) {
        throw new InputError(`${part.path}: its columns are not those of ${basename(firstPart.path)}.`)
      }
      const own = fields.map((field, leaf) => ({ ...field, leaf: file.leaves[leaf] }))
      for (const { numbers, texts } of rowsOfFile(file, {
        fields: own,
        width: names.length,
        most,
        skipsNumbers,
        scratch,
      })) {
        counters.forEach(({ start, step }, counter) => (numbers[isSingle.length + counter] = start + line * step))
        keys.forEach((key, place) => (texts[firstKey + place] = part.keys[key][1]))
        yield new TypedRow(++line, numbers, texts, spell)
      }
    }
  }
  function at(line: number): string {
    const part = starts.findLastIndex((start) => start <= line)
    return part < 0 ? path : `${parts?.[part].path}, row ${line - starts[part] + 1}`
  }
  const notes = [...(isFolder ? [`One table in ${plural(parts.length, 'part')}.`] : []), ...fields.flatMap(listNote)]
  return { separator: '', rowWord: 'row', hasHeader: true, ...signalsAmong(all), notes, at, rows }
}
