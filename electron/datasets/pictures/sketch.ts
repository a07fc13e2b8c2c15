// An image small enough to draw.
import type { Picture, Sketch } from '#shared/samples/dataset'
import { resize } from './resize'

const LONGEST_SIDE = 96

/** Three channels are taken for red, green and blue. Of any other number, only the first is drawn. */
export function imageSketch(
  values: Float32Array,
  channels: number,
  [height, width]: [number, number],
): Pick<Sketch, 'colours'> & { picture: Picture } {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(height, width))
  const size = { height: Math.max(1, Math.round(scale * height)), width: Math.max(1, Math.round(scale * width)) }
  function draw(channel: number): Picture {
    const plane = values.subarray(channel * height * width, (channel + 1) * height * width)
    const [small] = resize({ values: plane, step: 1, channels: 1, height, width }, size)
    return Array.from({ length: size.height }, (_, row) =>
      Array.from(small.subarray(row * size.width, (row + 1) * size.width), (value) => Number(value.toPrecision(4))),
    )
  }
  return { picture: draw(0), ...(channels === 3 && { colours: { green: draw(1), blue: draw(2) } }) }
}
