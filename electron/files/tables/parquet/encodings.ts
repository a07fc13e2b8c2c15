// How the levels and values of a page are encoded.
import type { DataReader, DecodedArray, Encoding, SchemaElement } from 'hyparquet'
import { alpDecode } from 'hyparquet/src/alp.js'
import { deltaBinaryUnpack, deltaByteArray, deltaLengthByteArray } from 'hyparquet/src/delta.js'
import { byteStreamSplit } from 'hyparquet/src/encoding.js'
import { readPlain } from 'hyparquet/src/plain.js'
import { readVarInt } from 'hyparquet/src/thrift.js'
import { TABLE_LIMITS } from '../limits'
import { Flaw } from './flaw'

/** The least that a plain value takes. */
const BYTES = { BOOLEAN: 1 / 8, INT32: 4, INT64: 8, INT96: 12, FLOAT: 4, DOUBLE: 8, BYTE_ARRAY: 4 }
/** A wider number would not fit in 32 bits beside the rest of a byte. A page has no more values than this counts. */
const MOST_BITS = 25

const cutShort = (): Error => new Flaw('a page is cut short')

/** Fills `output` from runs that are repeated or bit-packed. hyparquet's would write on for as long as a damaged run says. */
export function readRuns<Output extends Uint8Array | Uint32Array>(
  reader: DataReader,
  bits: number,
  output: Output,
): Output {
  if (bits > MOST_BITS) throw new Flaw(`a page has numbers of ${bits} bits`)
  const { view } = reader
  const mask = (1 << bits) - 1
  for (let filled = 0; bits > 0 && filled < output.length;) {
    const header = readVarInt(reader) >>> 0
    const isPacked = (header & 1) === 1
    const end = Math.min(output.length, filled + (header >>> 1) * (isPacked ? 8 : 1))
    let { offset } = reader
    let value = 0
    let held = 0
    if (isPacked) {
      while (filled < end) {
        for (; held < bits; held += 8) value |= view.getUint8(offset++) << held
        output[filled++] = value & mask
        value >>>= bits
        held -= bits
      }
    } else {
      for (; held < bits; held += 8) value |= view.getUint8(offset++) << held
      output.fill(value, filled, end)
      filled = end
    }
    reader.offset = offset
  }
  return output
}

/** Undefined where there can be none. Without `length`, four bytes give it. */
export function readLevels(
  reader: DataReader,
  highest: number,
  count: number,
  length: number | undefined,
): Uint8Array | undefined {
  const start = reader.offset + (length === undefined && highest > 0 ? 4 : 0)
  const end = start + (length ?? (highest > 0 ? reader.view.getUint32(reader.offset, true) : 0))
  reader.offset = end
  if (highest === 0) return undefined
  return readRuns({ ...reader, offset: start }, 32 - Math.clz32(highest), new Uint8Array(count))
}

function readDeltas(reader: DataReader, count: number, type: SchemaElement['type']): DecodedArray {
  const header = { ...reader }
  const blockSize = readVarInt(header)
  const miniblocks = readVarInt(header)
  if (!(miniblocks > 0 && miniblocks <= blockSize && miniblocks < reader.view.byteLength)) throw cutShort()
  const output = type === 'INT32' ? new Int32Array(count) : new BigInt64Array(count)
  deltaBinaryUnpack(reader, count, output)
  return output
}

/** Each text starts with part of the one before, so a small page can stand for very much. */
function checkPrefixes(reader: DataReader, count: number): void {
  const ahead = { ...reader }
  let total = 0
  for (let list = 0; list < 2; list++) {
    for (const length of readDeltas(ahead, count, 'INT32')) total += Math.abs(Number(length))
  }
  if (total > TABLE_LIMITS.pageBytes) throw new Flaw('the texts of a page are too long')
}

export function decodeValues(
  reader: DataReader,
  encoding: Encoding,
  count: number,
  element: SchemaElement,
): DecodedArray {
  const { type = 'BYTE_ARRAY', type_length: length = 0 } = element
  if (encoding === 'PLAIN' || encoding === 'BYTE_STREAM_SPLIT') {
    const bytes = type === 'FIXED_LEN_BYTE_ARRAY' ? length : BYTES[type]
    if (!(bytes > 0 && count * bytes <= reader.view.byteLength - reader.offset)) throw cutShort()
    return encoding === 'PLAIN' ? readPlain(reader, type, count, length) : byteStreamSplit(reader, count, type, length)
  }
  if (encoding === 'RLE' && type === 'BOOLEAN') return readLevels(reader, 1, count, undefined) ?? []
  if (encoding === 'DELTA_BINARY_PACKED' && type.startsWith('INT')) return readDeltas(reader, count, type)
  if (encoding === 'ALP') return alpDecode(reader, count, type)
  const texts: Uint8Array[] = []
  if (encoding === 'DELTA_LENGTH_BYTE_ARRAY' && type === 'BYTE_ARRAY') deltaLengthByteArray(reader, count, texts)
  else if (encoding === 'DELTA_BYTE_ARRAY' && type.endsWith('BYTE_ARRAY')) {
    checkPrefixes(reader, count)
    deltaByteArray(reader, count, texts)
  } else throw new Flaw('a page has an encoding that is not read')
  return texts
}
