// Writes an ImageJ hyperstack with one deflated strip to a page.
import { open, type FileHandle } from 'node:fs/promises'
import { promisify } from 'node:util'
import { deflate } from 'node:zlib'
import { InputError } from '#shared/errors'
import type { Triple } from '#shared/samples/volumes'
import type { Written } from '../format'
import { DEFLATE } from './codecs'
import { TAGS, TYPES, type Tag } from './directories'
import { ARRAYS, planeBytes, writeAside } from '../writing'

const LARGEST = 2 ** 32 - 1
const HEAD_BYTES = 8
type Entry = [tag: Tag, type: keyof typeof TYPES, value: number, count?: number]

/** The closest fraction whose parts fit 32 bits, by continued fractions. */
function rational(value: number): Buffer {
  let before = [0, 1]
  let best = [1, 0]
  for (let rest = value; Number.isFinite(rest); rest = 1 / (rest % 1)) {
    const next = best.map((part, at) => Math.floor(rest) * part + before[at])
    if (Math.max(...next) > LARGEST) break
    before = best
    best = next
  }
  return Buffer.from(new Uint32Array(best).buffer)
}

function descriptionOf(channels: number, depth: number, spacing: Triple | null): Buffer {
  const lines = [
    'ImageJ=1.11a',
    `images=${channels * depth}`,
    ...(channels > 1 ? [`channels=${channels}`, 'hyperstack=true', 'mode=grayscale'] : []),
    `slices=${depth}`,
    ...(spacing ? ['unit=micron', `spacing=${spacing[0] * 1000}`] : []),
  ]
  return Buffer.from(`${lines.join('\n')}\n\0`)
}

function directoryBytes(entries: Entry[], at: number, isLast: boolean): Buffer {
  const bytes = Buffer.alloc(2 + 12 * entries.length + 4)
  bytes.writeUInt16LE(entries.length)
  for (const [index, [tag, type, value, count = 1]] of entries.sort(([a], [b]) => TAGS[a] - TAGS[b]).entries()) {
    const start = 2 + 12 * index
    bytes.writeUInt16LE(TAGS[tag], start)
    bytes.writeUInt16LE(TYPES[type], start + 2)
    bytes.writeUInt32LE(count, start + 4)
    bytes.writeUInt32LE(value, start + 8)
  }
  // An offset past the limit is refused when these bytes are appended.
  if (!isLast) bytes.writeUInt32LE(Math.min(at + bytes.length, LARGEST), bytes.length - 4)
  return bytes
}

async function fill(
  path: string,
  file: FileHandle,
  size: Triple,
  spacing: Triple | null,
  volume: Written,
  palette?: Uint8Array,
): Promise<void> {
  const [depth, height, width] = size
  const { channels, type } = volume
  let end = 0
  /** Returns where the bytes start, which TIFF wants even. */
  async function append(bytes: Buffer): Promise<number> {
    const start = end
    const padded = bytes.length % 2 ? Buffer.concat([bytes, Buffer.alloc(1)]) : bytes
    end += padded.length
    if (end >= LARGEST) {
      throw new InputError(`${path}: it would be larger than the 4 GiB that an ImageJ TIFF file can hold.`)
    }
    await file.writeFile(padded)
    return start
  }

  const head = Buffer.from('II*\0'.padEnd(HEAD_BYTES, '\0'))
  await append(head)
  const description = descriptionOf(channels, depth, spacing)
  const described: Entry = ['ImageDescription', 'text', await append(description), description.length]
  const common: Entry[] = [
    ['ImageWidth', 'long', width],
    ['ImageLength', 'long', height],
    ['BitsPerSample', 'short', 8 * ARRAYS[type].BYTES_PER_ELEMENT],
    ['Compression', 'short', DEFLATE],
    ['PhotometricInterpretation', 'short', palette ? 3 : 1],
    ['SamplesPerPixel', 'short', 1],
    ['RowsPerStrip', 'long', height],
    ['XResolution', 'rational', await append(rational(spacing ? 0.001 / spacing[2] : 1))],
    ['YResolution', 'rational', await append(rational(spacing ? 0.001 / spacing[1] : 1))],
    ['ResolutionUnit', 'short', 1],
    ['SampleFormat', 'short', type === 'float32' ? 3 : 1],
  ]
  if (palette) {
    const map = new Uint16Array(3 * 256).map((_, at) => 257 * palette[3 * (at % 256) + (at >> 8)])
    common.push(['ColorMap', 'short', await append(Buffer.from(map.buffer)), map.length])
  }
  const strips: Entry[][] = []
  for (const plane of planeBytes(volume, size)) {
    const packed = await promisify(deflate)(plane)
    strips.push([
      ['StripOffsets', 'long', await append(packed)],
      ['StripByteCounts', 'long', packed.length],
    ])
  }

  // The planes came channel by channel, but ImageJ wants the channels of each depth together.
  head.writeUInt32LE(end, 4)
  for (let page = 0; page < strips.length; page++) {
    const strip = strips[(page % channels) * depth + Math.floor(page / channels)]
    const entries = [...common, ...strip, ...(page === 0 ? [described] : [])]
    await append(directoryBytes(entries, end, page === strips.length - 1))
  }
  await file.write(head, 0, head.length, 0)
}

/** `palette` has red, green and blue for each of 256 values. */
export const writeTiff = (
  path: string,
  size: Triple,
  spacing: Triple | null,
  volume: Written,
  palette?: Uint8Array,
): Promise<void> =>
  writeAside(path, async (aside) => {
    const file = await open(aside, 'w')
    try {
      await fill(path, file, size, spacing, volume, palette)
    } finally {
      await file.close()
    }
  })
