// An HDF5 file as a tree: groups are structs, and datasets are arrays.
import type { Dataset, Entity, Group, Metadata } from 'h5wasm/node'
import { product } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { bytesOf } from '../../../../files/disk'
import { asking, checkDataset, datasetReader, type Hdf5Context } from './hdf5-numbers'
import { ARRAY_LIMITS } from './limits'
import { named, structOf, unreadable, type Named, type Node, type Numbers, type Struct } from './node'
import { checkWholeSize, numberType, textsIn } from './values'

export const TYPES = { integer: 0, float: 1, string: 3, compound: 6, reference: 7, enum: 8, ragged: 9 }
const UTF8 = 1
const OTHER_TYPE = 'Save it as plain numbers or text.'

export function storedType({ type, size, signed, littleEndian }: Metadata): ReturnType<typeof numberType> {
  // h5wasm puts every type but an enum in our byte order.
  if (type === TYPES.float) return size <= 8 ? numberType(`f${size}`, true) : undefined
  const isWhole = type === TYPES.integer || type === TYPES.enum
  return isWhole ? numberType(`${signed ? 'i' : 'u'}${size}`, type === TYPES.integer || littleEndian) : undefined
}

export function datasetNumbers(context: Hdf5Context, dataset: Dataset, at: Named): Numbers | undefined {
  const stored = storedType(dataset.metadata)
  const shape = dataset.shape ?? [0]
  const read = datasetReader(context, dataset, at.place)
  return stored && { ...at, ...stored, kind: 'numbers', shape, isFortran: false, read }
}

/** As h5wasm decodes it: an item for each element. */
export function itemsIn(context: Hdf5Context, dataset: Dataset, { place }: Named): unknown[] {
  const shape = dataset.shape ?? [0]
  checkDataset(context, dataset, place)
  checkWholeSize({ place, shape }, product(shape) * Math.max(32, dataset.metadata.size))
  if (product(shape) === 0) return []
  // NumPy's bytes are marked as ASCII, and hold UTF-8.
  for (const metadata of [dataset.metadata, ...(dataset.metadata.compound_type?.members ?? [])]) metadata.cset = UTF8
  const value = asking(context, place, () => dataset.value)
  return shape.length === 0 ? [value] : (value as unknown[])
}

/** From what h5wasm has decoded: a number, a string or a list of either. */
function decoded(value: unknown, at: Named, shape?: number[]): Node {
  const items = Array.from(typeof value === 'object' && value !== null ? (value as ArrayLike<unknown>) : [value])
  const shaped = { ...at, shape: shape ?? [items.length], isFortran: false }
  const isAll = (...types: string[]): boolean => items.every((item) => types.includes(typeof item))
  if (items.length !== product(shaped.shape)) return unreadable(at, 'an array of a nested type', OTHER_TYPE)
  if (items.length > 0 && isAll('string')) return { ...shaped, kind: 'texts', read: () => items as string[] }
  const stored = numberType(isAll('bigint') ? 'i8' : 'f8', true)
  if (!stored || !isAll('number', 'bigint')) return unreadable(at, 'an array of a nested type', OTHER_TYPE)
  const bytes = bytesOf(isAll('bigint') ? BigInt64Array.from(items as bigint[]) : Float64Array.from(items, Number))
  const read: Numbers['read'] = (target, start) => target.set(bytes.subarray(8 * start, 8 * start + target.length))
  return { ...shaped, ...stored, kind: 'numbers', read }
}

/** An enum's values stand for names. h5py keeps booleans as an enum too, and those stay 0 and 1. */
function withNames(node: Node, { enum_type }: Metadata): Node {
  const members = Object.entries(enum_type?.members ?? {})
  if (members.length === 0 || members.every(([name]) => name === 'TRUE' || name === 'FALSE')) return node
  const names = new Map(members.map(([name, value]) => [String(value), name]))
  const { name, place, shape } = node
  const read = (): string[] => textsIn(node).map((code) => names.get(code) ?? code)
  return { name, place, shape, isFortran: false, kind: 'texts', read }
}

