// A volume is anything that can give a box of its voxels, so that none has to fit in memory.
import { product, range } from '#shared/arrays'
import { triple, type Triple } from '#shared/samples/volumes'

export interface Volume {
  channels: number
  size: Triple
  /** A new array of [channels, ...size]. The box lies inside the volume. */
  read(start: Triple, size: Triple): Float32Array
}

export type Shape = Omit<Volume, 'read'>

export const ORIGIN: Triple = [0, 0, 0]

export const wholeOf = (volume: Volume): Float32Array => volume.read(ORIGIN, volume.size)

/** Calls `visit` for each plane of a box, with its first voxel's place in the volume and in the box. */
export function eachPlane(
  { channels, size: whole }: Shape,
  start: Triple,
  size: Triple,
  visit: (at: number, into: number) => void,
): void {
  for (let channel = 0; channel < channels; channel++) {
    for (let z = 0; z < size[0]; z++) {
      const plane = channel * whole[0] + start[0] + z
      visit((plane * whole[1] + start[1]) * whole[2] + start[2], (channel * size[0] + z) * size[1] * size[2])
    }
  }
}

export function inMemory(values: Float32Array, whole: Triple): Volume {
  const shape = { channels: values.length / product(whole), size: whole }
  return {
    ...shape,
    read(start, size) {
      const box = new Float32Array(shape.channels * product(size))
      const [, height, width] = size
      eachPlane(shape, start, size, (at, into) => {
        for (let y = 0; y < height; y++) {
          box.set(values.subarray(at + y * whole[2], at + y * whole[2] + width), into + y * width)
        }
      })
      return box
    },
  }
}

/** Reflects a position at the ends, without repeating the last voxel. */
export function mirrored(position: number, size: number): number {
  const folded = Math.abs(position) % (2 * size - 2) || 0
  return folded < size ? folded : 2 * size - 2 - folded
}

/** Takes `positions` along the middle axis of [outer, size, inner]. */
function alongAxis(values: Float32Array, size: number, inner: number, positions: readonly number[]): Float32Array {
  const outer = values.length / (size * inner)
  const taken = new Float32Array(outer * positions.length * inner)
  for (let block = 0, into = 0; block < outer; block++) {
    for (const position of positions) {
      const at = (block * size + Math.floor(position)) * inner
      const share = position % 1
      if (share === 0) for (let i = 0; i < inner; i++) taken[into++] = values[at + i]
      else {
        for (let i = 0; i < inner; i++) {
          taken[into++] = values[at + i] + share * (values[at + inner + i] - values[at + i])
        }
      }
    }
  }
  return taken
}

/** At every combination of the three axes' positions, which lie inside. Between voxels it is linear. */
export function readAt(volume: Volume, positions: readonly (readonly number[])[]): Float32Array {
  const start = triple((axis) => Math.floor(positions[axis].reduce((a, b) => Math.min(a, b))))
  const size = triple((axis) => Math.ceil(positions[axis].reduce((a, b) => Math.max(a, b))) + 1 - start[axis])
  return range(3).reduce(
    (values, axis) => {
      const own = positions[axis].map((position) => position - start[axis])
      const isAll = own.length === size[axis] && own.every((position, index) => position === index)
      return isAll ? values : alongAxis(values, size[axis], product(size.slice(axis + 1)), own)
    },
    volume.read(start, size),
  )
}

/** A box that may reach outside, where it is mirrored. */
export const readMirrored = (volume: Volume, start: Triple, size: Triple): Float32Array =>
  readAt(
    volume,
    size.map((count, axis) => range(count).map((index) => mirrored(start[axis] + index, volume.size[axis]))),
  )

/** The same extent in another number of voxels. Labels take the nearest. */
export function resampled(volume: Volume, size: Triple, method: 'linear' | 'nearest'): Volume {
  if (size.join() === volume.size.join()) return volume
  function sourceOf(axis: number, index: number): number {
    const own = volume.size[axis]
    const position = Math.max(0, Math.min(own - 1, ((index + 0.5) * own) / size[axis] - 0.5))
    return method === 'nearest' ? Math.round(position) : position
  }
  return {
    channels: volume.channels,
    size,
    read: (start, box) =>
      readAt(
        volume,
        box.map((count, axis) => range(count).map((index) => sourceOf(axis, start[axis] + index))),
      ),
  }
}
