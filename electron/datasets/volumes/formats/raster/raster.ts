// An array that a header describes and that lies in one or more files, as in NRRD and MetaImage, read plane by plane.
import { statOf } from '#electron/files/disk'
import { product, range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatBytes, formatCount, plural } from '#shared/format'
import type { Triple } from '#shared/samples/volumes'
import { BEST_RATIO, openStream, TRAILING_BYTES, type ByteStream } from '../byte-stream'
import { swapBytes, toVoxels, type Element } from '../elements'
import type { VolumeFile, Voxels } from '../format'
import { checkSize } from '../geometry'
import { fromDecimals, fromHex } from './text-data'

/** Of a plane with all its channels, where they are interleaved. */
const SLAB_BYTES = 2 ** 29
/** Interleaved channels take a pass each, but for those that fit in this much memory. */
const HELD_BYTES = 2 ** 25

/** As a skip: the voxels are the last bytes of the data. */
export const AT_THE_END = -1

export interface Raster {
  /** The header's. */
  path: string
  element: Element
  isBigEndian: boolean
  encoding: 'raw' | 'compressed' | 'decimal' | 'hex'
  channels: number
  size: Triple
  /** How many of width, height and depth change faster than the channel. */
  channelAxis: number
  /** Each holds an equal share of the values, from byte `start` on. */
  files: { path: string; start: number }[]
  /** Bytes to pass over in each, once it is decompressed. */
  skip: number
}

const FLOAT64: Element = { kind: 'float', bytes: 8 }

const elementOf = ({ encoding, element }: Raster): Element => (encoding === 'decimal' ? FLOAT64 : element)

const valuesInEach = ({ channels, size, files }: Raster): number => (channels * product(size)) / files.length

function checkFiles(raster: Raster): void {
  const { path, files, size, channels, encoding, element, skip } = raster
  const values = valuesInEach(raster)
  if (!Number.isInteger(values) || (values % size[2] !== 0 && files.length > 1)) {
    const shape = [...size, ...(channels > 1 ? [channels] : [])].join(' × ')
    throw new InputError(`${path}: it names ${plural(files.length, 'data file')}, which cannot share ${shape} values.`)
  }
  if (!Number.isSafeInteger(skip) || skip < AT_THE_END || (skip < 0 && ['decimal', 'hex'].includes(encoding))) {
    throw new InputError(`${path}: its header says to skip ${skip} bytes, which cannot be done.`)
  }
  const needed =
    Math.max(0, skip) + values * { raw: element.bytes, compressed: element.bytes, decimal: 1, hex: 2 }[encoding]
  for (const file of files) {
    if (needed > (statOf(file.path).size - file.start) * (encoding === 'compressed' ? BEST_RATIO : 1)) {
      const whose = file.path === path ? 'its header' : path
      throw new InputError(
        `${file.path}: the file is too short for the ${formatCount(needed)} bytes that ${whose} promises.`,
      )
    }
  }
}

async function lengthOfData(path: string, start: number, isCompressed: boolean, most: number): Promise<number> {
  const stream = openStream(path, start, isCompressed)
  try {
    const length = await stream.take(isCompressed ? most + 1 : Infinity)
    if (length <= most || !isCompressed) return length
    throw new InputError(`${path}: up to ${formatBytes(TRAILING_BYTES)} may come before its voxels.`)
  } finally {
    await stream.close()
  }
}

async function openData(raster: Raster, { path, start }: Raster['files'][number], bytes: number): Promise<ByteStream> {
  const { encoding, skip } = raster
  const isCompressed = encoding === 'compressed'
  const before = skip < 0 ? (await lengthOfData(path, start, isCompressed, bytes + TRAILING_BYTES)) - bytes : skip
  const stream = openStream(path, start, isCompressed)
  try {
    await stream.take(Math.max(0, before))
  } catch (error) {
    await stream.close()
    throw error
  }
  if (encoding === 'decimal') return fromDecimals(stream, path, valuesInEach(raster))
  return encoding === 'hex' ? fromHex(stream, path) : stream
}

/** All the data, through all its files, in pieces of this many bytes. */
async function* slabsOf(raster: Raster, length: number): AsyncGenerator<Uint8Array> {
  const bytes = valuesInEach(raster) * elementOf(raster).bytes
  let slab = new Uint8Array(length)
  let filled = 0
  for (const file of raster.files) {
    const stream = await openData(raster, file, bytes)
    try {
      for (let done = 0; done < bytes;) {
        const wanted = Math.min(length - filled, bytes - done)
        const taken = await stream.take(wanted, slab.subarray(filled))
        done += taken
        filled += taken
        if (taken < wanted) {
          const [found, all] = [done, bytes].map((count) => formatCount(Math.floor(count / elementOf(raster).bytes)))
          throw new InputError(`${file.path}: the data ends after ${found} of ${all} values.`)
        }
        if (done === bytes && raster.encoding === 'compressed') await stream.take(TRAILING_BYTES)
        if (filled < length) continue
        yield slab
        slab = new Uint8Array(length)
        filled = 0
      }
    } finally {
      await stream.close()
    }
  }
}

/** One channel of values in which each channel in turn has a run of this length. */
export function channelOf(values: Voxels, channel: number, channels: number, run = 1): Voxels {
  const plane = new (values.constructor as new (length: number) => Voxels)(values.length / channels)
  for (let at = 0, from = channel * run; at < plane.length; from += (channels - 1) * run) {
    for (const end = at + run; at < end;) plane[at++] = values[from++]
  }
  return plane
}

export function openRaster(raster: Raster): Pick<VolumeFile, 'place' | 'channels' | 'size' | 'planes' | 'close'> {
  const { path, channels, size, channelAxis } = raster
  checkSize(path, channels, size)
  checkFiles(raster)
  const element = elementOf(raster)
  const together = channelAxis < 3 ? channels : 1
  const slabBytes = together * size[1] * size[2] * element.bytes
  if (slabBytes > SLAB_BYTES) {
    throw new InputError(`${path}: a plane with all its channels may be up to ${formatBytes(SLAB_BYTES)}.`)
  }

  async function* slabs(): AsyncGenerator<Voxels> {
    for await (const slab of slabsOf(raster, slabBytes)) {
      if (raster.isBigEndian && raster.encoding !== 'decimal') swapBytes(slab, element)
      yield toVoxels(slab, element)
    }
  }

  async function* byChannel(): AsyncGenerator<Voxels> {
    const run = product(size.toReversed().slice(0, channelAxis))
    const inPass = 1 + Math.floor(HELD_BYTES / (product(size) * Float32Array.BYTES_PER_ELEMENT))
    for (let first = 0; first < channels; first += inPass) {
      const held = range(Math.min(inPass, channels - first) - 1).map((): Voxels[] => [])
      for await (const slab of slabs()) {
        held.forEach((planes, index) => planes.push(channelOf(slab, first + 1 + index, channels, run)))
        yield channelOf(slab, first, channels, run)
      }
      yield* held.flat()
    }
  }

  return { place: path, channels, size, planes: together > 1 ? byChannel : slabs, close() {} }
}
