// Bilinear resampling whose triangle widens as the picture shrinks, so that fine patterns average out. It is Pillow's BILINEAR.
import type { Pixels } from './picture'
import type { Size } from './turning'

/** For each new point: its first old one, and where its weights start and end. */
interface Taps {
  firsts: Int32Array
  starts: Int32Array
  weights: Float64Array
}

function tapsFor(from: number, to: number): Taps {
  const scale = from / to
  const reach = Math.max(1, scale)
  const firsts = new Int32Array(to)
  const starts = new Int32Array(to + 1)
  const weights = new Float64Array(to * (2 * Math.ceil(reach) + 1))
  for (let point = 0, at = 0; point < to; point++) {
    const centre = (point + 0.5) * scale
    const end = Math.min(from, Math.floor(centre + reach + 0.5))
    firsts[point] = Math.max(0, Math.floor(centre - reach + 0.5))
    let total = 0
    for (let old = firsts[point]; old < end; old++) {
      total += weights[at++] = Math.max(0, 1 - Math.abs(old + 0.5 - centre) / reach)
    }
    for (let i = starts[point]; i < at; i++) weights[i] /= total
    starts[point + 1] = at
  }
  return { firsts, starts, weights }
}

/** Resamples one channel of the row that begins at `start`. */
function alongRow({ values, step }: Pixels, start: number, taps: Taps, row: Float64Array): void {
  const { firsts, starts, weights } = taps
  for (let point = 0; point < firsts.length; point++) {
    let total = 0
    for (let i = starts[point], from = start + firsts[point] * step; i < starts[point + 1]; i++, from += step) {
      total += weights[i] * values[from]
    }
    row[point] = total
  }
}

/** The same for three channels at once, which is twice as fast on a photograph. */
function alongColourRow({ values, step }: Pixels, start: number, taps: Taps, rows: Float64Array[]): void {
  const { firsts, starts, weights } = taps
  const [reds, greens, blues] = rows
  for (let point = 0; point < firsts.length; point++) {
    const end = starts[point + 1]
    let red = 0
    let green = 0
    let blue = 0
    for (let i = starts[point], from = start + firsts[point] * step; i < end; i++, from += step) {
      const weight = weights[i]
      red += weight * values[from]
      green += weight * values[from + 1]
      blue += weight * values[from + 2]
    }
    reds[point] = red
    greens[point] = green
    blues[point] = blue
  }
}

function addRow(plane: Float64Array, start: number, row: Float64Array, weight: number): void {
  for (let point = 0; point < row.length; point++) plane[start + point] += weight * row[point]
}

function planeOf({ values, step }: Pixels, channel: number): Float32Array {
  const plane = new Float32Array(values.length / step)
  for (let to = 0, from = channel; to < plane.length; to++, from += step) plane[to] = values[from]
  return plane
}

/** Gives a plane for each channel. */
export function resize(picture: Pixels & Size & { channels: number }, { height, width }: Size): Float32Array[] {
  const each = <Value>(make: (channel: number) => Value): Value[] =>
    Array.from({ length: picture.channels }, (_, channel) => make(channel))
  if (picture.height === height && picture.width === width) return each((channel) => planeOf(picture, channel))
  const across = tapsFor(picture.width, width)
  const down = tapsFor(picture.height, height)
  const planes = each(() => new Float64Array(height * width))
  const rows = each(() => new Float64Array(width))
  const endOf = (row: number): number => down.firsts[row] + down.starts[row + 1] - down.starts[row]
  for (let old = 0, top = 0; old < picture.height; old++) {
    const start = old * picture.width * picture.step
    if (rows.length === 3) alongColourRow(picture, start, across, rows)
    else rows.forEach((row, channel) => alongRow(picture, start + channel, across, row))
    while (top < height && endOf(top) <= old) top++
    for (let row = top; row < height && down.firsts[row] <= old; row++) {
      const weight = down.weights[down.starts[row] + old - down.firsts[row]]
      planes.forEach((plane, channel) => addRow(plane, row * width, rows[channel], weight))
    }
  }
  return planes.map((plane) => new Float32Array(plane))
}
