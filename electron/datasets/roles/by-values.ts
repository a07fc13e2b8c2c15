// The roles that names leave open, from a look at the whole table.
import {
  agreesWith,
  changesIn,
  comesInRuns,
  countsUp,
  determines,
  FEWEST_ROWS,
  isSorted,
  numbersEachRow,
  numbersPersons,
} from './evidence'
import { repeatsTarget, type LabelEvidence } from './label-evidence'
import type { Verdict } from './roles'
import type { Surveyed } from './survey'
import type { Suspect } from './suspects'

type Glance = Pick<Suspect, 'isText' | 'meaning'>

/** What a column is held against. */
export interface Context {
  label: LabelEvidence | undefined
  /** Subjects, sessions and recordings, as far as they are known. */
  groupings: Surveyed[]
}

/** A column that says whom or what the rows are of. It is no signal, and may be the subject. */
export const DESCRIBES: Verdict = {
  role: 'ignored',
  why: 'It stays the same through a subject, a recording or a run of rows, so it describes them.',
}
export const IS_TEXT: Verdict = { role: 'ignored', why: 'It holds text.' }
export const COUNTS: Verdict = { role: 'id', why: 'Its values count up.' }
const RECODES: Verdict = { role: 'ignored', why: 'It is the label again: each class has one value of it.' }
export const REPEATS_TARGET: Verdict = {
  role: 'ignored',
  why: 'It is a target again, in another unit, rounded, or as a mark.',
}
const AGREES: Verdict = { role: 'ignored', why: 'It agrees with the label as a second label would.' }

const ROWS_A_CLASS = 4

export const recodesLabel = (column: Surveyed, label: Surveyed | undefined): boolean =>
  label !== undefined &&
  column.distinct > 1 &&
  label.codes.length >= Math.max(FEWEST_ROWS, ROWS_A_CLASS * label.distinct) &&
  determines(label, column)

/** Where a row is a sample. Undefined for a measurement. */
export function judgeFeature(
  column: Surveyed,
  { isText, meaning }: Glance,
  { label: evidence, groupings }: Context,
): Verdict | undefined {
  const rows = column.codes.length
  const label = evidence?.exact
  const isMeasured = evidence?.isMeasured ?? false
  if (!isMeasured && recodesLabel(column, label)) return RECODES
  if (repeatsTarget(column, evidence)) return REPEATS_TARGET
  // A measurement that repeats is a person's or a trial's, and so is what goes with it.
  if (recodesLabel(column, label)) return DESCRIBES
  if (isText && column.distinct > 0.9 * rows) return { role: 'id', why: 'It holds another text in each row.' }
  if (rows < FEWEST_ROWS || column.distinct < 2) return isText ? IS_TEXT : undefined
  if (label && !isMeasured && label.distinct > 1 && rows >= 2 * FEWEST_ROWS && rows >= ROWS_A_CLASS * label.distinct) {
    if (agreesWith(column, label)) return AGREES
  }
  if (isText) return IS_TEXT
  if (countsUp(column) || numbersEachRow(column)) return COUNTS
  const isSteady = groupings.some(
    (grouping) => rows - grouping.distinct >= Math.max(FEWEST_ROWS, rows / 3) && determines(grouping, column),
  )
  // A table of persons may be sorted by their age.
  if (meaning === 'fact' && !isSteady && isSorted(column)) return undefined
  return isSteady || comesInRuns(column, evidence?.classes) || (label && numbersPersons(column, label))
    ? DESCRIBES
    : undefined
}

/** Where a row is a point in time, and only the rows at which something changes have been surveyed. */
export function judgeChannel(column: Surveyed, { isText }: Glance, { label, groupings }: Context): Verdict | undefined {
  if (column.distinct < 2) return isText ? IS_TEXT : undefined
  if (label && !label.isMeasured && determines(label.exact, column)) return RECODES
  if (repeatsTarget(column, label)) return REPEATS_TARGET
  if (label && determines(label.exact, column)) return DESCRIBES
  if (isText) return IS_TEXT
  const neverReturns = changesIn(column) === column.distinct - 1
  return neverReturns || groupings.some((grouping) => determines(grouping, column)) ? DESCRIBES : undefined
}
