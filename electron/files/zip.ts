// Lists and unpacks the members of a zip file, such as NumPy's .npz. Their names are never made into paths.
import { closeSync, openSync, writeFileSync } from 'node:fs'
import crc32 from 'crc-32'
import { Inflate } from 'fflate'
import { InputError } from '#shared/errors'
import { formatBytes, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { codeOf, openFile, readAt } from './disk'
import { looksPickled, PICKLE_REFUSAL } from './text'

export interface Member {
  name: string
  method: number
  checksum: number
  size: number
  packedSize: number
  /** Of its local header. */
  offset: number
}

const END = 'PK\x05\x06'
const END_64 = 'PK\x06\x06'
const ENTRY = 0x02014b50
const STORED = 0
const DEFLATED = 8
/** The end record, with its comment and its 64-bit twin. */
const TAIL_BYTES = 2 ** 16 + 128
const DIRECTORY_BYTES = 2 ** 24
/** The most that deflate can shrink anything, which also bounds what one chunk unpacks to. */
const DEFLATE_RATIO = 1032
const CHUNK_BYTES = 2 ** 16

type Read = (position: number, length: number) => Buffer

function withZip<Value>(path: string, use: (read: Read, size: number) => Value): Value {
  const { descriptor, size } = openFile(path)
  const read: Read = (position, length) => {
    if (!(position >= 0 && position + length <= size)) throw new Error('it is cut short')
    const bytes = Buffer.alloc(length)
    readAt(descriptor, bytes, position)
    return bytes
  }
  try {
    return use(read, size)
  } catch (error) {
    if (error instanceof InputError || /^E[A-Z]+$/.test(String(codeOf(error)))) throw error
    const cause = error instanceof RangeError ? 'its directory is cut short' : (error as Error).message
    throw new InputError(`${path}: the archive is damaged: ${cause}.`, { cause: error })
  } finally {
    closeSync(descriptor)
  }
}

/** A field that does not fit in 32 bits is in an extra block. */
function widened(fields: number[], extra: Buffer): number[] {
  let at = 0
  while (at + 4 <= extra.length && extra.readUInt16LE(at) !== 1) at += 4 + extra.readUInt16LE(at + 2)
  at -= 4
  return fields.map((field) => (field === 0xffffffff ? Number(extra.readBigUInt64LE((at += 8))) : field))
}

export const listZip = (path: string): Member[] =>
  withZip(path, (read, fileSize) => {
    if (looksPickled(read(0, Math.min(2, fileSize)))) throw new InputError(`${path}: ${PICKLE_REFUSAL}.`)
    const tail = read(Math.max(0, fileSize - TAIL_BYTES), Math.min(fileSize, TAIL_BYTES))
    const end = tail.lastIndexOf(END, undefined, 'latin1')
    if (end < 0) throw new Error('it has no directory, so it is cut short or is no zip file')
    const isWide = end >= 76 && tail.toString('latin1', end - 76, end - 72) === END_64
    const [length, start] = isWide
      ? [end - 36, end - 28].map((at) => Number(tail.readBigUInt64LE(at)))
      : [end + 12, end + 16].map((at) => tail.readUInt32LE(at))
    if (length > DIRECTORY_BYTES) throw new Error(`its directory claims ${formatBytes(length)}`)

    const directory: Buffer = read(start, length)
    const members: Member[] = []
    for (let at = 0; at < length;) {
      if (directory.readUInt32LE(at) !== ENTRY) throw new Error('its directory is not one')
      const [nameBytes, extraBytes, commentBytes] = [28, 30, 32].map((field) => directory.readUInt16LE(at + field))
      const name = directory.toString('utf8', at + 46, at + 46 + nameBytes)
      const extra = directory.subarray(at + 46 + nameBytes)
      const narrow = [24, 20, 42].map((field) => directory.readUInt32LE(at + field))
      const [size, packedSize, offset] = widened(narrow, extra.subarray(0, extraBytes))
      if (packedSize > fileSize || size > Math.min(8 * LIMITS.datasetBytes, DEFLATE_RATIO * packedSize)) {
        throw new Error(`${quote(name)} claims ${formatBytes(Math.max(size, packedSize))}, which the file cannot hold`)
      }
      members.push({
        name,
        method: directory.readUInt16LE(at + 10),
        checksum: directory.readInt32LE(at + 16),
        size,
        packedSize,
        offset,
      })
      at += 46 + nameBytes + extraBytes + commentBytes
    }
    return members
  })

/** Piece by piece. The file is not open between pieces, so a caller may stop at any. */
export function* unzipped(path: string, member: Member): Generator<Uint8Array> {
  const { name, method, checksum, size, packedSize, offset } = member
  if (method !== STORED && method !== DEFLATED) {
    throw new InputError(`${path}: ${quote(name)} is compressed in an unknown way.`)
  }
  const pieces: Uint8Array[] = []
  let length = 0
  let found = 0
  function keep(bytes: Uint8Array): void {
    if ((length += bytes.length) > size) throw new Error(`${quote(name)} is longer than it claims`)
    found = crc32.buf(bytes, found)
    pieces.push(bytes)
  }
  const header = withZip(path, (read) => read(offset, 30))
  const start = offset + 30 + header.readUInt16LE(26) + header.readUInt16LE(28)
  const inflater = new Inflate(keep)
  for (let at = 0; at < packedSize; at += CHUNK_BYTES) {
    withZip(path, (read) => {
      const chunk = read(start + at, Math.min(CHUNK_BYTES, packedSize - at))
      const isLast = at + CHUNK_BYTES >= packedSize
      if (method === STORED) keep(chunk)
      else inflater.push(chunk, isLast)
      if (isLast && (length !== size || found !== checksum)) {
        throw new Error(`${quote(name)} does not match its checksum`)
      }
    })
    yield* pieces.splice(0)
  }
}

export function unzip(path: string, member: Member, target: string): void {
  const output = openSync(target, 'w')
  try {
    for (const bytes of unzipped(path, member)) writeFileSync(output, bytes)
  } finally {
    closeSync(output)
  }
}
