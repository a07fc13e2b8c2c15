// NIfTI-1 and NIfTI-2 in one file, plain or gzipped.
import { createGzip } from 'node:zlib'
import { product } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import type { Triple } from '#shared/samples/volumes'
import { openStream, TRAILING_BYTES } from '../byte-stream'
import { swapBytes, toVoxels, type Element, type Scaling } from '../elements'
import type { VolumeFile, Voxels, Written } from '../format'
import { checkSize } from '../geometry'
import { ARRAYS, planeBytes, writeAside, writeParts } from '../writing'
import { firstVoxelOffset, headerBytes, LONGEST_HEADER, parseHeader, type Header } from './header'
import { spaceOf } from './space'

const ELEMENTS: Record<number, Element | undefined> = {
  2: { kind: 'uint', bytes: 1 },
  4: { kind: 'int', bytes: 2 },
  8: { kind: 'int', bytes: 4 },
  16: { kind: 'float', bytes: 4 },
  64: { kind: 'float', bytes: 8 },
  256: { kind: 'int', bytes: 1 },
  512: { kind: 'uint', bytes: 2 },
  768: { kind: 'uint', bytes: 4 },
  1024: { kind: 'int', bytes: 8 },
  1280: { kind: 'uint', bytes: 8 },
}
const UNREAD: Record<number, string> = {
  128: 'colour',
  2304: 'colour',
  32: 'complex',
  1792: 'complex',
  2048: 'complex',
}
const DATATYPES = { uint8: 2, uint16: 512, float32: 16 }

function elementOf(path: string, { datatype: [code] }: Header): Element {
  const element = ELEMENTS[code]
  if (element) return element
  const what = code in UNREAD ? ` (${UNREAD[code]})` : ''
  throw new InputError(`${path}: its datatype is ${code}${what}. Expected integers or floats of up to 64 bits.`)
}

function shapeOf(path: string, { dim: [axes, ...all] }: Header): { channels: number; size: Triple } {
  if (axes < 2 || axes > 7) throw new InputError(`${path}: its header gives ${axes} axes, and an image has 2 to 5.`)
  const [width, height, depth = 1, ...rest] = all.slice(0, axes)
  const [fourth = 1, fifth = 1, ...beyond] = rest
  if ((fourth !== 1 && fifth !== 1) || beyond.some((length) => length !== 1)) {
    const shape = all.slice(0, axes).join(' × ')
    throw new InputError(`${path}: its shape is ${shape}. Expected channels on the fourth or the fifth axis only.`)
  }
  checkSize(path, fourth * fifth, [depth, height, width])
  return { channels: fourth * fifth, size: [depth, height, width] }
}

function scalingOf(path: string, { scaling: [slope, intercept] }: Header): Scaling | undefined {
  if (slope === 0 || !Number.isFinite(slope)) return undefined
  if (!Number.isFinite(intercept)) throw new InputError(`${path}: scl_inter in its header is ${intercept}.`)
  return slope === 1 && intercept === 0 ? undefined : { slope, intercept }
}

function offsetOf(path: string, { voxOffset: [offset], version }: Header): number {
  if (offset === 0) return firstVoxelOffset(version)
  if (Number.isInteger(offset) && offset >= firstVoxelOffset(version)) return offset
  throw new InputError(`${path}: vox_offset in its header is ${offset}, where no voxels can start.`)
}

async function readHeader(path: string): Promise<{ header: Header; mostBytes: number }> {
  const stream = openStream(path)
  const bytes = Buffer.alloc(LONGEST_HEADER)
  try {
    const length = await stream.take(bytes.length, bytes)
    return { header: parseHeader(path, bytes.subarray(0, length)), mostBytes: stream.mostBytes }
  } finally {
    await stream.close()
  }
}

export function writeNifti(path: string, like: Header, size: Triple, volume: Written): Promise<void> {
  const hasSameShape = product(like.dim.slice(4, like.dim[0] + 1)) === volume.channels
  const header = headerBytes({
    ...like,
    dim: hasSameShape ? like.dim : [volume.channels > 1 ? 4 : 3, ...size.toReversed(), volume.channels, 1, 1, 1],
    datatype: [DATATYPES[volume.type]],
    bitpix: [8 * ARRAYS[volume.type].BYTES_PER_ELEMENT],
    // Channels are not time, so its step and unit are left behind.
    pixdim: [...like.pixdim.slice(0, 4), 1, 1, 1, 1],
    units: [like.units[0] & 7],
    scaling: [1, 0],
  })
  function* parts(): Generator<Uint8Array> {
    yield header
    yield* planeBytes(volume, size)
  }
  const packer = /\.gz$/i.test(path) ? createGzip() : undefined
  return writeAside(path, (aside) => writeParts(aside, new Uint8Array(), parts(), packer))
}

export async function openNifti(path: string): Promise<VolumeFile> {
  const { header, mostBytes } = await readHeader(path)
  const { channels, size } = shapeOf(path, header)
  const element = elementOf(path, header)
  const scaling = scalingOf(path, header)
  const offset = offsetOf(path, header)
  const count = channels * size[0]
  const length = size[1] * size[2] * element.bytes
  if (offset + count * length > mostBytes) {
    const needed = formatCount(offset + count * length)
    throw new InputError(`${path}: the file is too short for the ${needed} bytes that its header promises.`)
  }

  async function* planes(): AsyncGenerator<Voxels> {
    const stream = openStream(path)
    try {
      await stream.take(offset)
      for (let index = 0; index < count; index++) {
        const stored = new Uint8Array(length)
        if ((await stream.take(length, stored)) < length) {
          throw new InputError(`${path}: the file ends in plane ${index + 1} of ${count}.`)
        }
        if (index === count - 1) await stream.take(TRAILING_BYTES)
        if (!header.isLittleEndian) swapBytes(stored, element)
        yield toVoxels(stored, element, scaling)
      }
    } finally {
      await stream.close()
    }
  }

  return {
    place: path,
    channels,
    size,
    ...spaceOf(header),
    planes,
    writeLike: (target, volume) => writeNifti(target, header, size, volume),
    close() {},
  }
}
