// A mask's pixels as colours, each one number: 0xRRGGBB. A grey has its value in all three.
import type { PictureHead } from '../../pictures/picture'
import type { Picture } from '../../pictures/read'

export const BLACK = 0
export const WHITE = 0xffffff

export const greyOf = (value: number): number => value * 0x010101
export const isGrey = (colour: number): boolean => colour === greyOf(colour & 255)
export const partsOf = (colour: number): number[] => [colour >> 16, (colour >> 8) & 255, colour & 255]
export const colourFrom = (red: number, green: number, blue: number): number => (red << 16) | (green << 8) | blue
export const colourName = (colour: number): string => `#${colour.toString(16).padStart(6, '0')}`

/** The largest difference in red, green or blue. */
export const gapBetween = (a: number, b: number): number =>
  Math.max(
    Math.abs((a >> 16) - (b >> 16)),
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)),
    Math.abs((a & 255) - (b & 255)),
  )

const squaredDistance = (a: number, b: number): number =>
  ((a >> 16) - (b >> 16)) ** 2 + (((a >> 8) & 255) - ((b >> 8) & 255)) ** 2 + ((a & 255) - (b & 255)) ** 2

export const nearestOf = (colours: readonly number[], colour: number): number =>
  colours.reduce((best, own) => (squaredDistance(own, colour) < squaredDistance(best, colour) ? own : best))

export interface Colours {
  pixels: Int32Array
  width: number
  /** For a picture with a palette: the index of each colour that it uses. */
  indices?: Map<number, number>
}

/** A palette that gives two indices one colour does not tell the classes apart, so the indices are taken as greys. */
function throughPalette(plane: Int32Array, palette: Uint8Array, width: number): Colours {
  const colourAt = (index: number): number =>
    colourFrom(palette[3 * index], palette[3 * index + 1], palette[3 * index + 2])
  const used = new Set<number>()
  for (let at = 0; at < plane.length; at++) if (plane[at] !== plane[at - 1]) used.add(plane[at])
  const indices = new Map([...used].map((index) => [colourAt(index), index]))
  return indices.size < used.size
    ? { pixels: plane.map(greyOf), width }
    : { pixels: plane.map(colourAt), width, indices }
}

/** What is transparent is the background. If all else is black, that is what was drawn. */
function withoutAlpha(pixels: Int32Array, alpha: ArrayLike<number>, white: number): Int32Array {
  const isDrawn = (at: number): boolean => 2 * alpha[at] > white
  const isInBlack =
    pixels.every((colour, at) => colour === BLACK || !isDrawn(at)) && pixels.some((_, at) => !isDrawn(at))
  const drawn = isInBlack ? pixels.map(() => WHITE) : pixels
  return drawn.map((colour, at) => (isDrawn(at) ? colour : BLACK))
}

/** False where the values are numbers that no colour holds, such as greys of 16 bits. */
export function holdsColours({ white, bits, channels, isColour, hasPalette }: PictureHead): boolean {
  if (hasPalette) return bits <= 8
  return white !== null && (isColour || (channels === 1 && bits <= 8))
}

/** Of a picture that holds colours, and is read with its indices. */
export function coloursOf(picture: Picture): Colours {
  const { planes, palette, alpha, width } = picture
  if (palette) return throughPalette(new Int32Array(planes[0]), palette, width)
  const white = picture.white ?? 255
  const [red, green = red, blue = red] = planes
  const scale = 255 / white
  const pixels = new Int32Array(red.length)
  for (let at = 0; at < pixels.length; at++) {
    pixels[at] = colourFrom(Math.round(scale * red[at]), Math.round(scale * green[at]), Math.round(scale * blue[at]))
  }
  return { pixels: alpha ? withoutAlpha(pixels, alpha, white) : pixels, width }
}
