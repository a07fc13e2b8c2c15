// What a column's values say about it, whatever its name.
import { median, range, sum, tally } from '#shared/arrays'
import type { Surveyed } from './survey'

/** Fewer rows show any pattern by chance. */
export const FEWEST_ROWS = 12

/** Whether each value of `from` comes with only one value of `to`. */
export function determines(from: Surveyed, to: Surveyed): boolean {
  const paired = new Int32Array(from.distinct).fill(-1)
  return from.codes.every(
    (code, row) => (paired[code] < 0 ? (paired[code] = to.codes[row]) : paired[code]) === to.codes[row],
  )
}

export const changesIn = ({ codes }: Surveyed): number =>
  codes.reduce((count, code, row) => count + Number(row > 0 && code !== codes[row - 1]), 0)

const isWhole = ({ numbers }: Surveyed): boolean => numbers.every(Number.isInteger)

const leastOf = ({ numbers }: Surveyed): number => numbers.reduce((a, b) => Math.min(a, b))
const spanOf = (column: Surveyed): number => column.numbers.reduce((a, b) => Math.max(a, b)) - leastOf(column) + 1

/** Codes are in the order of their first rows. */
export function isSorted(column: Surveyed): boolean {
  const directions = column.numbers.slice(1).map((number, code) => Math.sign(number - column.numbers[code]))
  return changesIn(column) === column.distinct - 1 && new Set(directions).size === 1
}

/** From 0, 1, 101 or the like. */
export const startsAsNumbering = (column: Surveyed): boolean =>
  isWhole(column) && [0, 1].includes(leastOf(column) % 100)

/** Seconds since 1970 are larger than any measurement. */
const EPOCH_SECONDS = 1e8

/** By even steps, which may start again; or as ids and clocks do. A table that is sorted by a feature does neither. */
export function countsUp(column: Surveyed): boolean {
  const values = column.codes.map((code) => column.numbers[code])
  const steps = values.slice(1).map((value, row) => value - values[row])
  if (values.length < FEWEST_ROWS || steps.some(Number.isNaN)) return false
  const shareThat = (holds: (step: number) => boolean): number => steps.filter(holds).length / steps.length
  const usual = median(steps)
  if (usual !== 0 && shareThat((step) => Math.abs(step - usual) <= 0.2 * Math.abs(usual)) >= 0.7) return true
  const restarts = steps.filter((step) => step < 0).length
  return shareThat((step) => step > 0) >= 0.9 && (isWhole(column) || restarts >= 3 || values[0] > EPOCH_SECONDS)
}

/** The pairs of equal values that so many whole numbers would have by chance, for none to be telling. */
const MISSING_REPEATS = 8

/** A counter still, after the rows were shuffled: a measurement would repeat some value. */
export const numbersEachRow = (column: Surveyed): boolean =>
  column.distinct === column.codes.length &&
  isWhole(column) &&
  column.distinct ** 2 / 2 / spanOf(column) >= MISSING_REPEATS

const LEAST_AGREEMENT = { ofTwoClasses: 0.95, ofMore: 0.7 }

/** As another rater's labels would, in any coding. A yes-or-no feature may well come close to a label of two classes. */
export function agreesWith(column: Surveyed, label: Surveyed): boolean {
  if (Math.abs(column.distinct - label.distinct) > label.distinct / 4) return false
  const rows = label.codes.length
  const counts = range(label.distinct).map(() => new Array<number>(column.distinct).fill(0))
  label.codes.forEach((code, row) => counts[code][column.codes[row]]++)
  const agreeing = sum(counts.map((own) => Math.max(...own))) / rows
  const byChance = Math.max(...tally(column.codes, column.distinct)) / rows
  return (agreeing - byChance) / (1 - byChance) >= LEAST_AGREEMENT[label.distinct > 2 ? 'ofMore' : 'ofTwoClasses']
}

/** Whether it holds for several rows at a time, more than a table that is sorted by class explains. */
export function comesInRuns(column: Surveyed, label: Surveyed | undefined): boolean {
  const { codes } = column
  const classOf = (row: number): number => label?.codes[row] ?? 0
  const seen = new Map<number, number>()
  const sizes = new Map<number, number>()
  // The pairs of rows in each class, and those of them with one value.
  let pairs = 0
  let equalPairs = 0
  codes.forEach((code, row) => {
    const key = classOf(row) * column.distinct + code
    pairs += sizes.get(classOf(row)) ?? 0
    equalPairs += seen.get(key) ?? 0
    sizes.set(classOf(row), (sizes.get(classOf(row)) ?? 0) + 1)
    seen.set(key, (seen.get(key) ?? 0) + 1)
  })
  const changes = changesIn(column)
  const lone = codes.filter((code, row) => code !== codes[row - 1] && code !== codes[row + 1]).length
  return changes <= 0.55 * codes.length * (1 - equalPairs / pairs) && lone <= 0.2 * (changes + 1)
}

const FEWEST_PERSONS = 8

/** Each number has one label, yet not because the classes lie at different ends of a scale. */
export function numbersPersons(column: Surveyed, label: Surveyed): boolean {
  const { distinct, codes, numbers } = column
  if (distinct < FEWEST_PERSONS || codes.length < 3 * distinct || !determines(column, label)) return false
  const labels = new Int32Array(distinct)
  codes.forEach((code, row) => (labels[code] = label.codes[row]))
  const rising = range(distinct).sort((a, b) => numbers[a] - numbers[b])
  const switches = rising.filter((code, index) => index > 0 && labels[code] !== labels[rising[index - 1]]).length
  const isEven = new Set(tally(codes, distinct)).size === 1
  const isNumbering =
    isWhole(column) &&
    spanOf(column) === distinct &&
    (isEven || (distinct >= 2 * FEWEST_PERSONS && startsAsNumbering(column)))
  return isNumbering || switches > Math.max(2 * label.distinct - 1, distinct / 4)
}
