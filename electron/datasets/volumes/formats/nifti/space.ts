// Where a NIfTI file's voxels lie, by nibabel's rules.
import type { VolumeFile } from '../format'
import { spacingFrom } from '../geometry'
import type { Header } from './header'

const MILLIMETRES: Record<number, number | undefined> = { 1: 1000, 2: 1, 3: 0.001 }
const AXES = [0, 1, 2]
const isSet = (code: number): boolean => code >= 1 && code <= 5

function fromQuaternion({ qform, pixdim, version }: Header, zooms: number[]): number[] {
  const rest = 1 - qform[0] ** 2 - qform[1] ** 2 - qform[2] ** 2
  // The root would blow up what rounding leaves of a half turn.
  const first = rest < 3 * (version === 1 ? 2 ** -23 : Number.EPSILON) ? 0 : Math.sqrt(rest)
  const norm = Math.hypot(first, ...qform.slice(0, 3))
  const [a, b, c, d] = [first, ...qform.slice(0, 3)].map((part) => part / norm)
  const rotation = [
    [1 - 2 * (c * c + d * d), 2 * (b * c - a * d), 2 * (b * d + a * c)],
    [2 * (b * c + a * d), 1 - 2 * (b * b + d * d), 2 * (c * d - a * b)],
    [2 * (b * d - a * c), 2 * (c * d + a * b), 1 - 2 * (b * b + c * c)],
  ]
  const steps = [zooms[0], zooms[1], pixdim[0] === -1 ? -zooms[2] : zooms[2]]
  return rotation.flatMap((row, axis) => [...row.map((value, column) => value * steps[column]), qform[3 + axis]])
}

/** As in Analyze: centred, with the first axis running to the left. */
const fromZooms = ({ dim }: Header, zooms: number[]): number[] =>
  AXES.flatMap((axis) => {
    const step = axis === 0 ? -zooms[0] : zooms[axis]
    return [
      ...AXES.map((column) => (column === axis ? step : 0)),
      axis < dim[0] ? (-step * (dim[axis + 1] - 1)) / 2 : 0,
    ]
  })

export function spaceOf(header: Header): Pick<VolumeFile, 'spacing' | 'affine' | 'notes'> {
  const notes: string[] = []
  const unit = MILLIMETRES[header.units[0] & 7] ?? 1
  const given = AXES.map((axis) => (axis < header.dim[0] ? header.pixdim[axis + 1] : 1))
  const zooms = given.map((zoom) => (zoom === 0 ? 1 : Math.abs(zoom)))
  const [hasQform, hasSform] = header.formCodes.map(isSet)
  if (!hasSform && given.includes(0)) notes.push('A voxel size of 0 is taken as 1.')
  if (!hasSform && !hasQform) notes.push('The header gives no orientation, so the first axis is taken to run left.')
  const fallback = (): number[] => (hasQform ? fromQuaternion(header, zooms) : fromZooms(header, zooms))
  const affine = (hasSform ? header.sform : fallback()).map((value) => value * unit)

  const stated = spacingFrom(zooms.map((zoom) => zoom * unit).reverse())
  const measured = spacingFrom(AXES.map((at) => Math.hypot(affine[at], affine[4 + at], affine[8 + at])).reverse())
  if (!measured || !affine.every(Number.isFinite)) {
    return { spacing: stated, affine: null, notes: [...notes, "The header's orientation is invalid, and is ignored."] }
  }
  if (stated?.every((length, axis) => Math.abs(length / measured[axis] - 1) < 0.001)) {
    return { spacing: stated, affine, notes }
  }
  return { spacing: measured, affine, notes: [...notes, "The sform's voxel size is used, though pixdim differs."] }
}
