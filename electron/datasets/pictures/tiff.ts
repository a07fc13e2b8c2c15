// A TIFF file as one picture: what its values mean, and which of its pages belong to it.
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import type { Voxels } from '../volumes/formats/format'
import { readTiff, type Directory, type Source, type Tiff } from '../volumes/formats/tiff/directories'
import { COLOURS, kindOf, pageOf, type Page } from '../volumes/formats/tiff/page'
import { readPlane, readSamples } from '../volumes/formats/tiff/pixels'
import { validOrientation } from './exif'
import { arrayLike, checkPictureSize, damaged, PICTURE_LIMITS, type OpenPicture, type Pixels } from './picture'

const READ_COLOURS: number[] = Object.values(COLOURS)
/** Of the tag ExtraSamples: multiplied into the colours, or not. */
const ALPHAS = [1, 2]

/** Smaller pages are previews or the levels of a pyramid. */
function pagesOf(tiff: Tiff, first: Page): Page[] {
  const stack = (count: string): InputError =>
    new InputError(
      `${tiff.path}: it is a stack of ${count} pages. A picture has one, or up to ${PICTURE_LIMITS.channels} grey ones as its channels. Save each page as a file.`,
    )
  const pages = [first]
  for (let index = 1; index < tiff.offsets.length; index++) {
    const directory = tiff.page(index)
    if (directory.number('ImageWidth') < first.width) continue
    const page = pageOf(tiff, directory)
    if (kindOf(page) !== kindOf(first)) {
      throw new InputError(`${page.place}: it is ${kindOf(page)}, but the first page is ${kindOf(first)}.`)
    }
    if (pages.push(page) > PICTURE_LIMITS.channels || first.samples > 1) throw stack(formatCount(tiff.offsets.length))
  }
  return pages
}

/** The file has all the reds, then the greens and the blues, in 16 bits. Some programs put 8 bits there. */
function paletteOf(directory: Directory, bits: number): Uint8Array {
  const levels = directory.numbers('ColorMap')
  const count = 2 ** bits
  if (bits > 16 || levels.length !== 3 * count) throw damaged(directory.place, 'its palette has the wrong length')
  const shift = levels.some((level) => level > 255) ? 8 : 0
  return Uint8Array.from(levels, (_, at) => levels[(at % 3) * count + Math.floor(at / 3)] >> shift)
}

function joinPages(tiff: Tiff, pages: Page[]): Voxels {
  let values: Voxels | undefined
  for (const [channel, page] of pages.entries()) {
    const plane = readPlane(tiff, page, 0)
    values ??= arrayLike(plane, plane.length * pages.length)
    for (let i = 0; i < plane.length; i++) values[i * pages.length + channel] = plane[i]
  }
  return values ?? new Uint8Array()
}

function inksToColours({ values, step }: Pixels, white: number): void {
  for (let at = 0; at < values.length; at += step) {
    const light = 1 - values[at + 3] / white
    for (let i = at; i < at + 3; i++) values[i] = Math.round((white - values[i]) * light)
  }
}

export function openTiffPicture(source: Source): OpenPicture {
  const { path } = source
  const tiff = readTiff(source)
  const directory = tiff.page(0)
  checkPictureSize(path, directory.number('ImageLength'), directory.number('ImageWidth'), 1)
  const first = pageOf(tiff, directory)
  const { height, width, samples, element, bits, colours } = first
  const pages = pagesOf(tiff, first)
  const step = samples * pages.length
  checkPictureSize(path, height, width, step * element.bytes)

  const white = element.kind === 'uint' && bits <= 16 ? 2 ** bits - 1 : null
  const isInks = colours === COLOURS.inks
  if (!READ_COLOURS.includes(colours) || (isInks && (samples !== 4 || white === null))) {
    throw new InputError(
      `${path}: its colours are neither grey, RGB, CMYK nor a palette, so Foldwise cannot read it. Convert it with: magick IN.tif -colorspace sRGB OUT.png`,
    )
  }
  const hasPalette = colours === COLOURS.palette && step === 1 && white !== null
  const palette = hasPalette ? paletteOf(directory, bits) : undefined
  const isRgb = (colours === COLOURS.rgb || colours === COLOURS.ycbcr) && samples >= 3
  const extra = directory.has('ExtraSamples') ? directory.numbers('ExtraSamples') : []
  // Old programs do not say what a fourth value is.
  const hasAlpha = samples === (isRgb ? 4 : 2) && (extra.length > 0 ? ALPHAS.includes(extra[0]) : isRgb)
  const channels = hasPalette || isInks ? 3 : step - Number(hasAlpha)
  if (channels > PICTURE_LIMITS.channels) {
    throw new InputError(`${path}: it has ${channels} channels, and a picture may have ${PICTURE_LIMITS.channels}.`)
  }

  function decode(): Pixels {
    const values = pages.length > 1 ? joinPages(tiff, pages) : readSamples(tiff, first)
    const pixels = { values, step, palette, isInverted: colours === COLOURS.whiteIsZero && white !== null }
    if (isInks && white !== null) inksToColours(pixels, white)
    return pixels
  }

  return {
    head: {
      kind: 'TIFF',
      height,
      width,
      orientation: validOrientation(directory.number('Orientation', 1)),
      channels,
      bits,
      white: hasPalette ? 255 : white,
      isColour: channels === 3 && (isRgb || hasPalette || isInks),
      hasPalette,
      hasAlpha,
      pages: pages.length,
    },
    decode,
  }
}
