// The geometric augmentations of a patch: one map from its voxels to those of the volume, for image, mask and weights alike.
import { product, range } from '#shared/arrays'
import type { VolumeAugmentation } from '#shared/experiment/segmenting'
import type { Random } from '#shared/random'
import { triple, type Triple } from '#shared/samples/volumes'
import { inMemory, readMirrored, resampled, wholeOf, type Volume } from './volume'

const MOST_DEGREES = 10
const ELASTIC_SHARE = 0.3
const ELASTIC_EVERY = 8
/** A plane is turned only if its voxels are about square. */
const MOST_STRETCH = 1.25

export interface Warp {
  /** For each axis, each voxel's position in the volume. */
  positions: Float64Array[]
  /** The box that those lie in, with their neighbours. */
  start: Triple
  size: Triple
}

function boxed(positions: Float64Array[]): Warp {
  const start = triple((axis) => Math.floor(positions[axis].reduce((a, b) => Math.min(a, b))))
  const size = triple((axis) => Math.floor(positions[axis].reduce((a, b) => Math.max(a, b))) + 2 - start[axis])
  return { positions, start, size }
}

function turned(matrix: number[][], [a, b]: readonly number[], cosine: number, sine: number): number[][] {
  return matrix
    .with(
      a,
      matrix[a].map((value, column) => cosine * value - sine * matrix[b][column]),
    )
    .with(
      b,
      matrix[b].map((value, column) => sine * matrix[a][column] + cosine * value),
    )
}

function matrixFor(methods: readonly VolumeAugmentation[], size: Triple, spacing: Triple, random: Random): number[][] {
  const sign = (): number => (methods.includes('flip') && random.uniform() < 0.5 ? -1 : 1)
  const isSquare = ([a, b]: readonly number[]): boolean =>
    Math.max(spacing[a] / spacing[b], spacing[b] / spacing[a]) < MOST_STRETCH
  let matrix = range(3).map((axis) => [0, 0, 0].with(axis, sign()))
  if (methods.includes('rotate90')) {
    const quarters =
      size[1] === size[2] && isSquare([1, 2]) ? Math.floor(4 * random.uniform()) : 2 * Math.floor(2 * random.uniform())
    matrix = turned(matrix, [1, 2], [1, 0, -1, 0][quarters], [0, 1, 0, -1][quarters])
  }
  const planes = [
    [1, 2],
    [0, 1],
    [0, 2],
  ].filter((plane) => isSquare(plane) && plane.every((axis) => size[axis] > 1))
  if (!methods.includes('rotate') || planes.length === 0) return matrix
  const angle = ((2 * random.uniform() - 1) * MOST_DEGREES * Math.PI) / 180
  return turned(matrix, planes[Math.floor(random.uniform() * planes.length)], Math.cos(angle), Math.sin(angle))
}

/** About the middle of the box. One that is a single plane stays in it. Undefined if nothing moves. */
export function drawWarp(
  methods: readonly VolumeAugmentation[],
  start: Triple,
  size: Triple,
  spacing: Triple,
  random: Random,
): Warp | undefined {
  const matrix = matrixFor(methods, size, spacing, random)
  const isElastic = methods.includes('elastic') && random.uniform() < ELASTIC_SHARE
  if (!isElastic && matrix.every((row, axis) => row[axis] === 1)) return undefined
  const middle = triple((axis) => (size[axis] - 1) / 2)
  const knots = triple((axis) => Math.ceil(size[axis] / ELASTIC_EVERY) + 1)
  const finest = Math.min(...spacing.filter((_, axis) => size[axis] > 1))
  const byAxis = matrix.map((row, axis) => {
    const positions = new Float64Array(product(size))
    if (isElastic && size[axis] > 1) {
      const shifts = new Float32Array(product(knots)).map(() => (random.normal() * finest) / spacing[axis])
      positions.set(wholeOf(resampled(inMemory(shifts, knots), size, 'linear')))
    }
    for (let z = 0, at = 0; z < size[0]; z++) {
      for (let y = 0; y < size[1]; y++) {
        const first = start[axis] + middle[axis] + row[0] * (z - middle[0]) + row[1] * (y - middle[1])
        for (let x = 0; x < size[2]; x++) positions[at++] += first + row[2] * (x - middle[2])
      }
    }
    return positions
  })
  return boxed(byAxis)
}

/** Outside the volume it is mirrored. */
export function readWarped(
  volume: Volume,
  { positions, start, size }: Warp,
  method: 'linear' | 'nearest',
): Float32Array {
  const box = readMirrored(volume, start, size)
  const [depths, rows, columns] = positions
  const plane = size[1] * size[2]
  const pitch = size[2]
  const voxels = depths.length
  const values = new Float32Array(volume.channels * voxels)
  const inRow = (at: number, x: number): number => box[at] + x * (box[at + 1] - box[at])
  const inPlane = (at: number, y: number, x: number): number => (1 - y) * inRow(at, x) + y * inRow(at + pitch, x)
  const whole = method === 'nearest' ? Math.round : Math.floor
  for (let channel = 0; channel < volume.channels; channel++) {
    for (let voxel = 0; voxel < voxels; voxel++) {
      const z = depths[voxel] - start[0]
      const y = rows[voxel] - start[1]
      const x = columns[voxel] - start[2]
      const at = (channel * size[0] + whole(z)) * plane + whole(y) * pitch + whole(x)
      values[channel * voxels + voxel] =
        method === 'nearest'
          ? box[at]
          : (1 - (z % 1)) * inPlane(at, y % 1, x % 1) + (z % 1) * inPlane(at + plane, y % 1, x % 1)
    }
  }
  return values
}
