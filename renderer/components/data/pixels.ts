// The pixels that a canvas gets for an image or a spectrum.
import type { Picture, Sketch } from '#shared/samples/dataset'

/** For a spectrum: from dark to light, with even steps of brightness. */
const SHADES = [
  [20, 24, 60],
  [40, 100, 140],
  [70, 180, 130],
  [250, 235, 120],
]
const WHITE = 255

export type Drawn = Pick<Sketch, 'colours'> & { picture: Picture }
export type Look = 'natural' | 'grey' | 'shades'

const planesOf = ({ picture, colours }: Drawn): number[][] =>
  (colours ? [picture, colours.green, colours.blue] : [picture]).map((plane) => plane.flat())

export function extremesOf(drawn: Drawn): [low: number, high: number] {
  const all = planesOf(drawn).flat()
  return [all.reduce((a, b) => Math.min(a, b), Infinity), all.reduce((a, b) => Math.max(a, b), -Infinity)]
}

/** Colours of 8 bits are shown as they are. Anything else gets all the contrast there is. */
function blackAndWhite(drawn: Drawn): [black: number, white: number] {
  const [low, high] = extremesOf(drawn)
  const hasEightBits = low >= 0 && high <= WHITE && high > 16
  return drawn.colours && hasEightBits ? [0, WHITE] : [low, high]
}

function shadeAt(share: number): number[] {
  const place = share * (SHADES.length - 1)
  const below = Math.min(SHADES.length - 2, Math.floor(place))
  return SHADES[below].map((part, index) => part + (place - below) * (SHADES[below + 1][index] - part))
}

/** Red, green, blue and alpha for each pixel. */
export function pixelsOf(drawn: Drawn, look: Look): Uint8ClampedArray<ArrayBuffer> {
  const [black, white] = blackAndWhite(drawn)
  const [reds, greens = reds, blues = reds] = planesOf(drawn)
  const pixels = new Uint8ClampedArray(4 * reds.length).fill(WHITE)
  reds.forEach((red, at) => {
    const shares = [red, greens[at], blues[at]].map((value) => (value - black) / (white - black) || 0)
    const grey = (shares[0] + shares[1] + shares[2]) / 3
    const levels = shares.map((share) => WHITE * (look === 'grey' ? grey : share))
    pixels.set(look === 'shades' ? shadeAt(grey) : levels, 4 * at)
  })
  return pixels
}

export function paint(canvas: HTMLCanvasElement, drawn: Drawn, look: Look): void {
  const width = drawn.picture[0].length
  Object.assign(canvas, { width, height: drawn.picture.length })
  canvas.getContext('2d')?.putImageData(new ImageData(pixelsOf(drawn, look), width), 0, 0)
}
