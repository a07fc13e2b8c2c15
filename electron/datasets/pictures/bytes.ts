// Reads the small pieces of a file's header without a call to the system for each.
import { readAt } from '#electron/files/disk'
import { InputError } from '#shared/errors'
import { formatBytes } from '#shared/format'
import type { Source } from '../volumes/formats/tiff/directories'
import { damaged, PICTURE_LIMITS } from './picture'

const BLOCK_BYTES = 2 ** 14

export type BytesAt = (offset: number, length: number) => Buffer

export function bytesIn({ path, descriptor, size }: Source): BytesAt {
  let block = Buffer.alloc(0)
  let start = 0
  return (offset, length) => {
    if (offset < start || offset + length > start + block.length) {
      if (offset + length > size) throw damaged(path, 'the file is cut short')
      if (length > PICTURE_LIMITS.bytes) {
        throw new InputError(`${path}: a PNG or JPEG file may have up to ${formatBytes(PICTURE_LIMITS.bytes)}.`)
      }
      block = Buffer.allocUnsafe(Math.min(Math.max(length, BLOCK_BYTES), size - offset))
      start = offset
      if (readAt(descriptor, block, offset) < block.length) throw damaged(path, 'the file is cut short')
    }
    return block.subarray(offset - start, offset - start + length)
  }
}
