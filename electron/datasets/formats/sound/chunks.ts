// The chunks of a RIFF, RIFX or RF64 file. The library wavefile would need the whole file in memory.
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { readAt } from '../../../files/disk'
import { refuseOtherContainer } from './refusals'

const MOST_CHUNKS = 10_000
const UNKNOWN_SIZE = 0xffffffff
const CHUNK_ID = /^[A-Za-z_][\w -]{3}$/

export interface Chunk {
  id: string
  /** Of its contents. */
  start: number
  size: number
}

export interface Riff {
  isLittle: boolean
  chunks: Chunk[]
  /** The size of the samples was never written, or is more than the file has. */
  isUnfinished: boolean
}

/** Shorter where the file ends. */
export function bytesAt(descriptor: number, position: number, count: number): Buffer {
  const bytes = Buffer.alloc(count)
  return bytes.subarray(0, readAt(descriptor, bytes, position))
}

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length)

export function readRiff(path: string, descriptor: number, fileSize: number): Riff {
  const head = bytesAt(descriptor, 0, 36)
  const start = head.toString('latin1', 0, 16)
  if (!/^(RIFF|RIFX|RF64|BW64)[^]{4}WAVE/.test(start)) refuseOtherContainer(path, start)
  const isLittle = !start.startsWith('RIFX')
  const longSize = start.endsWith('ds64') && head.length === 36 ? Number(head.readBigUInt64LE(28)) : undefined

  function chunkAt(position: number): Chunk | undefined {
    if (position + 8 > fileSize) return undefined
    const bytes = bytesAt(descriptor, position, 8)
    const id = bytes.toString('latin1', 0, 4)
    return { id, start: position + 8, size: viewOf(bytes).getUint32(4, isLittle) }
  }
  const isPlausible = (chunk?: Chunk): boolean =>
    chunk !== undefined && CHUNK_ID.test(chunk.id) && (chunk.id === 'data' || chunk.start + chunk.size <= fileSize)

  /** Undefined if the samples go on to the end of the file. */
  function sizeOfSamples({ start: first, size }: Chunk): number | undefined {
    const rest = fileSize - first
    const stated = size === UNKNOWN_SIZE ? longSize : size
    if (stated === undefined || stated > rest) return undefined
    if (stated === 0) return rest === 0 || isPlausible(chunkAt(first)) ? 0 : undefined
    // Some recorders write past 4 GiB, and let the size wrap round.
    return stated + 2 ** 32 * Math.floor((rest - stated) / 2 ** 32)
  }

  /** A byte of padding follows an odd size, but some writers leave it out. */
  function chunkAfter({ start: first, size }: Chunk): Chunk | undefined {
    const padded = chunkAt(first + size + (size % 2))
    return size % 2 === 0 || isPlausible(padded) ? padded : chunkAt(first + size)
  }

  const chunks: Chunk[] = []
  let isUnfinished = false
  let hasSamples = false
  for (let chunk = chunkAt(12); chunk; chunk = chunkAfter(chunk)) {
    if (chunk.id === 'data') {
      const size = sizeOfSamples(chunk)
      hasSamples = true
      isUnfinished ||= size === undefined
      chunk.size = size ?? fileSize - chunk.start
    }
    // Tags and zeros may trail the last chunk.
    if (chunk.start + chunk.size > fileSize || (hasSamples && !CHUNK_ID.test(chunk.id))) break
    if (chunks.push(chunk) > MOST_CHUNKS) {
      throw new InputError(`${path}: a WAV file may have up to ${formatCount(MOST_CHUNKS)} chunks.`)
    }
  }
  return { isLittle, chunks, isUnfinished }
}
