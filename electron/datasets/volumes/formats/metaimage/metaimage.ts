// ITK's MetaImage: .mha with its data, or .mhd with its data in other files.
import { closeSync, openSync, statSync, writeSync } from 'node:fs'
import { createDeflate } from 'node:zlib'
import { bytesOf } from '#electron/files/disk'
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import type { Triple } from '#shared/samples/volumes'
import type { Element } from '../elements'
import type { Opening, VolumeFile, VolumeFormat, Written } from '../format'
import { LPS, millimetresIn, placedAt } from '../geometry'
import { openRaster, type Raster } from '../raster/raster'
import { numbersOf } from '../raster/text-header'
import { ARRAYS, writeAside, writeParts } from '../writing'
import { dataFilesOf, fieldOf, readHeader, type Header } from './header'

/** A LONG has four bytes on every machine. */
const INTEGER_BYTES = new Map(Object.entries({ CHAR: 1, SHORT: 2, INT: 4, LONG: 4, LONG_LONG: 8 }))
const TYPES = { uint8: 'MET_UCHAR', uint16: 'MET_USHORT', float32: 'MET_FLOAT' }
const MOST_AXES = 10
/** Room for the length of the compressed data, which ITK needs and which is known last. */
const SIZE_DIGITS = 15

/** Of the axes in space, in millimetres and LPS. */
interface Place {
  spacing: number[]
  directions: number[][]
  origin: number[]
}

const isTrue = (text = ''): boolean => /^[t1]/i.test(text)

function required(header: Header, name: string): string {
  const value = fieldOf(header, name)
  if (!value) throw new InputError(`${header.path}: its header lacks the field "${name}".`)
  return value
}

function elementOf(header: Header): Element {
  const type = required(header, 'ElementType')
  const name = type.toUpperCase().replace(/^MET_|_ARRAY$/g, '')
  if (name === 'FLOAT' || name === 'DOUBLE') return { kind: 'float', bytes: name === 'FLOAT' ? 4 : 8 }
  const bytes = INTEGER_BYTES.get(name.replace(/^U/, ''))
  if (bytes) return { kind: name.startsWith('U') ? 'uint' : 'int', bytes }
  throw new InputError(`${header.path}: its ElementType is ${quote(type)}. Expected integers or floats.`)
}

function sizesOf(header: Header): number[] {
  const { path } = header
  const type = fieldOf(header, 'ObjectType') ?? 'Image'
  if (!/^image$/i.test(type)) throw new InputError(`${path}: its ObjectType is ${quote(type)}. Expected Image.`)
  const axes = Number(required(header, 'NDims'))
  const sizes = numbersOf(required(header, 'DimSize'))
  if (sizes.length < axes || !Number.isInteger(axes) || axes < 2 || axes > MOST_AXES) {
    throw new InputError(`${path}: NDims is ${axes}, and DimSize has ${sizes.length} numbers. Expected 2 to 4 of each.`)
  }
  return sizes.slice(0, axes)
}

function rasterOf(header: Header, sizes: readonly number[], dataset?: string): Raster {
  const { path } = header
  const [width, height, depth = 1, fourth = 1, ...beyond] = sizes
  const components = Number(fieldOf(header, 'ElementNumberOfChannels') ?? 1)
  if ((fourth !== 1 && components !== 1) || beyond.some((length) => length !== 1)) {
    const shape = [...sizes, ...(components === 1 ? [] : [components])].join(' × ')
    throw new InputError(`${path}: its shape is ${shape}. Expected one axis of channels at the most.`)
  }
  const named = dataFilesOf(header, dataset)
  const skip = Number(fieldOf(header, 'HeaderSize') ?? 0)
  const isCompressed = isTrue(fieldOf(header, 'CompressedData')) || named.some(({ isZipped }) => isZipped)
  const binary = isCompressed ? 'compressed' : 'raw'
  // HeaderSize counts from the start of the file that has the data, and before it is decompressed.
  const start = Number.isSafeInteger(skip) && skip > 0 ? skip : undefined
  return {
    path,
    element: elementOf(header),
    isBigEndian: isTrue(fieldOf(header, 'BinaryDataByteOrderMSB', 'ElementByteOrderMSB')),
    encoding: isTrue(fieldOf(header, 'BinaryData') ?? 'True') ? binary : 'decimal',
    channels: fourth * components,
    size: [depth, height, width],
    channelAxis: components > 1 ? 0 : 3,
    files:
      named.length > 0
        ? named.map((file) => ({ path: file.path, start: start ?? 0 }))
        : [{ path, start: start ?? header.end }],
    skip: start ? 0 : skip,
  }
}

