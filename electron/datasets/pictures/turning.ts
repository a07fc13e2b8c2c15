// EXIF's eight orientations: from a plane as it is stored to what a viewer shows, and back.
import type { Voxels } from '../volumes/formats/format'
import { arrayLike, type PictureHead } from './picture'

export interface Plane<Values = Voxels> {
  values: Values
  height: number
  width: number
}

export type Size = Pick<Plane, 'height' | 'width'>

/** The orientations in which going down, or going right, in the upright picture goes backwards in the stored one. */
const DOWN_GOES_BACK = [3, 4, 7, 8]
const RIGHT_GOES_BACK = [2, 3, 6, 7]
/** The others undo themselves. */
const UNDONE_BY: Partial<Record<number, number>> = { 6: 8, 8: 6 }

const swapsAxes = (orientation: number): boolean => orientation > 4

export const turnedSize = ({ height, width }: Size, orientation: number): Size =>
  swapsAxes(orientation) ? { height: width, width: height } : { height, width }

/** Of values that have `step` numbers for each pixel, it takes the one at `offset`. */
export function turn<Values extends Voxels>(
  stored: Plane<Values>,
  orientation: number,
  step = 1,
  offset = 0,
): Plane<Values> {
  if (orientation === 1 && step === 1) return stored
  const source = stored.values
  const { height, width } = turnedSize(stored, orientation)
  let [down, right] = swapsAxes(orientation) ? [step, stored.width * step] : [stored.width * step, step]
  let start = offset
  if (DOWN_GOES_BACK.includes(orientation)) {
    start += (height - 1) * down
    down = -down
  }
  if (RIGHT_GOES_BACK.includes(orientation)) {
    start += (width - 1) * right
    right = -right
  }
  const values = arrayLike(source, height * width) as Values
  for (let row = 0, to = 0; row < height; row++) {
    for (let column = 0, from = start + row * down; column < width; column++, from += right) values[to++] = source[from]
  }
  return { values, height, width }
}

/** Puts an upright plane of a picture's size back as that picture's file has it. */
export const toStored = <Values extends Voxels>(
  values: Values,
  { height, width, orientation }: Pick<PictureHead, 'height' | 'width' | 'orientation'>,
): Plane<Values> => turn({ values, height, width }, UNDONE_BY[orientation] ?? orientation)
