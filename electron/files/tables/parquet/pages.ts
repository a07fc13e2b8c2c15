// The pages of one column in one row group, one at a time. hyparquet's own readers are asynchronous and decode a whole
// column at once, so this calls its decoders, and checks the counts that they take on trust.
import { brotliDecompressSync, gunzipSync } from 'node:zlib'
import crc32 from 'crc-32'
import type { ColumnMetaData, Compressors, DataReader, Encoding, PageHeader } from 'hyparquet'
import { compressors, decompressLz4, decompressLz4Raw, decompressZstd } from 'hyparquet-compressors'
import { parquetHeader } from 'hyparquet/src/column.js'
import { decompressPage } from 'hyparquet/src/datapage.js'
import { formatBytes, formatCount } from '#shared/format'
import { TABLE_LIMITS } from '../limits'
import { decodeValues, readLevels, readRuns } from './encodings'
import { Flaw } from './flaw'
import type { Leaf, ReadBytes } from './schema'
import { convertValues, type Values } from './values'

/** An entry for each value, null or empty list. */
export interface Page extends Values {
  /** Only for lists. */
  repetitions?: Uint8Array
  definitions?: Uint8Array
}

/** Most headers are far shorter, but statistics may quote long texts. */
const HEADER_BYTES = [2 ** 10, 2 ** 16, 2 ** 24]

/** None unpacks to more than the header says. */
const CODECS: Compressors = {
  SNAPPY: compressors.SNAPPY,
  GZIP: (input, maxOutputLength) => gunzipSync(input, { maxOutputLength }),
  BROTLI: (input, maxOutputLength) => brotliDecompressSync(input, { maxOutputLength }),
  ZSTD: (input, length) => decompressZstd(input, new Uint8Array(length)),
  LZ4: decompressLz4,
  LZ4_RAW: decompressLz4Raw,
}

const readerOf = (bytes: Uint8Array): DataReader => ({
  view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
  offset: 0,
})

function readHeader(read: ReadBytes, position: number, end: number): [PageHeader, length: number] {
  for (const [attempt, length] of HEADER_BYTES.entries()) {
    const reader = readerOf(read(position, Math.min(length, end - position)))
    try {
      return [parquetHeader(reader), reader.offset]
    } catch (error) {
      if (length >= end - position || attempt === HEADER_BYTES.length - 1) throw error
    }
  }
  throw new Flaw('a page has no header')
}

function checkCounts(header: PageHeader, room: number): number {
  const { compressed_page_size: packed, uncompressed_page_size: size } = header
  const count =
    (header.data_page_header ?? header.data_page_header_v2 ?? header.dictionary_page_header)?.num_values ?? 0
  if (!(packed >= 0 && packed <= room && size >= 0 && count >= 0)) throw new Flaw('a page does not fit in its column')
  if (Math.max(packed, size) > TABLE_LIMITS.pageBytes || count > TABLE_LIMITS.pageValues) {
    throw new Flaw(
      `a page may have up to ${formatBytes(TABLE_LIMITS.pageBytes)} and ${formatCount(TABLE_LIMITS.pageValues)} values`,
    )
  }
  return count
}

function lookUp({ numbers, texts }: Values, indices: Uint32Array): Values {
  const found = new Float64Array(indices.length)
  for (let at = 0; at < indices.length; at++) {
    if (indices[at] >= numbers.length) throw new Flaw('a value is not in its dictionary')
    found[at] = numbers[indices[at]]
  }
  return { numbers: found, texts: texts && Array.from(indices, (index) => texts[index]) }
}

/** Nulls are not stored. */
function withNulls({ numbers, texts }: Values, definitions: Uint8Array, defined: number): Values {
  const spread = new Float64Array(definitions.length).fill(NaN)
  const spreadTexts = texts && new Array<string | undefined>(definitions.length)
  for (let at = 0, next = 0; at < definitions.length; at++) {
    if (definitions[at] !== defined) continue
    if (spreadTexts) spreadTexts[at] = texts[next]
    spread[at] = numbers[next++]
  }
  return { numbers: spread, texts: spreadTexts }
}

