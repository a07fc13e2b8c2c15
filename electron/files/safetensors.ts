// The safetensors format: the header's length, a JSON header, then the tensors' bytes.
import { closeSync } from 'node:fs'
import { z } from 'zod'
import { product } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatBytes, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { bytesOf, openFile, readAt } from './disk'
import { elementType, type ElementType } from './npy-types'
import { looksPickled, PICKLE_REFUSAL } from './text'

export interface NamedTensor {
  name: string
  shape: readonly number[]
  values: Float32Array
}

export interface StoredTensor {
  shape: number[]
  type: string
  /** Absent for types that are not floating-point. Converts to float32. */
  read?: () => Float32Array
}

export interface SafetensorsFile {
  metadata: Record<string, string>
  tensors: Map<string, StoredTensor>
}

const METADATA = '__metadata__'
const size = z.int().nonnegative()
const entrySchema = z.object({ dtype: z.string(), shape: z.array(size).max(16), data_offsets: z.tuple([size, size]) })

const scratch = new DataView(new ArrayBuffer(4))
/** bfloat16 is the upper half of a float32. */
function bfloat16(view: DataView, offset: number): number {
  scratch.setUint16(0, view.getUint16(offset, true))
  return scratch.getFloat32(0)
}

const FLOATS = new Map<string, Pick<ElementType, 'bytes' | 'number'> | undefined>([
  ['F16', elementType('<f2')],
  ['BF16', { bytes: 2, number: bfloat16 }],
  ['F32', elementType('<f4')],
  ['F64', elementType('<f8')],
])

/** The file's parts, in order. Equal tensors give equal bytes, so a hash of the file identifies the weights. */
export function encodeSafetensors(tensors: readonly NamedTensor[], metadata?: Record<string, string>): Uint8Array[] {
  const sorted = tensors.toSorted((a, b) => (a.name < b.name ? -1 : 1))
  let end = 0
  const entries = sorted.map(
    ({ name, shape, values }) =>
      [name, { dtype: 'F32', shape, data_offsets: [end, (end += values.byteLength)] }] as const,
  )
  const json = Buffer.from(JSON.stringify({ [METADATA]: metadata, ...Object.fromEntries(entries) }))
  const header = Buffer.alloc(8 + 8 * Math.ceil(json.length / 8), ' ')
  header.writeBigUInt64LE(BigInt(header.length - 8))
  json.copy(header, 8)
  return [header, ...sorted.map(({ values }) => bytesOf(values))]
}

function readHeader(
  path: string,
  descriptor: number,
  fileBytes: number,
): { header: Record<string, unknown>; start: number } {
  const head = Buffer.alloc(9)
  readAt(descriptor, head, 0)
  const length = Number(head.readBigUInt64LE())
  if (head[8] !== '{'.charCodeAt(0) || 8 + length > fileBytes) {
    const isPickle = looksPickled(head) || head.toString('latin1', 0, 4) === 'PK\x03\x04'
    throw new InputError(
      `${path}: ${isPickle ? `${PICKLE_REFUSAL}. Save the weights as safetensors` : 'this is not a safetensors file, or it is cut short'}.`,
    )
  }
  if (length > LIMITS.safetensorsHeaderBytes) {
    throw new InputError(`${path}: the header may be up to ${formatBytes(LIMITS.safetensorsHeaderBytes)}.`)
  }
  const text = Buffer.alloc(length)
  readAt(descriptor, text, 8)
  try {
    return { header: JSON.parse(text.toString()) as Record<string, unknown>, start: 8 + length }
  } catch (cause) {
    throw new InputError(`${path}: the header is damaged.`, { cause })
  }
}

/** Tensors can be read only during `use`, and only those that are asked for are. */
export function withSafetensors<Value>(path: string, use: (file: SafetensorsFile) => Value): Value {
  const { descriptor, size: fileBytes } = openFile(path)
  try {
    const {
      header: { [METADATA]: metadata, ...entries },
      start,
    } = readHeader(path, descriptor, fileBytes)
    const tensors = Object.entries(entries).map(([name, entry]): [string, StoredTensor] => {
      const damaged = new InputError(`${path}: the entry for ${quote(name)} is damaged, or the file is cut short.`)
      const { data } = entrySchema.safeParse(entry)
      if (!data) throw damaged
      const {
        dtype: type,
        shape,
        data_offsets: [from, to],
      } = data
      const { bytes, number } = FLOATS.get(type) ?? {}
      if (!bytes || !number) return [name, { shape, type }]
      if (start + to > fileBytes || to - from !== product(shape) * bytes) throw damaged
      const read = (): Float32Array => {
        const view = new DataView(new ArrayBuffer(to - from))
        readAt(descriptor, view, start + from)
        return type === 'F32'
          ? new Float32Array(view.buffer)
          : new Float32Array(product(shape)).map((_, index) => number(view, index * bytes))
      }
      return [name, { shape, type, read }]
    })
    return use({ metadata: z.record(z.string(), z.string()).catch({}).parse(metadata), tensors: new Map(tensors) })
  } finally {
    closeSync(descriptor)
  }
}

/** All the floating-point tensors of a file that we wrote. */
export const readSafetensors = (
  path: string,
): { metadata: Record<string, string>; arrays: Record<string, Float32Array> } =>
  withSafetensors(path, ({ metadata, tensors }) => ({
    metadata,
    arrays: Object.fromEntries([...tensors].flatMap(([name, { read }]) => (read ? [[name, read()] as const] : []))),
  }))
