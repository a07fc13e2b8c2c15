// Which of a NRRD file's axes lie in space, and where.
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import type { VolumeFile } from '../format'
import { LPS, millimetresIn, placedAt, spacingFrom } from '../geometry'
import { numbersOf, wordsOf } from '../raster/text-header'
import type { Header } from './header'

const TO_RAS: [RegExp, number[]][] = [
  [/^(right.anterior.superior|ras)(.time|t)?$/i, [1, 1, 1]],
  [/^(left.anterior.superior|las)(.time|t)?$/i, [-1, 1, 1]],
  [/^(left.posterior.superior|lps)(.time|t)?$/i, LPS],
]
const SPATIAL_KIND = /^(domain|space|none|\?\?\?)$/i

/** Null for `none`. */
export const vectorsOf = (text = ''): (number[] | null)[] =>
  (text.match(/\([^()]*\)|none/gi) ?? []).map((part) => {
    const vector = part.slice(1, -1).split(',').map(Number)
    return part.startsWith('(') && !vector.every(Number.isNaN) ? vector : null
  })

const quotedIn = (text = ''): string[] => Array.from(text.matchAll(/"([^"]*)"/g), ([, inside]) => inside)

/** The two or three that are width, height and depth. */
export function spatialAxes({ path, fields }: Header, sizes: readonly number[]): number[] {
  const kinds = wordsOf(fields.get('kinds'))
  const directions = vectorsOf(fields.get('spacedirections'))
  const spacings = numbersOf(fields.get('spacings'))
  if (fields.has('spacedirections') && directions.length !== sizes.length) {
    throw new InputError(`${path}: it has ${sizes.length} axes, but ${directions.length} space directions.`)
  }
  const hasDirections = directions.some(Boolean)
  function isSpatial(axis: number): boolean {
    if (!SPATIAL_KIND.test(kinds.at(axis) ?? 'none')) return false
    if (!hasDirections) return sizes.length < 4 || spacings.every(Number.isNaN) || !Number.isNaN(spacings.at(axis))
    // A step in time alone has nothing in the first three coordinates.
    const direction = directions[axis]
    return direction !== null && (direction.length < 4 || direction.slice(0, 3).some(Boolean))
  }
  const axes = range(sizes.length).filter(isSpatial).slice(0, 3)
  if (axes.length < 2) throw new InputError(`${path}: an image needs 2 or 3 axes in space, and it has ${axes.length}.`)
  return axes
}

export function spaceOf({ fields }: Header, axes: readonly number[]): Pick<VolumeFile, 'spacing' | 'affine' | 'notes'> {
  const factorOf = (unit?: string): number => millimetresIn(unit) || 1
  const directions = vectorsOf(fields.get('spacedirections'))
  if (!directions.some(Boolean)) {
    const spacings = numbersOf(fields.get('spacings'))
    const units = quotedIn(fields.get('units'))
    const [width, height, depth = 1] = axes.map((axis) => Math.abs(spacings[axis]) * factorOf(units.at(axis)))
    return { spacing: spacingFrom([depth, height, width]), affine: null, notes: [] }
  }
  const signs = TO_RAS.find(([name]) => name.test(fields.get('space') ?? ''))?.[1]
  const units = quotedIn(fields.get('spaceunits'))
  const placed = placedAt(
    axes.map((axis) => directions[axis] ?? []),
    vectorsOf(fields.get('spaceorigin')).at(0) ?? [],
    (signs ?? LPS).map((sign, axis) => sign * factorOf(units.at(axis))),
  )
  if (!signs && axes.length === 3) {
    placed.notes.push('The header names no anatomical space, so it is taken as left-posterior-superior, as ITK does.')
  }
  return placed
}
