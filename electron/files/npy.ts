// NumPy's .npy format. The header is a Python literal; it is matched as text, never evaluated.
import { closeSync } from 'node:fs'
import { keysOf, product } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { openFile, readAt, writeWhole } from './disk'
import { elementType, type ElementType } from './npy-types'
import { looksPickled, PICKLE_REFUSAL } from './text'

const MAGIC = '\x93NUMPY'
/** Our own headers have one size, so that a file can be written before its length is known. */
export const OWN_HEADER_BYTES = 128

export interface NpyFile {
  path: string
  descriptor: number
  description: string
  type: ElementType
  shape: number[]
  isFortran: boolean
  /** Where the values start. */
  offset: number
}

export type NpyHeader = Omit<NpyFile, 'descriptor'>

/** Fills `target`, as far as the file goes. */
type Read = (target: Uint8Array, position: number) => void

function readHeaderText(path: string, read: Read): { text: string; offset: number } {
  const head = Buffer.alloc(12)
  read(head, 0)
  if (looksPickled(head)) throw new InputError(`${path}: ${PICKLE_REFUSAL}. Save the array with numpy.save.`)
  if (head.toString('latin1', 0, 6) !== MAGIC) {
    throw new InputError(`${path}: this is not a .npy file. Save the array with numpy.save.`)
  }
  if (head[6] < 1 || head[6] > 3) throw new InputError(`${path}: version ${head[6]} of the .npy format is unknown.`)
  const [start, length] = head[6] === 1 ? [10, head.readUInt16LE(8)] : [12, head.readUInt32LE(8)]
  if (length > LIMITS.npyHeaderBytes) {
    throw new InputError(`${path}: the header claims ${formatCount(length)} bytes; the file is damaged.`)
  }
  const text = Buffer.alloc(length)
  read(text, start)
  return { text: text.toString('latin1'), offset: start + length }
}

export function readNpyHeader(path: string, read: Read, size: number): NpyHeader {
  const { text, offset } = readHeaderText(path, read)
  if (/['"]descr['"]\s*:\s*\[/.test(text)) {
    throw new InputError(`${path}: this is a structured array. Save one plain array of numbers.`)
  }
  const description = /['"]descr['"]\s*:\s*['"]([^'"]*)['"]/.exec(text)?.[1]
  const order = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(text)?.[1]
  const sizes = /['"]shape['"]\s*:\s*\(([\d\sL,]{0,500})\)/.exec(text)?.[1]
  if (description === undefined || order === undefined || sizes === undefined) {
    throw new InputError(`${path}: the header is damaged.`)
  }
  if (/^\W?O/.test(description)) {
    throw new InputError(
      `${path}: the array holds objects, so ${PICKLE_REFUSAL}. Convert it first, with astype(float) or astype(str).`,
    )
  }
  const type = elementType(description)
  if (!type) throw new InputError(`${path}: values of type ${quote(description)} are neither real numbers nor text.`)

  const shape = (sizes.match(/\d+/g) ?? []).map(Number)
  const needed = offset + product(shape) * type.bytes
  if (!(needed <= size)) {
    throw new InputError(
      `${path}: the file is cut short. Its shape [${shape.join(', ')}] needs ${formatCount(needed)} bytes, and it has ${formatCount(size)}.`,
    )
  }
  return { path, description, type, shape, isFortran: order === 'True', offset }
}

/** The caller closes `descriptor`. `shownAs` stands for the path in messages. */
export function openNpy(path: string, shownAs = path): NpyFile {
  const { descriptor, size } = openFile(path)
  try {
    return { ...readNpyHeader(shownAs, (target, position) => readAt(descriptor, target, position), size), descriptor }
  } catch (error) {
    closeSync(descriptor)
    throw error
  }
}

export function withNpy<Value>(path: string, use: (file: NpyFile) => Value): Value {
  const file = openNpy(path)
  try {
    return use(file)
  } finally {
    closeSync(file.descriptor)
  }
}

/** Fills `target` from the element at `start`, in the file's own order and type. */
export function readElements(
  { path, descriptor, offset, type }: NpyFile,
  target: ArrayBufferView,
  start: number,
): void {
  if (readAt(descriptor, target, offset + start * type.bytes) < target.byteLength) {
    throw new InputError(`${path}: the file became shorter while it was read.`)
  }
}

export const OWN_TYPES = {
  '<f4': Float32Array,
  '<f8': Float64Array,
  '<i4': Int32Array,
  '|u1': Uint8Array,
  '<i2': Int16Array,
  '<u2': Uint16Array,
}
export type OwnType = keyof typeof OWN_TYPES
type OwnArray<Type extends OwnType> = InstanceType<(typeof OWN_TYPES)[Type]>

export function npyHeader(type: OwnType, shape: readonly number[]): Buffer {
  const text = `{'descr': '${type}', 'fortran_order': False, 'shape': (${shape.join(', ')},), }`
  const header = Buffer.from(`${MAGIC}\x01\x00  ${text.padEnd(OWN_HEADER_BYTES - 11)}\n`, 'latin1')
  header.writeUInt16LE(OWN_HEADER_BYTES - 10, 8)
  return header
}

export const ownTypeOf = (values: ArrayBufferView): OwnType =>
  keysOf(OWN_TYPES).filter((type) => values instanceof OWN_TYPES[type])[0]

export function writeNpy(
  path: string,
  values: Float32Array | Float64Array | Int32Array | Uint8Array,
  shape = [values.length],
): void {
  writeWhole(path, [npyHeader(ownTypeOf(values), shape), values])
}

/** Reads back, flat, a file that `writeNpy` wrote. */
export function readNpy<Type extends OwnType>(path: string, type: Type): OwnArray<Type> {
  return withNpy(path, (file) => {
    if (file.description !== type) {
      throw new Error(`${path}: expected values of type ${type}, found ${file.description}.`)
    }
    const values = new OWN_TYPES[type](product(file.shape))
    readElements(file, values, 0)
    return values as OwnArray<Type>
  })
}
