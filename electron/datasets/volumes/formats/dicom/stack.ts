// Orders the slices of a series by where they lie, and checks that they make a grid.
import { basename } from 'node:path'
import { InputError } from '#shared/errors'
import { listSome, plural } from '#shared/format'
import type { VolumeFile } from '../format'
import { cross, dot, lengthOf, LPS, minus, placedAt, scaled, spacingFrom, unitOf } from '../geometry'
import type { Frame } from './frames'
import type { DicomImage } from './header'

export interface Slice {
  image: DicomImage
  /** Among the image's frames. */
  index: number
  frame: Frame
}

export type Stack = Pick<VolumeFile, 'spacing' | 'affine' | 'notes'> & { slices: Slice[] }

/** In mm. Slices that are nearer lie at one position. */
const SAME_POSITION = 1e-4
/** How far a slice may be from its place on the grid: a share of the step, or what rounding to a tenth of a mm explains. */
const toleranceFor = (step: number): number => Math.min(0.2 * step, Math.max(0.02 * step, 0.1))
const LEAST_TILT_DEGREES = 0.1
const RESAMPLE = 'Resample it with: dcm2niix FOLDER'

const nameOf = ({ image, index }: Slice): string =>
  image.frames.length > 1 ? `frame ${index + 1} of ${basename(image.path)}` : basename(image.path)

const inMm = (length: number): string => String(Number(length.toPrecision(4)))

function refuseGaps(place: string, slices: readonly Slice[], gaps: readonly number[]): never {
  const least = gaps.reduce((a, b) => Math.min(a, b))
  const shown = `${listSome([...new Set(gaps.map(inMm))])} mm`
  const wide = gaps.findIndex((gap) => gap > 1.5 * least)
  const areMultiples = gaps.every((gap) => Math.abs(gap - least * Math.round(gap / least)) <= 2 * toleranceFor(least))
  if (wide < 0 || !areMultiples) {
    throw new InputError(`${place}: its slices are unevenly spaced, with gaps of ${shown}. ${RESAMPLE}`)
  }
  const missing = plural(Math.round(gaps[wide] / least) - 1, 'slice')
  throw new InputError(
    `${place}: its slices are unevenly spaced, with gaps of ${shown}. There is room for ${missing} between ${nameOf(slices[wide])} and ${nameOf(slices[wide + 1])}. If slices are missing, export the series again. If not, resample it with: dcm2niix FOLDER`,
  )
}

/** From one slice to the next. */
function stepOf(place: string, slices: readonly Slice[], normal: readonly number[]): number[] {
  const positions = slices.map(({ frame }) => frame.position ?? [])
  const gaps = positions.slice(1).map((position, index) => dot(minus(position, positions[index]), normal))
  const twin = gaps.findIndex((gap) => gap < SAME_POSITION)
  if (twin >= 0) {
    throw new InputError(
      `${place}: ${nameOf(slices[twin])} and ${nameOf(slices[twin + 1])} lie at the same position. If one is a copy, remove it. If the series has several echoes or times, split it with: dcm2niix FOLDER`,
    )
  }
  const step = scaled(minus(positions[gaps.length], positions[0]), 1 / gaps.length)
  const tolerance = toleranceFor(dot(step, normal))
  const errors = positions.map((position, index) => minus(minus(position, positions[0]), scaled(step, index)))
  if (errors.some((error) => Math.abs(dot(error, normal)) > tolerance)) refuseGaps(place, slices, gaps)
  const astray = errors.findIndex((error) => lengthOf(error) > 2 * tolerance)
  if (astray >= 0) {
    throw new InputError(`${place}: ${nameOf(slices[astray])} is shifted sideways from the other slices. ${RESAMPLE}`)
  }
  return step
}

function byNumber(slices: Slice[]): Stack {
  slices.sort((a, b) => (a.image.instance ?? 0) - (b.image.instance ?? 0))
  const { spacing = [], thickness = slices.length > 1 ? NaN : 1 } = slices[0].frame
  const notes = slices.length > 1 ? ['Slices that give no position are in the order of their numbers.'] : []
  return { slices, spacing: spacingFrom([thickness, ...spacing]), affine: null, notes }
}

/** The slices all have one size and direction. */
export function stackOf(place: string, slices: Slice[]): Stack {
  const { directions, spacing } = slices[0].frame
  if (!directions || slices.some(({ frame }) => !frame.position)) return byNumber(slices)
  const other = slices.find(({ frame }) =>
    spacing?.some((side, axis) => !(Math.abs((frame.spacing?.[axis] ?? 0) / side - 1) < 0.01)),
  )
  if (other) {
    throw new InputError(`${place}: ${nameOf(other)} has pixels of another size than ${nameOf(slices[0])}.`)
  }
  const [along, down] = directions
  const normal = unitOf(cross(along, down))
  const heightOf = ({ frame }: Slice): number => dot(frame.position ?? [], normal)
  slices.sort((a, b) => heightOf(a) - heightOf(b))
  const { position = [], thickness = 1 } = slices[0].frame
  const step = slices.length > 1 ? stepOf(place, slices, normal) : scaled(normal, thickness)
  const tilt = (Math.acos(Math.min(1, dot(unitOf(step), normal))) * 180) / Math.PI
  const isTilted = tilt >= LEAST_TILT_DEGREES
  const [betweenRows, betweenColumns] = spacing ?? [1, 1]
  const across = isTilted ? step : scaled(normal, dot(step, normal))
  const placed = placedAt([scaled(along, betweenColumns), scaled(down, betweenRows), across], position, LPS)
  if (!spacing) placed.notes.push('The slices give no pixel size, so it is taken as 1 mm.')
  if (isTilted) placed.notes.push('Slices from a tilted gantry are not resampled. The affine has their shear.')
  return { slices, ...placed }
}
