// A TIFF or BigTIFF file as a volume: a plain stack of pages, or one that ImageJ, OME or tifffile describes.
// No library reads it: geotiff, utif2 and tiff each fail on files that tifffile writes, such as BigTIFF, 64-bit
// integers, or big-endian values with a predictor.
import { closeSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { openFile } from '#electron/files/disk'
import { sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { plural } from '#shared/format'
import type { Triple } from '#shared/samples/volumes'
import type { VolumeFile, Voxels } from '../format'
import { checkSize } from '../geometry'
import { UNCOMPRESSED } from './codecs'
import { checkInside, readTiff, type Tiff } from './directories'
import { imagejStack } from './imagej'
import { isOme, omeStack } from './ome'
import { kindOf, pageOf, type Page } from './page'
import { readPlane } from './pixels'
import { shapedStack } from './shaped'
import { checkAxes, lengthOf, positionOf, type Axis, type Stack } from './stack'
import { writeTiff } from './writer'

function stackOf(tiff: Tiff, first: Page): Stack {
  const directory = tiff.page(0)
  const pages = tiff.offsets.length
  const description = directory.text('ImageDescription')
  if (description.startsWith('ImageJ=')) return imagejStack(description, directory, first.samples, pages)
  if (isOme(description)) return omeStack(tiff.path, description, first.samples, pages)
  const axes: Axis[] = [
    ['Z', pages],
    ['S', first.samples],
  ]
  return shapedStack(tiff.path, directory, first, pages) ?? { axes, spacing: null, notes: [] }
}

function packedPage(tiff: Tiff, first: Page, index: number): Page {
  const { offsets, lengths } = first.segments
  const place = `${tiff.path}, page ${index + 1}`
  const length = sum(lengths)
  checkInside(tiff, place, offsets[0] + index * length, length)
  return { ...first, place, segments: { ...first.segments, offsets: offsets.map((at) => at + index * length) } }
}

function listedPage(tiff: Tiff, first: Page, index: number): Page {
  const page = pageOf(tiff, tiff.page(index))
  if (kindOf(page) === kindOf(first)) return page
  throw new InputError(`${page.place}: it is ${kindOf(page)}, but the first page is ${kindOf(first)}.`)
}

function volumeOf(tiff: Tiff): Omit<VolumeFile, 'close'> {
  const { path } = tiff
  const first = pageOf(tiff, tiff.page(0))
  const { axes, spacing, notes, order, isPacked } = stackOf(tiff, first)
  checkAxes(path, axes)
  const channels = lengthOf(axes, 'CS')
  const pages = lengthOf(axes) / first.samples
  const size: Triple = [lengthOf(axes, 'Z'), first.height, first.width]
  checkSize(path, channels, size)
  const pageAt = isPacked && first.compression === UNCOMPRESSED && Number.isInteger(pages) ? packedPage : listedPage
  if (pageAt === listedPage && pages !== tiff.offsets.length) {
    const found = tiff.offsets.length
    throw new InputError(`${path}: its description calls for ${plural(pages, 'page')}, but it has ${found}.`)
  }
  // A file that is cut short is refused now, and not after a long read.
  pageAt(tiff, first, pages - 1)

  async function* planes(): AsyncGenerator<Voxels> {
    for (let channel = 0; channel < channels; channel++) {
      for (let depth = 0; depth < size[0]; depth++) {
        const position = positionOf(axes, channel, depth)
        const index = Math.floor(position / first.samples)
        yield readPlane(tiff, pageAt(tiff, first, order?.[index] ?? index), position % first.samples)
        await setImmediate()
      }
    }
  }

  const writeLike: VolumeFile['writeLike'] = (target, volume) => writeTiff(target, size, spacing, volume)
  return { place: path, channels, size, spacing, affine: null, notes, planes, writeLike }
}

export function openTiff(path: string): VolumeFile {
  const source = { path, ...openFile(path) }
  const close = (): void => {
    if (source.descriptor >= 0) closeSync(source.descriptor)
    source.descriptor = -1
  }
  try {
    // One object, so that a read after closing fails and cannot reach another file with the same descriptor.
    return { ...volumeOf(Object.assign(source, readTiff(source))), close }
  } catch (error) {
    close()
    throw error
  }
}
