// NRRD, with its data attached or in other files. The libraries for it read a whole volume into memory.
import { createGzip } from 'node:zlib'
import { product, range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import type { Triple } from '#shared/samples/volumes'
import type { Element } from '../elements'
import type { Opening, VolumeFile, VolumeFormat, Written } from '../format'
import { openRaster, type Raster } from '../raster/raster'
import { headerLines, numbersOf } from '../raster/text-header'
import { planeBytes, writeAside, writeParts } from '../writing'
import { dataFilesOf, readHeader, type Header } from './header'
import { segmentation } from './segments'
import { spaceOf, spatialAxes, vectorsOf } from './space'

const INTEGERS: [RegExp, number][] = [
  [/^(char|int8(_t)?)$/, 1],
  [/^(short( int)?|int16(_t)?)$/, 2],
  [/^(int|int32(_t)?)$/, 4],
  [/^(long ?long( int)?|int64(_t)?)$/, 8],
]
const ENCODINGS: [RegExp, Raster['encoding']][] = [
  [/^raw$/, 'raw'],
  [/^(gz|gzip)$/, 'compressed'],
  [/^(ascii|text|txt)$/, 'decimal'],
  [/^hex$/, 'hex'],
]
const TYPES = { uint8: 'uint8', uint16: 'uint16', float32: 'float' }
const MOST_AXES = 16

function required({ path, fields }: Header, name: string): string {
  const value = fields.get(name)
  if (!value) throw new InputError(`${path}: its header lacks the field "${name}".`)
  return value.toLowerCase()
}

function elementOf(header: Header): Element {
  const type = required(header, 'type')
  if (type === 'float' || type === 'double') return { kind: 'float', bytes: type === 'float' ? 4 : 8 }
  const bytes = INTEGERS.find(([name]) => name.test(type.replace(/^(unsigned |signed |u)/, '')))?.[1]
  if (bytes) return { kind: type.startsWith('u') ? 'uint' : 'int', bytes }
  throw new InputError(`${header.path}: its type is ${quote(type)}. Expected integers or floats.`)
}

function encodingOf(header: Header): Raster['encoding'] {
  const given = required(header, 'encoding')
  const encoding = ENCODINGS.find(([name]) => name.test(given))?.[1]
  if (encoding) return encoding
  const name = /^bz(ip)?2$/.test(given) ? 'bzip2' : quote(given)
  throw new InputError(
    `${header.path}: its encoding is ${name}, which Foldwise does not read. Convert it with: unu save -f nrrd -e gzip -i IN -o OUT.nrrd`,
  )
}

function isBigEndian(header: Header): boolean {
  const endian = required(header, 'endian')
  if (endian === 'big' || endian === 'little') return endian === 'big'
  throw new InputError(`${header.path}: its endian is ${quote(endian)}. Expected little or big.`)
}

function sizesOf(header: Header): number[] {
  const sizes = numbersOf(required(header, 'sizes'))
  const dimension = Number(required(header, 'dimension'))
  if (sizes.length === dimension && dimension <= MOST_AXES) return sizes
  throw new InputError(`${header.path}: its dimension is ${dimension}, and it gives ${sizes.length} sizes.`)
}

function afterLines(path: string, start: number, lines: number): number {
  if (lines === 0) return start
  for (const { number, end } of headerLines(path, start)) if (number === lines) return end
  throw new InputError(`${path}: it does not have the ${lines} lines that are to be skipped.`)
}

function rasterOf(header: Header, sizes: number[], axes: number[], dataset?: string): Raster {
  const { path, fields } = header
  const others = range(sizes.length).filter((axis) => !axes.includes(axis) && sizes[axis] !== 1)
  if (others.length > 1) {
    throw new InputError(`${path}: its sizes are ${sizes.join(' × ')}. Expected one axis of channels at the most.`)
  }
  const element = elementOf(header)
  const encoding = encodingOf(header)
  const [width, height, depth = 1] = axes.map((axis) => sizes[axis])
  const named = dataFilesOf(header, dataset).map((file) => ({ path: file, start: 0 }))
  const lines = Number(fields.get('lineskip') ?? 0)
  const faster = axes.filter((axis) => axis < others[0]).length
  return {
    path,
    element,
    encoding,
    isBigEndian: element.bytes > 1 && encoding !== 'decimal' && isBigEndian(header),
    channels: product(others.map((axis) => sizes[axis])),
    size: [depth, height, width],
    channelAxis: faster === axes.length ? 3 : faster,
    files: (named.length > 0 ? named : [{ path, start: header.end }]).map((file) => ({
      path: file.path,
      start: afterLines(file.path, file.start, lines),
    })),
    skip: Number(fields.get('byteskip') ?? 0),
  }
}

/** The lines that say where the voxels lie. Nothing else is copied, since a header may say who the patient is. */
function placeLines({ fields }: Header, axes: number[], { spacing }: VolumeFile, hasChannels: boolean): string[] {
  const directions = vectorsOf(fields.get('spacedirections'))
  const perAxis = (values: readonly unknown[], last: string): string =>
    [...values, ...(hasChannels ? [last] : [])].join(' ')
  if (!directions.some(Boolean)) {
    return spacing ? [`spacings: ${perAxis(spacing.toReversed().slice(0, axes.length), 'nan')}`] : []
  }
  const shown = (vector: number[] | null): string => `(${vector?.slice(0, 3).join(',')})`
  const steps = axes.map((axis) => directions[axis])
  const coordinates = Math.min(3, steps[0]?.length ?? 0)
  const space = fields.get('space')?.replace(/-time$|(?<=^(RAS|LAS|LPS))T$/i, '')
  const origin = vectorsOf(fields.get('spaceorigin')).at(0)
  const units = fields.get('spaceunits')?.match(/"[^"]*"/g)
  const unnamed = coordinates === 3 ? 'space: left-posterior-superior' : `space dimension: ${coordinates}`
  return [
    space ? `space: ${space}` : unnamed,
    `space directions: ${perAxis(steps.map(shown), 'none')}`,
    ...(origin ? [`space origin: ${shown(origin)}`] : []),
    ...(units ? [`space units: ${units.slice(0, coordinates).join(' ')}`] : []),
  ]
}

function write(path: string, place: string[], sizes: number[], size: Triple, volume: Written): Promise<void> {
  const channels = volume.channels > 1 ? [volume.channels] : []
  const lines = [
    'NRRD0004',
    `type: ${TYPES[volume.type]}`,
    `dimension: ${sizes.length + channels.length}`,
    `sizes: ${[...sizes, ...channels].join(' ')}`,
    ...place,
    `kinds: ${[...sizes.map(() => 'domain'), ...channels.map(() => 'list')].join(' ')}`,
    'endian: little',
    'encoding: gzip',
  ]
  const header = Buffer.from(`${lines.join('\n')}\n\n`)
  return writeAside(path, (aside) => writeParts(aside, header, planeBytes(volume, size), createGzip()))
}

function open(path: string, { dataset }: Opening): VolumeFile {
  const header = readHeader(path)
  const sizes = sizesOf(header)
  const axes = spatialAxes(header, sizes)
  const raster = rasterOf(header, sizes, axes, dataset)
  const space = spaceOf(header, axes)
  const file: VolumeFile = {
    ...openRaster(raster),
    ...space,
    ...segmentation(header, raster, space.notes),
    writeLike(target, volume) {
      const place = placeLines(header, axes, file, volume.channels > 1)
      return write(target, place, raster.size.toReversed().slice(0, axes.length), raster.size, volume)
    },
  }
  if (file.channels > 1) file.notes.push(`An axis of ${file.channels} that is not in space is read as channels.`)
  return file
}

export const nrrdFormat: VolumeFormat = {
  name: 'NRRD',
  extensions: ['.nrrd', '.nhdr'],
  writtenAs: '.nrrd',
  open,
  companionsOf: (path, dataset) => dataFilesOf(readHeader(path), dataset),
}