interface Opened {
  levels: DataReader
  values: DataReader
  encoding: Encoding
  /** In the second version. In the first, each kind of level starts with its length. */
  levelBytes?: [repetitions: number, definitions: number]
}

function openPage(header: PageHeader, packed: Uint8Array, { codec }: ColumnMetaData): Opened {
  if (codec === 'LZO') throw new Flaw('it is compressed with LZO')
  const unpack = (bytes: Uint8Array, size: number): DataReader =>
    readerOf(size > 0 ? decompressPage(bytes, size, codec, CODECS) : new Uint8Array())
  const { data_page_header: first, data_page_header_v2: second, uncompressed_page_size: size } = header
  if (!second) {
    const reader = unpack(packed, size)
    return { levels: reader, values: reader, encoding: first?.encoding ?? 'PLAIN' }
  }
  const { repetition_levels_byte_length: repetitions, definition_levels_byte_length: definitions } = second
  const start = repetitions + definitions
  if (!(repetitions >= 0 && definitions >= 0 && start <= packed.length)) throw new Flaw('a page is cut short')
  const rest = packed.subarray(start)
  const values = second.is_compressed === false ? readerOf(rest) : unpack(rest, size - start)
  return { levels: readerOf(packed), values, encoding: second.encoding, levelBytes: [repetitions, definitions] }
}

function readDataPage(opened: Opened, count: number, leaf: Leaf, dictionary: Values | undefined): Page {
  const { levels, values: reader, encoding, levelBytes } = opened
  const repetitions = readLevels(levels, leaf.listLevels.length, count, levelBytes?.[0])
  const definitions = readLevels(levels, leaf.definedLevel, count, levelBytes?.[1])
  let stored = count
  for (let at = 0; definitions && at < count; at++) if (definitions[at] !== leaf.definedLevel) stored--
  let values: Values = { numbers: new Float64Array() }
  if (stored > 0 && encoding.endsWith('_DICTIONARY')) {
    if (!dictionary) throw new Flaw('its dictionary is missing')
    values = lookUp(dictionary, readRuns(reader, reader.view.getUint8(reader.offset++), new Uint32Array(stored)))
  } else if (stored > 0) values = convertValues(decodeValues(reader, encoding, stored, leaf.element), leaf)
  const all = definitions && stored < count ? withNulls(values, definitions, leaf.definedLevel) : values
  return repetitions ? { ...all, repetitions, definitions } : all
}

export function* pagesOf(read: ReadBytes, chunk: ColumnMetaData, leaf: Leaf): Generator<Page> {
  const data = Number(chunk.data_page_offset)
  // Some writers give 0 for a dictionary that is not there.
  let position = Math.min(data || Infinity, Number(chunk.dictionary_page_offset ?? 0) || Infinity)
  const end = position + Number(chunk.total_compressed_size)
  let dictionary: Values | undefined
  // Decoded in a function of its own, so that a paused generator does not keep the page's bytes.
  function next(): Page | undefined {
    const [header, headerBytes] = readHeader(read, position, end)
    const count = checkCounts(header, end - position - headerBytes)
    const packed = read(position + headerBytes, header.compressed_page_size)
    position += headerBytes + packed.length
    if (header.crc !== undefined && crc32.buf(packed) !== header.crc) {
      throw new Flaw('a page does not match its checksum')
    }
    if (header.type === 'INDEX_PAGE' || count === 0) return undefined
    const opened = openPage(header, packed, chunk)
    if (header.type !== 'DICTIONARY_PAGE') return readDataPage(opened, count, leaf, dictionary)
    dictionary = convertValues(decodeValues(opened.values, 'PLAIN', count, leaf.element), leaf)
    return undefined
  }
  while (position < end) {
    const page = next()
    if (page) yield page
  }
}
