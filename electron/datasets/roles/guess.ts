// The roles that neither the settings nor the format gave: by names, then by values.
import { COUNTS, DESCRIBES, IS_TEXT, judgeChannel, judgeFeature, recodesLabel, REPEATS_TARGET } from './by-values'
import type { Table } from './columns'
import { countsUp, determines } from './evidence'
import { labelEvidenceOf, repeatsTarget } from './label-evidence'
import type { Roles, Verdict } from './roles'
import { chooseSubject, type Grouping } from './subject-column'
import { combined, glanceAt, survey, type Surveyed } from './survey'
import { fitsItsName, suspectsIn, type Suspect } from './suspects'
import type { Meaning } from './words'

const byName = (role: Verdict['role'], why = 'By its name.'): Verdict => ({ role, why })
const BY_MEANING: Record<Meaning, Verdict> = {
  subject: byName('ignored', 'Another column is the subject.'),
  group: byName('ignored', 'Another column is the subject, or this one is the label again.'),
  id: byName('id'),
  key: byName('id'),
  session: byName('session'),
  recording: byName('recording'),
  counter: byName('id'),
  outcome: byName('ignored', 'Its name is that of a second label.'),
  trigger: byName('ignored', 'Its name is that of a trigger or a status.'),
  time: byName('time'),
  unit: byName('ignored', 'It gives the unit of each row.'),
  fact: byName('ignored', 'It describes the subject.'),
}

function giveByName(roles: Roles, table: Table, suspect: Suspect): void {
  const { column, meaning, distinct, codes } = suspect
  // Several rows of one trial belong together, but a count that starts again says nothing of them.
  const isShared = meaning === 'counter' && table.rowIs !== 'point' && distinct < codes.length && !countsUp(suspect)
  // A table of points has one clock, which a date is not.
  const isOtherTime =
    meaning === 'time' && table.rowIs === 'point' && (roles.first('time') !== undefined || distinct < codes.length / 2)
  if (isShared) roles.give(column, byName('recording', 'Its rows share a number.'))
  else if (isOtherTime) roles.give(column, byName('ignored'))
  else if (meaning) roles.give(column, BY_MEANING[meaning])
}

/** For the columns that the training data did not have. */
export function guessByNames(roles: Roles, table: Table): void {
  for (const suspect of suspectsIn(roles, table)) {
    const { column, meaning, isText, family } = suspect
    const isSubject =
      (meaning === 'subject' && fitsItsName(suspect, table)) || (meaning === 'group' && !table.hasSubjects)
    if (isSubject && roles.first('subject') === undefined) roles.give(column, byName('subject'))
    else if (fitsItsName(suspect, table)) giveByName(roles, table, suspect)
    else if (isText && family.length === 1) roles.give(column, IS_TEXT)
  }
}

/** The columns that say which subject, session, recording or trial a point is of. */
export function groupingColumnsIn(roles: Roles, { head, rowIs }: Table): number[] {
  const holds = (column: number): boolean => {
    const values = glanceAt(head.map((cells) => cells.at(column) ?? ''))
    return values.distinct < values.codes.length && !countsUp(values)
  }
  return [...roles.all('subject', 'session', 'recording'), ...(rowIs === 'point' ? roles.all('id').filter(holds) : [])]
}

/** In a table of points, a row that repeats the one above says nothing new. */
function* cellsOf(table: Table, columns: readonly number[]): Generator<string[]> {
  let last: string[] = []
  for (const { cells, file = '' } of table.rows()) {
    const own = [file, ...columns.map((column) => cells.at(column) ?? '')]
    if (table.rowIs !== 'point' || own.some((cell, index) => cell !== last[index])) yield own
    last = own
  }
}

/** If the rules take most of a signal for something else, they are wrong about it. */
function keepSignals(
  roles: Roles,
  named: readonly Suspect[],
  suspects: readonly Suspect[],
  verdicts: Map<number, Verdict>,
): void {
  const open = roles.named.rest().filter((column) => !named.some((own) => own.column === column))
  const isAll = open.every((column) => verdicts.has(column)) && roles.all('signal').length === 0
  const isMostOfSeries = (family: readonly number[]): boolean =>
    family.length > Math.max(2, open.length / 2) &&
    family.filter((column) => verdicts.has(column)).length > family.length / 2
  const kept = suspects.filter(
    ({ column, family, isText }) =>
      (isAll && !isText) || (isMostOfSeries(family) && verdicts.get(column) !== REPEATS_TARGET),
  )
  for (const { column } of kept) verdicts.delete(column)
}

