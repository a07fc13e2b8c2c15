// Reads a file in order, through gzip or zlib if it is compressed.
import { closeSync, createReadStream } from 'node:fs'
import { pipeline } from 'node:stream'
import { setImmediate } from 'node:timers/promises'
import { createUnzip } from 'node:zlib'
import { codeOf, openFile, readAt, reading } from '#electron/files/disk'
import { InputError, messageOf } from '#shared/errors'

const CHUNK_BYTES = 2 ** 18
/** Deflate cannot shrink anything further. */
export const BEST_RATIO = 1032

export interface ByteStream {
  /** The content cannot be longer. */
  mostBytes: number
  /** Moves on by `count` bytes, copied to `target` if there is one. Returns fewer at the end of the file. */
  take(count: number, target?: Uint8Array): Promise<number>
  close(): Promise<void>
}

/** How far to read past the voxels, in order to reach the checksum of compressed data. */
export const TRAILING_BYTES = 2 ** 24

function startsAsGzip(path: string): boolean {
  const { descriptor } = openFile(path)
  try {
    const magic = Buffer.alloc(2)
    readAt(descriptor, magic, 0)
    return magic.readUInt16BE() === 0x1f8b
  } finally {
    closeSync(descriptor)
  }
}

function openPlain(path: string, start: number): ByteStream {
  const { descriptor, size } = openFile(path)
  let position = Math.min(start, size)
  return {
    mostBytes: size - position,
    take(count, target) {
      const wanted = Math.min(count, size - position)
      const taken = target ? reading(path, () => readAt(descriptor, target.subarray(0, wanted), position)) : wanted
      position += taken
      // A turn of the event loop lets the process hear that it is cancelled.
      return setImmediate(taken)
    },
    close: () => Promise.resolve(closeSync(descriptor)),
  }
}

function openCompressed(path: string, start: number): ByteStream {
  const { descriptor, size } = openFile(path)
  const file = createReadStream(path, { fd: descriptor, start, highWaterMark: CHUNK_BYTES })
  const closed = new Promise<void>((resolve) => file.once('close', () => resolve()))
  // A failure reaches the iterator, so the callback has nothing to do.
  const source = pipeline(file, createUnzip({ chunkSize: CHUNK_BYTES }), () => {})
  const chunks: AsyncIterator<Uint8Array, undefined> = source[Symbol.asyncIterator]()
  let pending: Uint8Array = new Uint8Array()

  async function next(): Promise<Uint8Array | undefined> {
    try {
      return (await chunks.next()).value
    } catch (error) {
      if (codeOf(error) === 'Z_BUF_ERROR') {
        throw new InputError(`${path}: the gzip data ends early. Copy it again.`, { cause: error })
      }
      const fault = codeOf(error)?.startsWith('Z_') ? 'the gzip data is damaged' : 'it cannot be read'
      throw new InputError(`${path}: ${fault} (${messageOf(error)}).`, { cause: error })
    }
  }

  return {
    mostBytes: (size - start) * BEST_RATIO,
    async take(count, target) {
      let taken = 0
      while (taken < count) {
        const chunk = pending.length > 0 ? pending : await next()
        if (!chunk) break
        const part = chunk.subarray(0, count - taken)
        target?.set(part, taken)
        taken += part.length
        pending = chunk.subarray(part.length)
      }
      return taken
    },
    close() {
      source.destroy()
      file.destroy()
      return closed
    },
  }
}

export const openStream = (path: string, start = 0, isCompressed = startsAsGzip(path)): ByteStream =>
  isCompressed ? openCompressed(path, start) : openPlain(path, start)
