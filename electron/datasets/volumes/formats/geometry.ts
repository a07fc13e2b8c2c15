// The size of a volume and of its voxels, checked alike for every format.
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { Triple } from '#shared/samples/volumes'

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
