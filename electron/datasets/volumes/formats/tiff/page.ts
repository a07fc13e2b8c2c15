// How one page of a TIFF file is stored: its type, and its strips or tiles.
import { InputError } from '#shared/errors'
import { formatBytes } from '#shared/format'
import { isReadable, type Element } from '../elements'
import { checkSize } from '../geometry'
import { reverseBits } from './bits'
import { CODECS, JPEG, OTHER_CODECS, UNCOMPRESSED, type Codec, type Compression } from './codecs'
import { checkInside, type Directory, type Source } from './directories'
import { FAX, faxCodec } from './fax'
import { jpegCodec } from './jpeg'

const KINDS: Record<number, Element['kind'] | undefined> = { 1: 'uint', 2: 'int', 3: 'float', 4: 'uint' }
const MOST_SEGMENT_BYTES = 2 ** 29
const BEST_JPEG_RATIO = 1536

/** Values of the tag PhotometricInterpretation. */
export const COLOURS = { whiteIsZero: 0, grey: 1, rgb: 2, palette: 3, inks: 5, ycbcr: 6 }

export interface Page {
  place: string
  height: number
  width: number
  samples: number
  /** The samples that lie side by side: all of them, or 1 if each has its own segments. */
  interleaved: number
  element: Element
  bits: number
  /** One of `COLOURS`, or another. YCbCr comes as RGB. */
  colours: number
  compression: number
  unpack: Codec
  predictor: number
  /** Strips or tiles. */
  segments: { height: number; width: number; rowBytes: number; offsets: number[]; lengths: number[] }
}

export const kindOf = ({ height, width, samples, element, bits }: Page): string =>
  `${height} × ${width}${samples > 1 ? ` × ${samples}` : ''} of ${element.kind}${bits}`

function typeOf(directory: Directory): Pick<Page, 'element' | 'bits'> {
  const bits = directory.number('BitsPerSample', 1)
  const format = directory.number('SampleFormat', 1)
  const kind = KINDS[format]
  const element = kind && { kind, bytes: kind === 'uint' && bits < 16 ? Math.ceil(bits / 8) : bits / 8 }
  const isMixed = (['BitsPerSample', 'SampleFormat'] as const).some(
    (tag) => directory.has(tag) && new Set(directory.numbers(tag)).size > 1,
  )
  if (element && isReadable(element) && !isMixed) return { element, bits }
  const found = isMixed ? 'samples of different types' : `${bits} bits in sample format ${format}`
  throw new InputError(`${directory.place}: expected integers or floats of 8, 16, 32 or 64 bits, found ${found}.`)
}

/** Fax and JPEG, which must know the shape of a strip or a tile. */
function pictureCodec(directory: Directory, width: number, samples: number): Compression {
  const { place, number } = directory
  const compression = number('Compression')
  if (compression !== JPEG) {
    // A row that is like the one above takes one bit.
    return { unpack: faxCodec(compression, number('T4Options', 0) % 2 === 1, width), bestRatio: width + 8 }
  }
  const isRgb = number('PhotometricInterpretation', COLOURS.grey) === COLOURS.rgb
  const tables = directory.bytes('JPEGTables')
  return { unpack: jpegCodec({ place, tables, isRgb, width, samples }), bestRatio: BEST_JPEG_RATIO }
}

export function pageOf(source: Source, directory: Directory): Page {
  const { place, number, numbers, has } = directory
  const unread = (what: string, advice = ''): InputError =>
    new InputError(`${place}: it ${what}, which Foldwise cannot read.${advice}`)
  const height = number('ImageLength')
  const width = number('ImageWidth')
  const samples = number('SamplesPerPixel', 1)
  checkSize(place, samples, [1, height, width])
  const compression = number('Compression', UNCOMPRESSED)
  const isFax = Object.values(FAX).includes(compression)
  if (!CODECS[compression] && compression !== JPEG && !isFax) {
    const name = OTHER_CODECS[compression] ?? `method ${compression}`
    throw unread(`is compressed with ${name}`, ' Save it with deflate or LZW.')
  }
  const { element, bits } = typeOf(directory)
  const predictor = compression === UNCOMPRESSED || compression === JPEG ? 1 : number('Predictor', 1)
  if (predictor !== 1 && !(predictor === 2 && bits % 8 === 0) && !(predictor === 3 && element.kind === 'float')) {
    throw unread(`uses predictor ${predictor}`)
  }
  const colours = number('PhotometricInterpretation', COLOURS.grey)
  if (number('ImageDepth', 1) !== 1) throw unread('holds many planes in one page', ' Save one plane to a page.')

  const interleaved = number('PlanarConfiguration', 1) === 2 ? 1 : samples
  if (colours === COLOURS.ycbcr && (compression !== JPEG || interleaved !== 3)) {
    throw unread('has YCbCr colours', ' Save it as RGB.')
  }
  if (compression === JPEG && (bits !== 8 || ![1, 3].includes(interleaved))) {
    throw unread('is compressed with JPEG, and is neither 8-bit grey nor RGB', ' Save it with deflate or LZW.')
  }
  if (isFax && bits * samples !== 1) throw unread('is compressed as a fax, and is not black and white')
  const kind = has('TileWidth') ? 'Tile' : 'Strip'
  const [high, wide] =
    kind === 'Tile'
      ? [number('TileLength'), number('TileWidth')]
      : [Math.min(number('RowsPerStrip', height), height), width]
  const rowBytes = Math.ceil((wide * interleaved * bits) / 8)
  const codec = CODECS[compression] ?? pictureCodec(directory, wide, interleaved)
  const what = `${kind.toLowerCase()}s`
  if (high * rowBytes > MOST_SEGMENT_BYTES) throw unread(`has ${what} of over ${formatBytes(MOST_SEGMENT_BYTES)}`)
  const down = Math.ceil(height / high)
  const across = Math.ceil(width / wide)
  const offsets = numbers(`${kind}Offsets`)
  const lengths = numbers(`${kind}ByteCounts`)
  if (offsets.length !== down * across * (samples / interleaved) || lengths.length !== offsets.length) {
    throw new InputError(`${place}: its ${offsets.length} ${what} do not make a plane of ${height} × ${width}.`)
  }
  for (const [index, offset] of offsets.entries()) {
    const needed = Math.min(high, height - (Math.floor(index / across) % down) * high) * rowBytes
    if (offset === 0 || lengths[index] * codec.bestRatio < needed) {
      throw new InputError(`${place}: its ${what} are too short for a plane of ${height} × ${width}.`)
    }
    // Some programs give the length of the whole stack here.
    if (compression === UNCOMPRESSED) lengths[index] = needed
    if (lengths[index] > 1.5 * MOST_SEGMENT_BYTES) throw new InputError(`${place}: its ${what} are too long.`)
    checkInside(source, place, offset, lengths[index])
  }
  const segments = { height: high, width: wide, rowBytes, offsets, lengths }
  const isReversed = number('FillOrder', 1) === 2 && compression !== JPEG
  const unpack: Codec = isReversed
    ? (packed, ...lengths) => codec.unpack(reverseBits(packed), ...lengths)
    : codec.unpack
  return {
    place,
    height,
    width,
    samples,
    interleaved,
    element,
    bits,
    colours,
    compression,
    unpack,
    predictor,
    segments,
  }
}
