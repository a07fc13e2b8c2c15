// The chain of directories (IFDs) of a TIFF or BigTIFF file, and the values of their tags.
import { isUtf8 } from 'node:buffer'
import { readAt } from '#electron/files/disk'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'

export const TAGS = {
  NewSubfileType: 254,
  ImageWidth: 256,
  ImageLength: 257,
  BitsPerSample: 258,
  Compression: 259,
  PhotometricInterpretation: 262,
  FillOrder: 266,
  ImageDescription: 270,
  StripOffsets: 273,
  Orientation: 274,
  SamplesPerPixel: 277,
  RowsPerStrip: 278,
  StripByteCounts: 279,
  XResolution: 282,
  YResolution: 283,
  PlanarConfiguration: 284,
  T4Options: 292,
  ResolutionUnit: 296,
  Predictor: 317,
  ColorMap: 320,
  TileWidth: 322,
  TileLength: 323,
  TileOffsets: 324,
  TileByteCounts: 325,
  ExtraSamples: 338,
  SampleFormat: 339,
  JPEGTables: 347,
  ImageDepth: 32997,
}
export type Tag = keyof typeof TAGS

export const TYPES = { byte: 1, text: 2, short: 3, long: 4, rational: 5, long8: 16 }
const WIDTHS: Record<number, number | undefined> = { 1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 7: 1, 16: 8 }
const MOST = { pages: 2 ** 20, entries: 4096, valueBytes: 2 ** 26 }

export interface Source {
  path: string
  descriptor: number
  size: number
}

export interface Directory {
  place: string
  has: (tag: Tag) => boolean
  numbers: (tag: Tag) => number[]
  /** The first value. Without a fallback, the tag is required. */
  number: (tag: Tag, fallback?: number) => number
  text: (tag: Tag) => string
  /** Empty if the tag is absent. */
  bytes: (tag: Tag) => Uint8Array
}

export interface Tiff extends Source {
  isLittleEndian: boolean
  /** Where the directories of the pages are. Thumbnails are left out. */
  offsets: number[]
  page(index: number): Directory
}

export function checkInside({ size }: Source, place: string, offset: number, length: number): void {
  if (offset + length <= size) return
  throw new InputError(
    `${place}: the file ends before byte ${formatCount(offset + length)}. It is cut short or damaged.`,
  )
}

export function bytesAt(source: Source, place: string, offset: number, length: number): Uint8Array {
  checkInside(source, place, offset, length)
  const bytes = new Uint8Array(length)
  checkInside({ ...source, size: offset + readAt(source.descriptor, bytes, offset) }, place, offset, length)
  return bytes
}

function unsignedAt(bytes: Uint8Array, at: number, width: number, isLittleEndian: boolean): number {
  let value = 0
  for (let i = 0; i < width; i++) value = value * 256 + bytes[at + (isLittleEndian ? width - 1 - i : i)]
  return value
}

/** `word` is the width of an offset: 4, or 8 in BigTIFF. */
function readDirectory(
  source: Source,
  isLittleEndian: boolean,
  word: number,
  offset: number,
  place: string,
): Directory & { next: number } {
  const unsigned = (bytes: Uint8Array, at: number, width: number): number =>
    unsignedAt(bytes, at, width, isLittleEndian)
  const countBytes = word === 8 ? 8 : 2
  const entryBytes = 4 + 2 * word
  const count = unsigned(bytesAt(source, place, offset, countBytes), 0, countBytes)
  if (count > MOST.entries) throw new InputError(`${place}: its directory claims ${formatCount(count)} tags.`)
  const table = bytesAt(source, place, offset + countBytes, count * entryBytes + word)
  const entries = new Map<number, number>()
  // Backwards, so that the first of a repeated tag counts.
  for (let at = (count - 1) * entryBytes; at >= 0; at -= entryBytes) entries.set(unsigned(table, at, 2), at)

  function valueOf(tag: Tag, most = Infinity): { type: number; width: number; bytes: Uint8Array } {
    const at = entries.get(TAGS[tag])
    if (at === undefined) throw new InputError(`${place}: it lacks the tag ${tag}.`)
    const type = unsigned(table, at + 2, 2)
    const count = unsigned(table, at + 4, word)
    const field = at + 4 + word
    const width = WIDTHS[type]
    if (!width || count * width > MOST.valueBytes) throw new InputError(`${place}: its tag ${tag} is damaged.`)
    const length = Math.min(count, most) * width
    const bytes =
      count * width <= word
        ? table.subarray(field, field + length)
        : bytesAt(source, place, unsigned(table, field, word), length)
    return { type, width, bytes }
  }

  function numbers(tag: Tag, most?: number): number[] {
    const { type, width, bytes } = valueOf(tag, most)
    if (bytes.length === 0 || bytes.length / width > MOST.valueBytes / 8) {
      throw new InputError(`${place}: its tag ${tag} is damaged.`)
    }
    return Array.from({ length: bytes.length / width }, (_, i) =>
      type === TYPES.rational
        ? unsigned(bytes, i * 8, 4) / unsigned(bytes, i * 8 + 4, 4)
        : unsigned(bytes, i * width, width),
    )
  }

  const has = (tag: Tag): boolean => entries.has(TAGS[tag])
  function wholeNumbers(tag: Tag, most?: number): number[] {
    const values = numbers(tag, most)
    if (tag.endsWith('Resolution') || values.every(Number.isInteger)) return values
    throw new InputError(`${place}: its tag ${tag} is damaged.`)
  }

  return {
    place,
    next: unsigned(table, count * entryBytes, word),
    has,
    numbers: wholeNumbers,
    number: (tag, fallback) => (fallback === undefined || has(tag) ? wholeNumbers(tag, 1)[0] : fallback),
    bytes: (tag) => (has(tag) ? valueOf(tag).bytes : new Uint8Array()),
    text(tag) {
      if (!has(tag)) return ''
      const bytes = Buffer.from(valueOf(tag).bytes)
      return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1').split('\0', 1)[0]
    },
  }
}

export function readTiff(source: Source): Tiff {
  const { path } = source
  const head = Buffer.alloc(16)
  readAt(source.descriptor, head, 0)
  const order = head.toString('latin1', 0, 2)
  const isLittleEndian = order === 'II'
  const version = unsignedAt(head, 2, 2, isLittleEndian)
  if (!['II', 'MM'].includes(order) || ![42, 43].includes(version)) {
    throw new InputError(`${path}: it does not start as a TIFF file does.`)
  }
  const word = version === 43 ? 8 : 4
  const directory = (offset: number, index: number): Directory & { next: number } =>
    readDirectory(source, isLittleEndian, word, offset, `${path}, page ${index + 1}`)

  const offsets: number[] = []
  const seen = new Set<number>()
  for (let offset = unsignedAt(head, word, word, isLittleEndian); offset !== 0;) {
    if (seen.has(offset)) throw new InputError(`${path}, page ${seen.size}: it leads back to an earlier page.`)
    if (seen.size === MOST.pages) throw new InputError(`${path}: it has over ${formatCount(MOST.pages)} pages.`)
    seen.add(offset)
    const found = directory(offset, offsets.length)
    if ((found.number('NewSubfileType', 0) & 1) === 0) offsets.push(offset)
    offset = found.next
  }
  if (offsets.length === 0) throw new InputError(`${path}: it has no pages.`)
  return { ...source, isLittleEndian, offsets, page: (index) => directory(offsets[index], index) }
}
