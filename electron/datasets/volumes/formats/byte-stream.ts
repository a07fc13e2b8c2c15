// Reads a file from its start, through gzip if it is compressed.
import { closeSync, createReadStream } from 'node:fs'
import { pipeline } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { codeOf, openFile, readAt } from '#electron/files/disk'
import { InputError, messageOf } from '#shared/errors'

const CHUNK_BYTES = 2 ** 18
/** Deflate cannot shrink anything further. */
const BEST_RATIO = 1032

export interface ByteStream {
  /** The content cannot be longer. */
  mostBytes: number
  /** Moves on by `count` bytes, copied to `target` if there is one. Returns fewer at the end of the file. */
  take(count: number, target?: Uint8Array): Promise<number>
  close(): Promise<void>
}

export function openStream(path: string): ByteStream {
  const { descriptor, size } = openFile(path)
  const magic = Buffer.alloc(2)
  try {
    readAt(descriptor, magic, 0)
  } catch (error) {
    closeSync(descriptor)
    throw error
  }
  const isGzip = magic.readUInt16BE() === 0x1f8b
  const file = createReadStream(path, { fd: descriptor, start: 0, highWaterMark: CHUNK_BYTES })
  const closed = new Promise<void>((resolve) => file.once('close', () => resolve()))
  // A failure reaches the iterator, so the callback has nothing to do.
  const source = isGzip ? pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : file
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
    mostBytes: isGzip ? size * BEST_RATIO : size,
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
