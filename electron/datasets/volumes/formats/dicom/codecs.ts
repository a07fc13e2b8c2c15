// Unpacks one compressed frame into little-endian values, with the colours of a pixel together.
import { Decoder } from 'jpeg-lossless-decoder-js'
import { bytesOf } from '#electron/files/disk'
import { decodeJpeg } from '../../../pictures/jpeg'
import type { DicomImage } from './header'
import { damaged } from './parse'
import { unreadPacking, type Packing } from './syntaxes'

const RLE_HEADER_BYTES = 64
const BEST_RLE_RATIO = 64
const LOSSLESS_FRAME = 0xc3
const RESTARTS = 0xdd
const SCAN = 0xda
const END = Buffer.from([0xff, 0xd9])
/** Adobe's marker, saying that the channels are red, green and blue already. */
const NOT_YCBCR = Buffer.from('ffd8ffee000e41646f626500640000000000', 'hex')

/** Each byte of each colour is a segment of its own, the most significant first. */
function fromRle({ path, rows, columns, samples, bitsAllocated }: DicomImage, packed: Buffer): Uint8Array {
  const bytes = bitsAllocated / 8
  const segments = samples * bytes
  const fits = packed.length >= RLE_HEADER_BYTES && rows * columns * segments <= BEST_RLE_RATIO * packed.length
  if (!fits || packed.readUInt32LE() !== segments) throw damaged(path, 'its RLE data does not fit its size')
  const output = new Uint8Array(rows * columns * segments)
  for (let segment = 0; segment < segments; segment++) {
    let from = packed.readUInt32LE(4 + 4 * segment)
    const end = Math.min(packed.length, segment + 1 < segments ? packed.readUInt32LE(8 + 4 * segment) : Infinity)
    let to = segment - (segment % bytes) + (bytes - 1 - (segment % bytes))
    while (to < output.length) {
      if (from + 1 >= end) throw damaged(path, 'its RLE data ends early')
      const code = packed[from++]
      if (code < 128) {
        for (const last = Math.min(end, from + code + 1); from < last; to += segments) output[to] = packed[from++]
      } else if (code > 128) {
        const value = packed[from++]
        for (let count = 257 - code; count > 0; count--, to += segments) output[to] = value
      }
    }
  }
  return output
}

/** The segments up to the first scan's header, by their markers. */
function segmentsOf(packed: Buffer): Map<number, Buffer> {
  const segments = new Map<number, Buffer>()
  for (let at = 2; at + 4 <= packed.length && packed[at] === 0xff && !segments.has(SCAN);) {
    const end = at + 2 + packed.readUInt16BE(at + 2)
    const marker = packed[at + 1]
    // Any other kind of frame, or a second one, would be taken for the picture's.
    const isFrame = marker >> 4 === 0xc && marker !== 0xc4
    if (isFrame && (marker !== LOSSLESS_FRAME || segments.has(marker))) return new Map()
    segments.set(marker, packed.subarray(at + 4, end))
    at = end
  }
  return segments
}

/** The library does not round the mean of its seventh predictor down. */
class LosslessDecoder extends Decoder {
  override select7(colour?: number): number {
    return Math.floor(super.select7(colour))
  }
}

function fromLossless({ path, rows, columns, samples, bitsAllocated }: DicomImage, packed: Buffer): Uint8Array {
  const segments = segmentsOf(packed)
  const frame = segments.get(LOSSLESS_FRAME)
  const scan = segments.get(SCAN)
  if (!frame || !scan || frame.length < 6) throw damaged(path, 'its lossless JPEG has no header')
  const isOfSize = frame.readUInt16BE(1) === rows && frame.readUInt16BE(3) === columns && frame[5] === samples
  if (!isOfSize || rows * columns > 8 * packed.length) throw damaged(path, 'its lossless JPEG is of another size')
  const [predictor, , shift] = scan.subarray(-3)
  const restarts = segments.get(RESTARTS)?.some(Boolean)
  // The library gets these wrong.
  if (shift !== 0) throw unreadPacking(path, 'lossless JPEG with a point transform')
  if (restarts && (predictor !== 1 || samples > 1)) throw unreadPacking(path, 'lossless JPEG with restart markers')
  if (scan[0] !== samples || bitsAllocated > (samples > 1 ? 8 : 16)) {
    throw unreadPacking(path, 'lossless JPEG in several scans or with many bits')
  }
  if (!packed.includes(END, packed.length - Math.min(packed.length, 1024))) {
    throw damaged(path, 'its lossless JPEG ends early')
  }
  const decoder = new LosslessDecoder()
  let values
  try {
    values = decoder.decode(packed.buffer, packed.byteOffset, packed.length, bitsAllocated / 8)
  } catch (error) {
    throw damaged(path, 'its lossless JPEG cannot be decoded', { cause: error })
  }
  if (decoder.yLoc < rows) throw damaged(path, 'its lossless JPEG ends early')
  return bytesOf(values)
}

function fromJpeg(image: DicomImage, packed: Buffer): Uint8Array {
  const { path, rows, columns, samples, bitsStored, bitsAllocated, photometric } = image
  if (bitsStored > 8) throw unreadPacking(path, `JPEG of ${bitsStored} bits`)
  const file = photometric === 'RGB' ? Buffer.concat([NOT_YCBCR, packed.subarray(2)]) : packed
  const { values, step } = decodeJpeg(path, file, ({ height, width, components }) => {
    if (height !== rows || width !== columns || components !== samples) {
      throw damaged(path, 'its JPEG is of another size')
    }
  })
  const bytes = bitsAllocated / 8
  const output = new Uint8Array(rows * columns * samples * bytes)
  for (let to = 0, from = 0; to < output.length; from += step) {
    for (let sample = 0; sample < samples; sample++, to += bytes) output[to] = values[from + sample]
  }
  return output
}

export const CODECS: Record<Exclude<Packing, 'none'>, (image: DicomImage, packed: Buffer) => Uint8Array> = {
  RLE: fromRle,
  JPEG: fromJpeg,
  'lossless JPEG': fromLossless,
}
