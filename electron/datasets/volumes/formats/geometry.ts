// The size of a volume and of its voxels, and where they lie, alike for every format.
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { triple, type Triple } from '#shared/samples/volumes'
import type { VolumeFile } from './format'

export function checkSize(place: string, channels: number, size: Triple): void {
  const [depth, height, width] = size
  const shown = size.join(' × ')
  const limit = (what: string, most: number): InputError =>
    new InputError(`${place}: ${what}, and the most is ${formatCount(most)}.`)
  if (![channels, ...size].every((length) => Number.isInteger(length) && length >= 1)) {
    throw new InputError(`${place}: expected a size of at least 1 on each axis, found ${channels} × ${shown}.`)
  }
  if (channels > LIMITS.volumeChannels) throw limit(`it has ${formatCount(channels)} channels`, LIMITS.volumeChannels)
  if (height * width > LIMITS.planeVoxels) throw limit(`a plane has ${height} × ${width} voxels`, LIMITS.planeVoxels)
  if (depth * height * width > LIMITS.voxels) throw limit(`it has ${shown} voxels`, LIMITS.voxels)
}

const MILLIMETRES: [RegExp, number][] = [
  [/^(å|angstroms?)$/, 1e-7],
  [/^(nm|nanomet(er|re)s?)$/, 1e-6],
  // ImageJ escapes the micro sign, and the Greek letter looks the same.
  [/^((u|µ|μ|\\u00b5)m|microns?|micromet(er|re)s?)$/, 1e-3],
  [/^(mm|millimet(er|re)s?)$/, 1],
  [/^(cm|centimet(er|re)s?)$/, 10],
  [/^(in|inch(es)?)$/, 25.4],
  [/^(m|met(er|re)s?)$/, 1000],
]

/** NaN for what is not a known unit of length. */
export const millimetresIn = (unit: string | undefined): number =>
  MILLIMETRES.find(([pattern]) => pattern.test(unit?.trim().toLowerCase() ?? ''))?.[1] ?? NaN

export const spacingFrom = (lengths: readonly number[]): Triple | null =>
  lengths.length === 3 && lengths.every((length) => length > 0 && length < Infinity)
    ? [lengths[0], lengths[1], lengths[2]]
    : null

export const dot = (a: readonly number[], b: readonly number[]): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2]

export const cross = (a: readonly number[], b: readonly number[]): Triple =>
  triple((axis) => a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3])

export const lengthOf = (vector: readonly number[]): number => Math.hypot(...vector)

export const scaled = (vector: readonly number[], factor: number): Triple => triple((axis) => vector[axis] * factor)

export const unitOf = (vector: readonly number[]): Triple => scaled(vector, 1 / lengthOf(vector))

export const minus = (a: readonly number[], b: readonly number[]): Triple => triple((axis) => a[axis] - b[axis])

/** The step along the width (0), height (1) or depth (2), or the first voxel's place (3). */
export const columnOf = (affine: readonly number[], column: number): Triple => triple((row) => affine[4 * row + column])

/** What takes the coordinates of DICOM and ITK, which grow to the left, the back and the head, to NIfTI's. */
export const LPS: Triple = [-1, -1, 1]

/**
 * `steps` are those along the width, the height and, unless the image is flat, the depth. `toRas` takes each of their
 * coordinates, and those of `origin`, to millimetres in RAS.
 */
export function placedAt(
  steps: readonly (readonly number[])[],
  origin: readonly number[],
  toRas: readonly number[],
): Pick<VolumeFile, 'spacing' | 'affine' | 'notes'> {
  const inRas = (vector: readonly number[]): Triple => triple((row) => (vector.at(row) ?? 0) * toRas[row] + 0)
  const [along, down, across = unitOf(cross(along, down))] = steps.map(inRas)
  const affine = [0, 1, 2].flatMap((row) => [along[row], down[row], across[row], inRas(origin)[row]])
  const spacing = spacingFrom([across, down, along].map(lengthOf))
  const fullness = Math.abs(dot(cross(unitOf(along), unitOf(down)), unitOf(across)))
  return spacing && fullness > 0.001 && affine.every(Number.isFinite)
    ? { spacing, affine, notes: [] }
    : { spacing, affine: null, notes: ["The header's orientation is invalid, and is ignored."] }
}
