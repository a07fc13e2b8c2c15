// One answer for each subject or recording: the mean of its samples'.
import { basename } from 'node:path'
import { groupBy, range } from '#shared/arrays'
import type { LabelUnit, Verdict, Verdicts } from '#shared/prediction/verdicts'
import type { Target } from '#shared/runs/export'
import { averageByUnit } from '#shared/scores/units'
import type { CsvColumns } from '#shared/tasks/csv'
import { reportOf } from '#shared/tasks/reports'
import type { NewRow } from '../../datasets/new-data'
import { hasTruth, scoreAnswers, truthOf, type Answered, type Truth } from './answers'

const NO_TRUTH: Truth = { label: null }

/** What the data names goes before what the model learnt. Undefined if it names neither. */
function unitIn(rows: readonly NewRow[], learnt: LabelUnit): LabelUnit | undefined {
  const order: LabelUnit[] = learnt === 'subject' ? ['subject', 'recording'] : ['recording', 'subject']
  return order.find((unit) => rows.some((row) => row[unit] !== undefined))
}

function nameOf(row: NewRow, unit: LabelUnit): string | undefined {
  // Two subjects may each have a recording "1".
  const isShared = unit === 'recording' && !row.use && row.subject !== undefined && row.recording !== undefined
  return isShared ? `${row.subject}, ${row.recording}` : row[unit]
}

/** The different labels of the rows that have one which the model knows. */
function truthsIn(target: Target, { rows, answers }: Answered, places: readonly number[]): Truth[] {
  const known = places.filter((place) => hasTruth(target, answers, place)).map((place) => rows[place])
  return [...new Map(known.map((row) => [row.targets?.join() ?? row.label, row])).values()]
}

const fieldsOf = (columns: CsvColumns, row: number): Partial<Verdict> =>
  Object.fromEntries(columns.cellsOf(row).map((cell, column) => [columns.header[column], cell]))

/** Data that names no subjects or recordings is taken for one recording, unless its labels differ. */
export function verdictsOf(target: Target, answered: Answered, learnt: LabelUnit, path: string): Verdicts | undefined {
  const { rows } = answered
  const unit = unitIn(rows, learnt)
  const all = range(rows.length)
  if (!unit && (rows.length === 1 || truthsIn(target, answered, all).length > 1)) return undefined
  const groups = [...groupBy(all, (place) => (unit ? nameOf(rows[place], unit) : basename(path)))]
  const numbers = new Int32Array(rows.length)
  groups.forEach(([, places], number) => places.forEach((place) => (numbers[place] = number)))
  const truths = groups.map(([, places]) => truthsIn(target, answered, places))
  const answers = {
    ...averageByUnit([{ samples: all, answers: answered.answers }], numbers).answers,
    ...truthOf(
      target,
      truths.map((own) => (own.length === 1 ? own[0] : NO_TRUTH)),
    ),
  }
  const { csv } = reportOf(target.settings)
  const answer = csv.answer(answers)
  const truth = csv.truth?.(answers)
  const verdicts = groups.map(([name = '(not named)', places], row): Verdict => ({
    name,
    samples: places.length,
    ...fieldsOf(answer, row),
    ...(truth && hasTruth(target, answers, row) && fieldsOf(truth, row)),
  }))
  return { unit: unit ?? 'recording', count: verdicts.length, ...scoreAnswers(target, answers), verdicts }
}
