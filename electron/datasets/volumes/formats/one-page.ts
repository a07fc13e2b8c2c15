// Tells a TIFF picture from a stack.
import { closeSync } from 'node:fs'
import { openFile } from '#electron/files/disk'
import { InputError } from '#shared/errors'
import { readTiff } from './tiff/directories'

/** ImageJ and tifffile may give a whole stack one page, and say so in its description. */
const STACK = /^images=(?!1$)|"truncated": ?true/m
/** tifffile stores an array of 3 or 4 planes as the colours of one page. */
const FEW_PLANES = /^\{"shape": \[[34], \d+, (?![1-4]\])\d+\]\}$/

/** False for a damaged file, whose fault is told when it is read. */
export function isOnePage(path: string): boolean {
  const source = { path, ...openFile(path) }
  try {
    const tiff = readTiff(source)
    if (tiff.offsets.length > 1) return false
    const description = tiff.page(0).text('ImageDescription')
    return !STACK.test(description) && !FEW_PLANES.test(description)
  } catch (error) {
    if (error instanceof InputError) return false
    throw error
  } finally {
    closeSync(source.descriptor)
  }
}
