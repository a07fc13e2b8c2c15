// TIFF's kinds of compression. Each returns at most `length` bytes, and throws if the data makes no sense.
import { inflateSync } from 'node:zlib'

/** `needed` is less than `length` where a strip or a tile reaches past the last row. */
export type Codec = (packed: Uint8Array, length: number, needed: number) => Uint8Array

const CLEAR = 256
const END = 257
const FIRST_FREE = 258
const CODES = 4096
/** Every string of LZW's table is somewhere in the output already, so the table only says where. */
const starts = new Uint32Array(CODES)
const lengths = new Uint32Array(CODES)

const lzw: Codec = (packed, length) => {
  const output = new Uint8Array(length)
  let read = 0
  let written = 0
  let held = 0
  let heldBits = 0
  let width = 9
  let free = FIRST_FREE
  let previous = 0
  while (written < length) {
    while (heldBits < width && read < packed.length) {
      held = (held << 8) | packed[read++]
      heldBits += 8
    }
    if (heldBits < width) break
    heldBits -= width
    const code = (held >>> heldBits) & ((1 << width) - 1)
    if (code === END) break
    if (code === CLEAR) {
      width = 9
      free = FIRST_FREE
      previous = 0
      continue
    }
    if (previous > 0 && free < CODES) {
      starts[free] = written - previous
      lengths[free++] = previous + 1
      // TIFF widens its codes one step early.
      if (free === (1 << width) - 1 && width < 12) width++
    }
    if (code >= free) throw new Error('invalid LZW code')
    if (code < CLEAR) {
      output[written++] = code
      previous = 1
    } else {
      previous = lengths[code]
      const end = Math.min(length, written + previous)
      for (let from = starts[code]; written < end;) output[written++] = output[from++]
    }
  }
  return output.subarray(0, written)
}

const packBits: Codec = (packed, length) => {
  const output = new Uint8Array(length)
  let written = 0
  for (let read = 0; read < packed.length - 1 && written < length;) {
    const head = packed[read++]
    if (head < 128) {
      const run = packed.subarray(read, read + Math.min(head + 1, length - written))
      output.set(run, written)
      read += head + 1
      written += run.length
    } else if (head > 128) {
      output.fill(packed[read++], written, (written += 257 - head))
    }
  }
  return output.subarray(0, written)
}

const deflate: Codec = (packed, length) =>
  inflateSync(packed, { maxOutputLength: length, chunkSize: Math.max(length + 1, 64) })

export const UNCOMPRESSED = 1
export const JPEG = 7
export const DEFLATE = 8

export interface Compression {
  unpack: Codec
  /** Tells a size that cannot be true before memory is set aside for it. */
  bestRatio: number
}

export const CODECS: Record<number, Compression | undefined> = {
  [UNCOMPRESSED]: { unpack: (packed) => packed, bestRatio: 1 },
  5: { unpack: lzw, bestRatio: CODES },
  [DEFLATE]: { unpack: deflate, bestRatio: 1032 },
  32773: { unpack: packBits, bestRatio: 64 },
  32946: { unpack: deflate, bestRatio: 1032 },
}

export const OTHER_CODECS: Record<number, string | undefined> = {
  6: 'the old kind of JPEG',
  33003: 'JPEG 2000',
  33005: 'JPEG 2000',
  34712: 'JPEG 2000',
  34925: 'LZMA',
  50000: 'Zstandard',
  50001: 'WebP',
}
