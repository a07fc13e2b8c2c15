// Values as colours: blue below 0 and orange above, which colour-blind readers can tell apart.
import type { Grid, Scale } from './values'

const BELOW = [30, 130, 220]
const ABOVE = [235, 110, 0]
const OPAQUE = 255

export const cssColourOf = (value: number): string => `rgb(${(value < 0 ? BELOW : ABOVE).join(' ')})`

/** Red, green, blue and alpha. At 0 the page shows through, so it suits both light and dark. */
function rgbaOf(value: number, { low, high }: Scale): number[] {
  const strength = Math.abs(value) / Math.max(-low, high) || 0
  return [...(value < 0 ? BELOW : ABOVE), OPAQUE * strength]
}

function greyOf(value: number, { low, high }: Scale): number[] {
  const level = (OPAQUE * (value - low)) / (high - low) || 0
  return [level, level, level, OPAQUE]
}

export function pixelsOf({ rows, columns, at }: Grid, scale: Scale, isGrey = false): Uint8ClampedArray<ArrayBuffer> {
  const colourOf = isGrey ? greyOf : rgbaOf
  const pixels = new Uint8ClampedArray(4 * rows * columns)
  for (let cell = 0; cell < rows * columns; cell++) {
    pixels.set(colourOf(at(Math.floor(cell / columns), cell % columns), scale), 4 * cell)
  }
  return pixels
}

/** As a CSS background, from the scale's low end to its high end. */
export function gradientOf({ low, high }: Scale, isGrey = false): string {
  const stops = [...(low < 0 ? [cssColourOf(low)] : []), 'transparent', ...(high > 0 ? [cssColourOf(high)] : [])]
  return `linear-gradient(to right, ${isGrey ? 'black, white' : stops.join(', ')}), var(--page)`
}
