// Predicts a whole volume in overlapping tiles.
import { product, range, sum } from '#shared/arrays'
import { tileStarts, triple, type Segmentation } from '#shared/samples/volumes'
import type { Canvas } from './canvas'
import { readMirrored, type Volume } from './volume'

/** From `size` patches, one after the other, to the model's answers. Undefined ends the work. */
export type PatchPredictor = (signal: Float32Array, size: number) => Promise<Float32Array | undefined>

/**
 * Each tile's share in each of its voxels along one axis. It is 0 in the halo, and then rises, so that tiles fade into
 * each other. At the volume's own faces there is no halo, since there the model sees what it would see of the whole.
 */
function sharesAlong(size: number, starts: readonly number[], patch: number, halo: number): Float32Array[] {
  const raw = starts.map((start, index) =>
    new Float32Array(Math.min(patch, size - start)).map((_, at) =>
      Math.max(0, Math.min(index > 0 ? at + 1 - halo : patch, index < starts.length - 1 ? patch - halo - at : patch)),
    ),
  )
  const totalAt = (place: number): number =>
    sum(raw.map((own, index) => (place >= starts[index] && own[place - starts[index]]) || 0))
  const totals = range(size).map(totalAt)
  return raw.map((own, index) => own.map((value, at) => value / totals[starts[index] + at]))
}

/** Adds `share` of the answer to the canvas. Returns whether it got to the end. */
export async function predictTiles(
  image: Volume,
  plan: Segmentation,
  predict: PatchPredictor,
  canvas: Canvas,
  batch: number,
  share = 1,
): Promise<boolean> {
  const { patch, halo } = plan
  const starts = range(3).map((axis) => tileStarts(image.size[axis], axis, plan))
  const shares = starts.map((own, axis) => sharesAlong(image.size[axis], own, patch[axis], halo[axis]))
  const counts = starts.map(({ length }) => length)
  for (let first = 0; first < product(counts); first += batch) {
    const tiles = range(Math.min(batch, product(counts) - first)).map((row) => {
      const cell = triple((axis) => Math.floor((first + row) / product(counts.slice(axis + 1))) % counts[axis])
      return { start: triple((axis) => starts[axis][cell[axis]]), own: cell.map((index, axis) => shares[axis][index]) }
    })
    const signal = new Float32Array(tiles.length * image.channels * product(patch))
    tiles.forEach(({ start }, row) =>
      signal.set(readMirrored(image, start, patch), row * image.channels * product(patch)),
    )
    const answers = await predict(signal, tiles.length)
    if (!answers) return false
    tiles.forEach(({ start, own }, row) => {
      const size = triple((axis) => own[axis].length)
      const [depths, rows, columns] = own
      const weighted = new Float32Array(canvas.channels * product(size))
      for (let channel = 0, into = 0; channel < canvas.channels; channel++) {
        for (let z = 0; z < size[0]; z++) {
          for (let y = 0; y < size[1]; y++) {
            const at = (((row * canvas.channels + channel) * patch[0] + z) * patch[1] + y) * patch[2]
            const factor = share * depths[z] * rows[y]
            for (let x = 0; x < size[2]; x++) weighted[into++] = factor * columns[x] * answers[at + x]
          }
        }
      }
      canvas.add(start, size, weighted)
    })
  }
  return true
}
