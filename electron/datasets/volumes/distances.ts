// The 95% Hausdorff distance between the surfaces of two masks.
import { product } from '#shared/arrays'
import { triple, type Triple } from '#shared/samples/volumes'

const SHARE = 0.95

/** The voxels of a class that have a face on another class or on the volume's edge. In an image, that is the outline. */
function surfaceOf(mask: Uint8Array, code: number, [, height, width]: Triple, isImage: boolean): number[] {
  const surface: number[] = []
  const plane: number = height * width
  for (let at = mask.indexOf(code); at >= 0; at = mask.indexOf(code, at + 1)) {
    const x = at % width
    const y = Math.floor(at / width) % height
    const isAtEdge = x === 0 || x === width - 1 || y === 0 || y === height - 1
    const isInsidePlane =
      mask[at - 1] === code && mask[at + 1] === code && mask[at - width] === code && mask[at + width] === code
    const isCovered = isImage || (mask[at - plane] === code && mask[at + plane] === code)
    if (isAtEdge || !isInsidePlane || !isCovered) surface.push(at)
  }
  return surface
}

/** One axis of the exact distance transform of Felzenszwalb and Huttenlocher: the lower envelope of parabolas. */
function spread(squares: Float32Array, count: number, step: number, side: number): void {
  const line = new Float64Array(count)
  const roots = new Int32Array(count)
  const edges = new Float64Array(count)
  for (let block = 0; block < squares.length; block += count * step) {
    for (let first = block; first < block + step; first++) {
      let top = -1
      for (let at = 0; at < count; at++) {
        line[at] = squares[first + at * step] / side ** 2
        if (line[at] === Infinity) continue
        let edge = -Infinity
        for (; top >= 0; top--) {
          edge = (line[at] + at * at - line[roots[top]] - roots[top] ** 2) / (2 * (at - roots[top]))
          if (edge > edges[top]) break
        }
        roots[++top] = at
        edges[top] = top === 0 ? -Infinity : edge
      }
      for (let at = count - 1; top >= 0 && at >= 0; at--) {
        while (edges[top] > at) top--
        squares[first + at * step] = side ** 2 * ((at - roots[top]) ** 2 + line[roots[top]])
      }
    }
  }
}

/**
 * The larger of the two directions' 95th percentiles. With the class in one mask only it is the volume's diagonal, so
 * that a miss counts; in neither, it is undefined.
 */
export function hausdorff95(
  masks: readonly Uint8Array[],
  code: number,
  size: Triple,
  spacing: Triple,
  isImage = false,
): number | null {
  const surfaces = masks.map((mask) => surfaceOf(mask, code, size, isImage))
  if (surfaces.every(({ length }) => length === 0)) return null
  if (surfaces.some(({ length }) => length === 0)) {
    return Math.hypot(...size.map((count, axis) => count * spacing[axis]).slice(Number(isImage)))
  }

  const steps = [size[1] * size[2], size[2], 1]
  const along = (at: number, axis: number): number => Math.floor(at / steps[axis]) % size[axis]
  const extreme = (pick: (a: number, b: number) => number): Triple =>
    triple((axis) =>
      surfaces
        .map((own) => own.reduce((most, at) => pick(most, along(at, axis)), along(own[0], axis)))
        .reduce((a, b) => pick(a, b)),
    )
  const low = extreme(Math.min)
  const high = extreme(Math.max)
  const box = triple((axis) => high[axis] - low[axis] + 1)
  const inBox = (at: number): number =>
    ((along(at, 0) - low[0]) * box[1] + along(at, 1) - low[1]) * box[2] + along(at, 2) - low[2]
  const squares = new Float32Array(product(box))
  const directed = surfaces.map((own, index) => {
    squares.fill(Infinity)
    for (const at of surfaces[1 - index]) squares[inBox(at)] = 0
    for (const axis of [2, 1, 0]) spread(squares, box[axis], product(box.slice(axis + 1)), spacing[axis])
    const sorted = Float64Array.from(own, (at) => Math.sqrt(squares[inBox(at)])).sort()
    const place = SHARE * (sorted.length - 1)
    return sorted[Math.floor(place)] + (place % 1) * (sorted[Math.ceil(place)] - sorted[Math.floor(place)])
  })
  return Math.max(...directed)
}
