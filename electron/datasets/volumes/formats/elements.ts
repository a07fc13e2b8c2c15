// Turns the numbers that files store into voxels. Foldwise runs on little-endian machines only.
import type { Voxels } from './format'

function fromHalf(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1
  const exponent = (bits >> 10) & 31
  const fraction = (bits & 1023) / 1024
  if (exponent === 31) return fraction ? NaN : sign * Infinity
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15))
}

let halves: Float32Array | undefined
function fromHalves(buffer: ArrayBufferLike): Float32Array {
  halves ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => fromHalf(bits))
  const stored = new Uint16Array(buffer)
  const values = new Float32Array(stored.length)
  for (let i = 0; i < values.length; i++) values[i] = halves[stored[i]]
  return values
}

/** By halves, which is much faster than by BigInt. */
function fromWide(words: Int32Array | Uint32Array): Float64Array {
  const values = new Float64Array(words.buffer)
  for (let i = 0; i < values.length; i++) values[i] = words[2 * i + 1] * 2 ** 32 + (words[2 * i] >>> 0)
  return values
}

type Numbers = Voxels | Int8Array | Int32Array | Uint32Array | Float64Array
const VIEWS: Record<string, ((buffer: ArrayBufferLike) => Numbers) | undefined> = {
  uint1: (buffer) => new Uint8Array(buffer),
  uint2: (buffer) => new Uint16Array(buffer),
  uint4: (buffer) => new Uint32Array(buffer),
  uint8: (buffer) => fromWide(new Uint32Array(buffer)),
  int1: (buffer) => new Int8Array(buffer),
  int2: (buffer) => new Int16Array(buffer),
  int4: (buffer) => new Int32Array(buffer),
  int8: (buffer) => fromWide(new Int32Array(buffer)),
  float2: fromHalves,
  float4: (buffer) => new Float32Array(buffer),
  float8: (buffer) => new Float64Array(buffer),
}

export interface Element {
  kind: 'uint' | 'int' | 'float'
  bytes: number
}

export interface Scaling {
  slope: number
  intercept: number
}

export const isReadable = ({ kind, bytes }: Element): boolean => kind + bytes in VIEWS

export function swapBytes(stored: Uint8Array, { bytes }: Element): void {
  const buffer = Buffer.from(stored.buffer, stored.byteOffset, stored.length)
  if (bytes === 2) buffer.swap16()
  else if (bytes === 4) buffer.swap32()
  else if (bytes === 8) buffer.swap64()
}

/** Takes over `stored`, which is little-endian and has a buffer to itself. */
export function toVoxels(stored: Uint8Array, { kind, bytes }: Element, scaling?: Scaling): Voxels {
  const values = VIEWS[kind + bytes]?.(stored.buffer)
  if (!values) throw new Error(`There is no ${kind} of ${bytes} bytes.`)
  if (scaling) {
    const scaled = new Float32Array(values.length)
    for (let i = 0; i < scaled.length; i++) scaled[i] = values[i] * scaling.slope + scaling.intercept
    return scaled
  }
  const isKept =
    values instanceof Uint8Array ||
    values instanceof Int16Array ||
    values instanceof Uint16Array ||
    values instanceof Float32Array
  return isKept ? values : new Float32Array(values)
}
