// Tells labels that were measured from those that are the codes of classes.
import { median, range } from '#shared/arrays'

/** One of the labels' different values. */
export interface Level {
  value: number
  samples: number
  /** How often it was observed independently: its subjects, where each subject has one label. By default its samples. */
  observations?: number
}

/** A value that is observed fewer times is too rare for a class. */
const WELL_FILLED = 5
const FEWEST_LEVELS = 8
const FEWEST_SUBJECTS = 5
const MANY_LEVELS = 20
/** No scale of doses or frequencies has more steps, and no codes that start far from 0. */
const MOST_STEPS = { fractions: 100, wholes: 40 }
/** The commonest value against the rarest, as in the middle and the tails of a distribution. */
const UNEVEN = 5

/** Whether the values could be those of a design: one or two step sizes, and like numbers of samples. */
function looksDesigned(rising: readonly number[], unevenness: number): boolean {
  const steps = rising.slice(1).map((value, index) => (value - rising[index]).toPrecision(4))
  return new Set(steps).size <= 2 && unevenness <= 1.5
}

/** From 0 or 1, or from 100 or 101 if the values are equally common, with few numbers left out. */
function isNumbering(rising: readonly number[], unevenness: number): boolean {
  const [least] = rising
  const span = rising[rising.length - 1] - least + 1
  if (Math.abs(least) <= 1) return rising.length >= 0.75 * span || span < 2 * MANY_LEVELS
  return [0, 1].includes(least % 100) && rising.length >= 0.75 * span && unevenness < UNEVEN
}

export function looksMeasured(levels: readonly Level[]): boolean {
  if (levels.length < 3) return false
  const rising = levels.map(({ value }) => value).sort((a, b) => a - b)
  const sizes = levels.map(({ samples }) => samples).sort((a, b) => a - b)
  const unevenness = sizes[sizes.length - 1] / sizes[0]
  const usualSize = median(sizes)
  const areWhole = rising.every(Number.isInteger)
  if (areWhole && isNumbering(rising, unevenness)) return levels.length > MOST_STEPS.fractions && usualSize <= 2
  if (levels.length < FEWEST_LEVELS) return !areWhole && usualSize === 1

  const isDesigned = usualSize >= WELL_FILLED && looksDesigned(rising, unevenness)
  const areRare = median(levels.map(({ samples, observations = samples }) => observations)) < WELL_FILLED
  if (areRare && !isDesigned) return true
  if (levels.length < MANY_LEVELS) return false
  if (!areWhole) return !isDesigned || levels.length > MOST_STEPS.fractions
  const isDense = levels.length >= 0.5 * (rising[rising.length - 1] - rising[0] + 1)
  return isDense && (unevenness >= UNEVEN || (levels.length > MOST_STEPS.wholes && !isDesigned))
}

/** A few subjects with a value each, as their ages are. Classes that no two subjects share could not be scored. */
export function isOneEach(levels: readonly Level[]): boolean {
  if (levels.length < FEWEST_SUBJECTS || levels.some(({ observations }) => observations !== 1)) return false
  const rising = levels.map(({ value }) => value).sort((a, b) => a - b)
  return !looksDesigned(rising, 1) && !(rising.every(Number.isInteger) && isNumbering(rising, 1))
}

/** For as long as the subjects are unknown: each value may be that of one subject, as an age is. */
export const mayBeMeasured = (levels: readonly Level[]): boolean =>
  levels.every(({ value }) => Number.isFinite(value)) &&
  looksMeasured(levels.map((level) => ({ ...level, observations: 1 })))

const MOST_BANDS = 8
const LEVELS_A_BAND = 3

/** For each of the different values, its place among a few bands of neighbouring values. */
export function bandsOf(values: readonly number[]): Int32Array {
  const count = Math.max(1, Math.min(MOST_BANDS, Math.floor(values.length / LEVELS_A_BAND)))
  const bands = new Int32Array(values.length)
  range(values.length)
    .sort((a, b) => values[a] - values[b])
    .forEach((level, rank) => (bands[level] = Math.floor((rank * count) / values.length)))
  return bands
}
