// Bytes that can be read at any position: of a file, or of what was unpacked from one.
import { randomUUID } from 'node:crypto'
import { closeSync, openSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '#shared/errors'
import { readAt, removeFile } from '../../../../files/disk'

/** Fills `target`, or throws. */
export type ReadBytes = (target: Uint8Array, position: number) => void

const PAGE_BYTES = 2 ** 13
const MOST_PAGES = 256

export function fileBytes(path: string, descriptor: number): ReadBytes {
  return (target, position) => {
    if (readAt(descriptor, target, position) < target.length) {
      throw new InputError(`${path}: the file became shorter while it was read.`)
    }
  }
}

/** Gives a function that makes small reads cheap. All that it wraps share one budget of memory. */
export function pageCache(): (read: ReadBytes, size: number) => ReadBytes {
  const evictions: (() => void)[] = []
  return (read, size) => {
    const pages = new Map<number, Uint8Array>()
    function pageAt(start: number): Uint8Array {
      const kept = pages.get(start)
      if (kept) return kept
      const page = new Uint8Array(Math.min(PAGE_BYTES, size - start))
      read(page, start)
      pages.set(start, page)
      if (evictions.push(() => pages.delete(start)) > MOST_PAGES) evictions.shift()?.()
      return page
    }
    return (target, position) => {
      if (position + target.length > size) throw new RangeError('A read goes past the end of its bytes.')
      if (target.length > PAGE_BYTES / 4) return read(target, position)
      for (let done = 0; done < target.length;) {
        const within = (position + done) % PAGE_BYTES
        const part = pageAt(position + done - within).subarray(within, within + target.length - done)
        target.set(part, done)
        done += part.length
      }
    }
  }
}

export interface Spill {
  /** Sets this many bytes aside. */
  reserve: (size: number) => { read: ReadBytes; write: (bytes: Uint8Array, position: number) => void }
  close: () => void
}

/** A file in `scratch`, which is made when it is first needed and removed by `close`. */
export function spillIn(scratch: string): Spill {
  const path = join(scratch, `${randomUUID()}.bin`)
  let opened: number | undefined
  let end = 0
  return {
    reserve(size) {
      const descriptor = (opened ??= openSync(path, 'w+'))
      const start = end
      end += size
      const read = fileBytes(path, descriptor)
      return {
        read: (target, position) => read(target, start + position),
        write(bytes, position) {
          for (let done = 0; done < bytes.length;) {
            done += writeSync(descriptor, bytes, done, bytes.length - done, start + position + done)
          }
        },
      }
    },
    close() {
      if (opened === undefined) return
      closeSync(opened)
      opened = undefined
      removeFile(path)
    },
  }
}
