// The roles that names leave open, from a look at the whole table.
import {
  determines,
  agreesWith,
  changesIn,
  comesInRuns,
  countsUp,
  FEWEST_ROWS,
  isSorted,
  numbersEachRow,
  numbersPersons,
} from './evidence'
import type { Verdict } from './roles'
import type { Surveyed } from './survey'
import type { Suspect } from './suspects'

type Glance = Pick<Suspect, 'isText' | 'meaning'>

/** What a column is held against. */
export interface Context {
  label: Surveyed | undefined
  /** Subjects, sessions and recordings, as far as they are known. */
  wholes: Surveyed[]
}

/** A column that says whom or what the rows are of. It is no signal, and may be the subject. */
export const DESCRIBES: Verdict = {
  role: 'ignored',
  why: 'It stays the same through a subject, a recording or a run of rows, so it describes them.',
}
export const IS_TEXT: Verdict = { role: 'ignored', why: 'It holds text.' }
export const COUNTS: Verdict = { role: 'id', why: 'Its values count up.' }
const RECODES: Verdict = { role: 'ignored', why: 'It is the label again: each class has one value of it.' }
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
  { label, wholes }: Context,
): Verdict | undefined {
  const rows = column.codes.length
  if (recodesLabel(column, label)) return RECODES
  if (isText && column.distinct > 0.9 * rows) return { role: 'id', why: 'It holds another text in each row.' }
  if (rows < FEWEST_ROWS || column.distinct < 2) return isText ? IS_TEXT : undefined
  if (label && label.distinct > 1 && rows >= 2 * FEWEST_ROWS && rows >= ROWS_A_CLASS * label.distinct) {
    if (agreesWith(column, label)) return AGREES
  }
  if (isText) return IS_TEXT
  if (countsUp(column) || numbersEachRow(column)) return COUNTS
  const isSteady = wholes.some(
    (whole) => rows - whole.distinct >= Math.max(FEWEST_ROWS, rows / 3) && determines(whole, column),
  )
  // A table of persons may be sorted by their age.
  if (meaning === 'fact' && !isSteady && isSorted(column)) return undefined
  return isSteady || comesInRuns(column, label) || (label && numbersPersons(column, label)) ? DESCRIBES : undefined
}

/** Where a row is a point in time, and only the rows at which something changes have been surveyed. */
export function judgeChannel(column: Surveyed, { isText }: Glance, { label, wholes }: Context): Verdict | undefined {
  if (column.distinct < 2) return isText ? IS_TEXT : undefined
  if (label && determines(label, column)) return RECODES
  if (isText) return IS_TEXT
  const neverReturns = changesIn(column) === column.distinct - 1
  return neverReturns || wholes.some((whole) => determines(whole, column)) ? DESCRIBES : undefined
}
