// Tells a TIFF picture from a stack.
import { closeSync } from 'node:fs'
import { openFile } from '#electron/files/disk'
import { InputError } from '#shared/errors'
import { readTiff } from './tiff/directories'

/** ImageJ and tifffile may give a whole stack one page, and say so in its description. */
const STACK = /^images=(?!1$)|"truncated": ?true/m

/** False for a damaged file, whose fault is told when it is read. */
export function isOnePage(path: string): boolean {
  const source = { path, ...openFile(path) }
  try {
    const tiff = readTiff(source)
    return tiff.offsets.length === 1 && !STACK.test(tiff.page(0).text('ImageDescription'))
  } catch (error) {
    if (error instanceof InputError) return false
    throw error
  } finally {
    closeSync(source.descriptor)
  }
}
