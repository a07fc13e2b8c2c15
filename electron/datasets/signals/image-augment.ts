// Random changes to an image in training, which all its channels share.
import type { ImageAugmentation } from '#shared/experiment/signals'
import type { Random } from '#shared/random'

const LARGEST_SHIFT = 1 / 8

/** For each point of a side, the one that it is taken from. */
function sourcesAlong(side: number, shifts: boolean, flips: boolean, random: Random): Int32Array {
  const reach = shifts ? Math.floor(LARGEST_SHIFT * side) : 0
  const shift = Math.floor(random.uniform() * (2 * reach + 1)) - reach
  const sources = new Int32Array(side).map((_, point) => Math.max(0, Math.min(side - 1, point + shift)))
  return random.uniform() < 0.5 && flips ? sources.reverse() : sources
}

export function augmentImage(
  names: readonly ImageAugmentation[],
  planes: readonly Float32Array[],
  [height, width]: [number, number],
  random: Random,
): Float32Array[] {
  const rows = sourcesAlong(height, names.includes('shift'), names.includes('upend'), random)
  const columns = sourcesAlong(width, names.includes('shift'), names.includes('mirror'), random)
  return planes.map((plane) => {
    const changed = new Float32Array(plane.length)
    for (let row = 0, to = 0; row < height; row++) {
      const start = rows[row] * width
      for (let column = 0; column < width; column++) changed[to++] = plane[start + columns[column]]
    }
    return changed
  })
}