/** Undefined if the header says nothing of it. AnatomicalOrientation only repeats the matrix, and ITK ignores it too. */
function placeOf(header: Header, axes: number): Place | undefined {
  const given = [
    fieldOf(header, 'ElementSpacing', 'ElementSize'),
    fieldOf(header, 'TransformMatrix', 'Rotation', 'Orientation'),
    fieldOf(header, 'Offset', 'Position', 'Origin'),
  ]
  if (!given.some(Boolean)) return undefined
  const [spacing, matrix, origin] = given.map((text) => (text ? numbersOf(text) : undefined))
  const unit = millimetresIn(fieldOf(header, 'DistanceUnits')) || 1
  const spatial = range(Math.min(3, axes))
  // Some writers give a flat image the matrix of a volume.
  const pitch = matrix?.length === 9 ? 3 : axes
  return {
    spacing: spatial.map((axis) => unit * (spacing ? spacing[axis] : 1)),
    directions: spatial.map((axis) =>
      spatial.map((own) => (matrix ? matrix[axis * pitch + own] : Number(axis === own))),
    ),
    origin: spatial.map((axis) => unit * (origin?.at(axis) ?? 0)),
  }
}

function* interleaved(volume: Written, [depth, height, width]: Triple): Generator<Uint8Array> {
  const { channels } = volume
  const slab = new ARRAYS[volume.type](height * width * channels)
  for (let z = 0; z < depth; z++) {
    for (const channel of range(channels)) {
      const plane = volume.plane(channel, z)
      for (let at = 0; at < plane.length; at++) slab[at * channels + channel] = plane[at]
    }
    yield bytesOf(slab)
  }
}

function write(path: string, size: Triple, axes: number, place: Place | undefined, volume: Written): Promise<void> {
  const fields = {
    ObjectType: 'Image',
    NDims: axes,
    BinaryData: 'True',
    BinaryDataByteOrderMSB: 'False',
    CompressedData: 'True',
    CompressedDataSize: '0'.repeat(SIZE_DIGITS),
    ...(place && {
      TransformMatrix: place.directions.flat().join(' '),
      Offset: place.origin.join(' '),
      ElementSpacing: place.spacing.join(' '),
    }),
    DimSize: size.toReversed().slice(0, axes).join(' '),
    ElementNumberOfChannels: volume.channels,
    ElementType: TYPES[volume.type],
    ElementDataFile: 'LOCAL',
  }
  const header = Buffer.from(
    Object.entries(fields)
      .map(([name, value]) => `${name} = ${value}\n`)
      .join(''),
  )
  return writeAside(path, async (aside) => {
    await writeParts(aside, header, interleaved(volume, size), createDeflate())
    const length = String(statSync(aside).size - header.length).padEnd(SIZE_DIGITS)
    const descriptor = openSync(aside, 'r+')
    try {
      writeSync(descriptor, length, header.indexOf(fields.CompressedDataSize))
    } finally {
      closeSync(descriptor)
    }
  })
}

function open(path: string, { dataset }: Opening): VolumeFile {
  const header = readHeader(path)
  const sizes = sizesOf(header)
  const raster = rasterOf(header, sizes, dataset)
  const place = placeOf(header, sizes.length)
  const steps = place?.directions.map((direction, axis) => direction.map((part) => part * place.spacing[axis]))
  const space = place && steps ? placedAt(steps, place.origin, LPS) : { spacing: null, affine: null, notes: [] }
  const file = openRaster(raster)
  if (sizes.length > 3 && sizes[3] > 1) space.notes.push(`The fourth axis, of ${sizes[3]}, is read as channels.`)
  return {
    ...file,
    ...space,
    writeLike: (target, volume) =>
      write(target, raster.size, Math.min(3, sizes.length), space.affine ? place : undefined, volume),
  }
}

export const metaImageFormat: VolumeFormat = {
  name: 'MetaImage',
  extensions: ['.mha', '.mhd'],
  writtenAs: '.mha',
  open,
  companionsOf: (path, dataset) => dataFilesOf(readHeader(path), dataset).map((file) => file.path),
}
