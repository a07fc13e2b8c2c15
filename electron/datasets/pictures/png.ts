// A PNG file's chunks. fast-png only writes for us: it unpacks without a limit, and misreads interlaced pictures of under 8 bits.
import { inflateSync } from 'node:zlib'
import CRC32 from 'crc-32'
import type { Source } from '../volumes/formats/tiff/directories'
import { bytesIn, type BytesAt } from './bytes'
import { orientationIn, UPRIGHT } from './exif'
import { checkPictureSize, damaged, undecodable, type OpenPicture } from './picture'
import { filteredBytes, pngValues, type Layout } from './png-rows'

const SIGNATURE_BYTES = 8
/** Its length, type and checksum. */
const FRAME_BYTES = 12
const BEST_DEFLATE_RATIO = 1032
const PALETTE = 3
const COLOUR_TYPES: Partial<Record<number, { samples: number; depths: number[] }>> = {
  0: { samples: 1, depths: [1, 2, 4, 8, 16] },
  2: { samples: 3, depths: [8, 16] },
  [PALETTE]: { samples: 1, depths: [1, 2, 4, 8] },
  4: { samples: 2, depths: [8, 16] },
  6: { samples: 4, depths: [8, 16] },
}

interface Chunk {
  type: string
  /** Where its length stands. */
  start: number
  length: number
}

function* chunksOf({ size }: Source, bytesAt: BytesAt): Generator<Chunk> {
  // Viewers do not miss the closing chunk, and the data has a length and a checksum of its own.
  for (let start = SIGNATURE_BYTES; start + FRAME_BYTES <= size;) {
    const frame = bytesAt(start, 8)
    const chunk = { type: frame.toString('latin1', 4), start, length: frame.readUInt32BE(0) }
    if (chunk.type === 'IEND') return
    yield chunk
    start += chunk.length + FRAME_BYTES
  }
}

function checkedData(path: string, bytesAt: BytesAt, { type, start, length }: Chunk): Buffer {
  const bytes = bytesAt(start, length + FRAME_BYTES)
  if (CRC32.buf(bytes.subarray(4, -4)) !== bytes.readInt32BE(length + 8)) {
    throw damaged(path, `the checksum of its ${type} chunk is wrong`)
  }
  return bytes.subarray(8, -4)
}

function layoutOf(path: string, header: Buffer): Layout & { hasPalette: boolean } {
  const [bits, type, compression, filtering, interlacing] = header.subarray(8)
  const colours = COLOUR_TYPES[type]
  if (!colours?.depths.includes(bits) || compression !== 0 || filtering !== 0 || interlacing > 1) {
    throw damaged(path, 'its header describes no kind of PNG')
  }
  const { samples } = colours
  const width = header.readUInt32BE(0)
  const height = header.readUInt32BE(4)
  checkPictureSize(path, height, width, samples * Math.ceil(bits / 8))
  return { height, width, bits, samples, isInterlaced: interlacing === 1, hasPalette: type === PALETTE }
}

function unpack(source: Source, bytesAt: BytesAt, layout: Layout): Uint8Array | Uint16Array {
  const { path, size } = source
  const file = bytesAt(0, size)
  const packed = Buffer.allocUnsafe(size)
  let packedBytes = 0
  for (const { type, start, length } of chunksOf(source, bytesAt)) {
    if (type === 'IDAT') packedBytes += file.copy(packed, packedBytes, start + 8, start + 8 + length)
  }
  const length = filteredBytes(layout)
  if (packedBytes * BEST_DEFLATE_RATIO < length) throw damaged(path, 'it has too little data for its size')
  try {
    const options = { maxOutputLength: length, chunkSize: Math.max(length + 1, 64) }
    const filtered = inflateSync(packed.subarray(0, packedBytes), options)
    if (filtered.length < length) throw new Error('it ends early')
    return pngValues(filtered, layout)
  } catch (error) {
    throw undecodable(path, error)
  }
}

export function openPng(source: Source): OpenPicture {
  const { path, size } = source
  const bytesAt = bytesIn(source)
  const found: Partial<Record<string, Buffer>> = {}
  for (const chunk of chunksOf(source, bytesAt)) {
    const { type, start, length } = chunk
    if (type === 'CgBI') throw damaged(path, "it is in Apple's own form of PNG, for apps")
    if (type === 'IDAT' && start + length + FRAME_BYTES > size) throw damaged(path, 'the file is cut short')
    if (['IHDR', 'PLTE', 'tRNS', 'eXIf'].includes(type)) found[type] ??= checkedData(path, bytesAt, chunk)
  }
  if (found.IHDR?.length !== 13) throw damaged(path, 'it has no header')
  const layout = layoutOf(path, found.IHDR)
  const { height, width, bits, samples, hasPalette } = layout
  const [palette, paletteAlpha] = hasPalette ? [found.PLTE, found.tRNS] : []
  if (hasPalette && !palette) throw damaged(path, 'its palette is missing')
  const isColour = hasPalette || samples > 2
  return {
    head: {
      kind: 'PNG',
      height,
      width,
      orientation: found.eXIf ? orientationIn(found.eXIf) : UPRIGHT,
      channels: isColour ? 3 : 1,
      bits,
      white: hasPalette ? 255 : 2 ** bits - 1,
      isColour,
      hasPalette,
      hasAlpha: samples % 2 === 0 || paletteAlpha !== undefined,
      pages: 1,
    },
    decode: () => ({ values: unpack(source, bytesAt, layout), step: samples, palette, paletteAlpha }),
  }
}
