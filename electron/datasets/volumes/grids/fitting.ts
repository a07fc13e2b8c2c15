// Puts a mask on its image's grid, where it lies there but its header says so in another way.
import { range } from '#shared/arrays'
import { triple, type Triple } from '#shared/samples/volumes'
import type { VolumeFile, Voxels } from '../formats/format'
import { columnOf, cross, dot, lengthOf, minus, unitOf } from '../formats/geometry'
import { ORIGIN_TOLERANCE, STEP_TOLERANCE } from './agreement'

const columnsOf = (affine: readonly number[]): Triple[] => range(4).map((column) => columnOf(affine, column))

const areNear = (a: Triple, b: Triple, step: Triple, tolerance = STEP_TOLERANCE): boolean =>
  lengthOf(minus(a, b)) <= tolerance * lengthOf(step)

/** ITK reads a series from a tilted gantry as if it were upright, and so are the masks that were drawn on it. */
function isUprightCopy(own: readonly number[], ofImage: readonly number[]): boolean {
  const [along, down, across, origin] = columnsOf(ofImage)
  const columns = columnsOf(own)
  const normal = unitOf(cross(along, down))
  const length = dot(columns[2], normal)
  return (
    areNear(columns[0], along, along) &&
    areNear(columns[1], down, down) &&
    areNear(columns[3], origin, along, ORIGIN_TOLERANCE) &&
    Math.abs(length) >= 0.9999 * lengthOf(columns[2]) &&
    [dot(across, normal), lengthOf(across)].some((step) => Math.abs(length / step - 1) < STEP_TOLERANCE) &&
    length * dot(across, normal) > 0
  )
}

/** Both are as they are stored. A file that says nothing of its place is stored as the image is, and turned with it. */
export function placedLike(file: VolumeFile, image: VolumeFile): VolumeFile {
  if (file === image || !image.affine || file.size.join() !== image.size.join()) return file
  if (!file.affine) return { ...file, affine: image.affine }
  return isUprightCopy(file.affine, image.affine) ? { ...file, affine: image.affine, spacing: image.spacing } : file
}

/** The image's voxel at which the mask starts. Undefined if it lies on another grid. */
function startIn(ofImage: readonly number[], own: readonly number[]): Triple | undefined {
  const columns = columnsOf(ofImage)
  const ownColumns = columnsOf(own)
  if (!range(3).every((axis) => areNear(ownColumns[axis], columns[axis], columns[axis]))) return undefined
  const shift = minus(ownColumns[3], columns[3])
  const start = triple((axis) => {
    const normal = cross(columns[(3 - axis) % 3], columns[(4 - axis) % 3])
    return dot(shift, normal) / dot(columns[2 - axis], normal)
  })
  const isWhole = start.every((place) => Math.abs(place - Math.round(place)) <= ORIGIN_TOLERANCE)
  return isWhole ? triple((axis) => Math.round(start[axis])) : undefined
}

/** Both are turned alike. A mask that was cropped to its segments gets back the background around them. */
export function uncropped(mask: VolumeFile, image: VolumeFile): VolumeFile {
  const start = mask.mayBeCropped && mask.affine && image.affine ? startIn(image.affine, mask.affine) : undefined
  if (!start || mask.size.join() === image.size.join()) return mask
  if (start.some((place, axis) => place >= image.size[axis] || place + mask.size[axis] <= 0)) return mask
  const [depth, height, width] = image.size
  const [front, top, left] = start
  const [, rows, pitch] = mask.size
  const from = Math.max(0, -left)
  const to = Math.min(pitch, width - left)

  async function* planes(): AsyncGenerator<Voxels> {
    const blank = (like: Voxels): Voxels => new (like.constructor as new (length: number) => Voxels)(height * width)
    let given = 0
    let z = front
    let last: Voxels = new Uint8Array()
    for await (last of mask.planes()) {
      for (; given < z && given < depth; given++) yield blank(last)
      if (z++ !== given || given === depth) continue
      const plane = blank(last)
      for (let y = Math.max(0, -top); y < Math.min(rows, height - top); y++) {
        plane.set(last.subarray(y * pitch + from, y * pitch + to), (top + y) * width + left + from)
      }
      given++
      yield plane
    }
    for (; given < depth; given++) yield blank(last)
  }
  const notes = [...mask.notes, 'Masks that were cropped to their segments are put back on the grids of their images.']
  return { ...mask, size: image.size, affine: image.affine, notes, planes }
}