/** A table, whose columns become the fields. */
function compoundNode(context: Hdf5Context, dataset: Dataset, at: Named, shape: number[]): Node {
  const members = dataset.metadata.compound_type?.members ?? []
  if (/^(r,i|real,imag)$/.test(members.map(({ name }) => name).join())) {
    return unreadable(at, 'an array of complex numbers', 'Save its size, or its two parts as channels.', shape)
  }
  let rows: unknown[][] | undefined
  const columns = members.map((member, column): [string, () => Node] => {
    function open(): Node {
      rows ??= itemsIn(context, dataset, at) as unknown[][]
      const cells = rows.map((row) => row[column])
      return withNames(decoded(cells, named(context.path, `${at.name}/${member.name}`), shape), member)
    }
    return [member.name, open]
  })
  return structOf(at, new Map(columns))
}

export function datasetNode(context: Hdf5Context, dataset: Dataset, at: Named): Node {
  const metadata = asking(context, at.place, () => dataset.metadata)
  const shape = metadata.shape ?? [0]
  const numbers = datasetNumbers(context, dataset, at)
  if (numbers) return withNames(numbers, metadata)
  const shaped = { ...at, shape, isFortran: false }
  if (metadata.type === TYPES.compound) return compoundNode(context, dataset, at, shape)
  if (metadata.type === TYPES.string) {
    return { ...shaped, kind: 'texts', read: () => itemsIn(context, dataset, at).map(String) }
  }
  if (metadata.type !== TYPES.ragged || shape.length !== 1) {
    return unreadable(at, 'an array of neither numbers nor text', OTHER_TYPE, shape)
  }
  function cellAt(index: number): Node {
    checkDataset(context, dataset, at.place)
    const [row] = asking(context, at.place, () => dataset.slice([[index, index + 1]]) as unknown[])
    return decoded(row, named(context.path, `${at.name}[${index}]`))
  }
  return { ...shaped, kind: 'cells', at: cellAt }
}

function attributesOf(context: Hdf5Context, owner: Dataset | Group, at: Named): Struct {
  const attributes = asking(context, at.place, () => owner.attrs)
  function open(name: string): Node {
    const own = named(context.path, `${at.name}@${name}`)
    return asking(context, own.place, () => {
      const attribute = attributes[name]
      const { metadata, shape } = attribute
      const isPlain = metadata.type === TYPES.string || (storedType(metadata) && metadata.size !== 2)
      if (!shape || !(isPlain || metadata.type === TYPES.integer)) return unreadable(own, 'no plain value', OTHER_TYPE)
      return withNames(decoded(attribute.value, own, shape), metadata)
    })
  }
  return structOf(at, new Map(Object.keys(attributes).map((name) => [name, () => open(name)])))
}

export function namesIn(context: Hdf5Context, group: Group, { place }: Named): string[] {
  const names = asking(context, place, () => group.keys())
  if (names.length <= ARRAY_LIMITS.names) return names
  throw new InputError(`${place}: a group may have up to ${formatCount(ARRAY_LIMITS.names)} members.`)
}

export const linkOut = (at: Named): Node =>
  unreadable(at, 'a link to another file, or to nothing', 'Save its values in the file itself.')

export function memberOf(context: Hdf5Context, group: Group, name: string, { place }: Named): Entity | null {
  try {
    return asking(context, place, () => group.get(name))
  } catch (error) {
    // A link that leads out of the file must not hide the arrays beside it.
    if (error instanceof InputError && asking(context, place, () => group.get_link(name))) return null
    throw error
  }
}

export function groupNode(context: Hdf5Context, group: Group, at: Named): Struct {
  const { h5 } = context.library
  function open(field: string): Node {
    const own = named(context.path, at.name ? `${at.name}/${field}` : field)
    const member = memberOf(context, group, field, own)
    if (member instanceof h5.Datatype) return unreadable(own, 'a type', 'Choose an array.')
    if (member instanceof h5.Dataset) {
      return { ...datasetNode(context, member, own), attributes: () => attributesOf(context, member, own) }
    }
    if (!(member instanceof h5.Group)) return linkOut(own)
    if (!attributesOf(context, member, own).fields.includes('pandas_type')) return groupNode(context, member, own)
    return unreadable(own, 'a table of pandas', 'In Python, save it with to_parquet or to_csv.')
  }
  const members = new Map(namesIn(context, group, at).map((field) => [field, () => open(field)]))
  return { ...structOf(at, members), attributes: () => attributesOf(context, group, at) }
}