/** A point's number, under any name. Channels that all count up are ramps. */
function giveCounters(roles: Roles, counters: readonly Suspect[], others: readonly Suspect[]): void {
  const hasLivelyChannel = counters.length + others.length < roles.named.rest().length
  if (!hasLivelyChannel || counters.some(({ family }) => family.length > 1 && counters.length > 1)) return
  for (const { column } of counters) roles.give(column, COUNTS)
}

const MAY_BE_SUBJECT: (Meaning | undefined)[] = ['subject', 'group', 'id', 'key', 'fact']

export function guessRoles(roles: Roles, table: Table): void {
  const suspects = suspectsIn(roles, table)
  const named = suspects.filter((suspect) => fitsItsName(suspect, table))
  const counters = suspects.filter(
    (suspect) => table.rowIs === 'point' && !named.includes(suspect) && countsUp(suspect),
  )
  const unnamed = suspects.filter((suspect) => !named.includes(suspect) && !counters.includes(suspect))
  const persons = named.filter(({ meaning }) => MAY_BE_SUBJECT.includes(meaning))
  for (const suspect of named) if (!persons.includes(suspect)) giveByName(roles, table, suspect)
  giveCounters(roles, counters, [...persons, ...unnamed])

  const isPlain = unnamed.length === 0 && persons.length <= 1 && persons.every(({ meaning }) => meaning === 'subject')
  if (!isPlain) settleBySurvey(roles, table, persons, unnamed)
  else if (roles.first('subject') === undefined) roles.give(persons.at(0)?.column, byName('subject'))
  for (const suspect of persons) giveByName(roles, table, suspect)
}

function settleBySurvey(roles: Roles, table: Table, named: readonly Suspect[], unnamed: readonly Suspect[]): void {
  const labelColumns = roles.labels()
  const groupingColumns = groupingColumnsIn(roles, table)
  const columns = [...labelColumns, ...groupingColumns, ...[...named, ...unnamed].map(({ column }) => column)]
  const [files, ...surveyed] = survey(cellsOf(table, columns), 1 + columns.length)
  const valuesOf = (column: number): Surveyed => surveyed[columns.indexOf(column)]
  const label = labelEvidenceOf(labelColumns.map(valuesOf))
  const isLabelAgain = (values: Surveyed): boolean =>
    label?.isMeasured
      ? values.distinct < label.exact.distinct && repeatsTarget(values, label)
      : recodesLabel(values, label?.exact)
  const persons = [
    ...roles.all('subject'),
    ...named.flatMap(({ column, meaning }) => (meaning === 'fact' || meaning === 'key' ? [] : column)),
  ]
  const groupings = [...persons.map(valuesOf), combined([files, ...[...persons, ...groupingColumns].map(valuesOf)])]
  function judgeAll(more: readonly Surveyed[]): Map<number, Verdict> {
    const judge = table.rowIs === 'point' ? judgeChannel : judgeFeature
    const all = new Map<number, Verdict>()
    for (const { column, isText, meaning } of unnamed) {
      const verdict = judge(valuesOf(column), { isText, meaning }, { label, groupings: [...groupings, ...more] })
      if (verdict) all.set(column, verdict)
    }
    if (table.rowIs !== 'file') keepSignals(roles, named, unnamed, all)
    return all
  }

  const verdicts = judgeAll([])
  const candidates = [
    ...named,
    ...unnamed.filter(({ column }) => [DESCRIBES, IS_TEXT].some((one) => one === verdicts.get(column))),
  ]
    .map(({ column, meaning, isText }): Grouping => ({ column, meaning, isText, values: valuesOf(column) }))
    .filter(({ meaning, values }) => meaning !== 'group' || !isLabelAgain(values))
    .filter(({ meaning, values }) => meaning === 'subject' || meaning === 'group' || !values.hasGaps)
    // Folds by something that changes inside a file would put that file on both sides.
    .filter(
      ({ meaning, values }) =>
        meaning === 'subject' || meaning === 'group' || files.distinct < 2 || determines(files, values),
    )
    .filter(({ meaning }) => meaning === 'subject' || !table.hasSubjects)
  const subject = roles.first('subject') === undefined ? chooseSubject(roles, candidates, label?.exact) : undefined
  // Only now can what is constant for each person be seen, if their column has no name that says so.
  const settled = subject ? judgeAll([valuesOf(subject.column)]) : verdicts
  if (subject) roles.give(subject.column, { role: 'subject', why: subject.why })
  for (const [column, verdict] of settled) roles.give(column, verdict)
}
