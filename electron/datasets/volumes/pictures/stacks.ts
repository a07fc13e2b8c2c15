// tifffile stores an array of three or four planes as one page in colour. Such a file is a volume, and no picture.
import { closeSync } from 'node:fs'
import { openFile } from '#electron/files/disk'
import { readTiff } from '../formats/tiff/directories'
import { pageOf } from '../formats/tiff/page'
import { shapedStack } from '../formats/tiff/shaped'
import { lengthOf } from '../formats/tiff/stack'

/** For a file that looks like a picture. */
export function hidesStack(path: string): boolean {
  if (!/\.tiff?$/i.test(path)) return false
  const source = { path, ...openFile(path) }
  try {
    const tiff = readTiff(source)
    const first = tiff.page(0)
    if (!first.text('ImageDescription').startsWith('{')) return false
    return lengthOf(shapedStack(path, first, pageOf(tiff, first), 1)?.axes ?? [], 'Z') > 1
  } finally {
    closeSync(source.descriptor)
  }
}
