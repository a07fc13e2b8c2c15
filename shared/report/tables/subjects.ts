// The tables of who was studied: by class, and one by one.
import { median } from '../../arrays'
import { formatMeanCount } from '../../format'
import { samplesKeyOf, type ScoredRun } from '../../runs/run'
import { groupScoreTitle } from '../../scores/compare/comparison'
import type { UnitRow } from '../../scores/unit-scores'
import { specOf } from '../../tasks'
import { reportOf } from '../../tasks/reports'
import { MOST_CLASS_COLUMNS, type Census, type Counts } from '../census'
import { scoredOf, titlerFor, type Contents, type Reported } from '../contents'
import { capitalised, groupNoun, sampleNoun } from '../words'
import { count, NO_TABLE, score, shown, stacked, type Cell, type Table } from './cells'

const classTitleOf = ({ settings }: ScoredRun): string => reportOf(settings).output?.title ?? 'Class'

function countsRow(name: string, { samples, bySubject }: Counts, all: Counts, hasSubjects: boolean): Cell[] {
  const ofSamples = [count(samples), shown(samples / all.samples, (share) => `${(100 * share).toFixed(1)}%`)]
  if (!hasSubjects) return [name, ...ofSamples]
  const each = [...bySubject.values()].sort((a, b) => a - b)
  const middle = shown(each.length > 0 ? median(each) : null, formatMeanCount)
  return [
    name,
    count(each.length || (all.bySubject.size > 0 ? 0 : null)),
    ...ofSamples,
    middle,
    count(each.at(0)),
    count(each.at(-1)),
  ]
}

/** Each dataset once, however many runs had it. */
function datasetsOf(runs: readonly Reported<ScoredRun>[]): { name: string; census: Census }[] {
  const found = new Map<Census, string>()
  for (const run of runs) {
    if (run.census.data) found.set(run.census.data, run.data.name)
    if (run.census.test) found.set(run.census.test, `${run.test?.name} (test set)`)
  }
  return [...found].map(([census, name]) => ({ name, census }))
}

export function cohort(contents: Contents): Table {
  const runs = scoredOf(contents)
  if (runs.length === 0) return NO_TABLE
  const datasets = datasetsOf(runs)
  const hasSubjects = datasets.some(({ census }) => census.all.bySubject.size > 0)
  const hasClasses = datasets.some(({ census }) => census.classes.length > 0)
  const group = groupNoun(runs[0].data)
  const groups = `${capitalised(group)}s`
  const samples = `${capitalised(sampleNoun(runs[0]))}s`
  const kind = classTitleOf(runs[0])
  const counted = hasSubjects ? `${groups} and ${samples.toLowerCase()}` : samples
  return stacked(
    {
      title: hasClasses ? `${counted} by ${kind.toLowerCase()}` : counted,
      header: [
        hasClasses ? kind : 'Data',
        ...(hasSubjects ? [groups, samples, 'Share', `Median per ${group}`, 'Fewest', 'Most'] : [samples, 'Share']),
      ],
    },
    'Dataset',
    datasets.map(({ name, census: { classes, all } }) => ({
      name,
      rows: [...classes, { name: 'All', ...all }].map((own) => countsRow(own.name, own, all, hasSubjects)),
    })),
  )
}

interface Column {
  title: string
  cellOf(subject: number): Cell
}

function classColumns(run: ScoredRun, { classes, all }: Census): Column[] {
  const classOf = new Map<number, string>()
  for (const { name, bySubject } of classes) for (const subject of bySubject.keys()) classOf.set(subject, name)
  const memberships = classes.reduce((total, { bySubject }) => total + bySubject.size, 0)
  if (memberships === all.bySubject.size && classOf.size === memberships) {
    return [{ title: classTitleOf(run), cellOf: (subject) => classOf.get(subject) ?? '' }]
  }
  return (classes.length <= MOST_CLASS_COLUMNS ? classes : []).map(({ name, bySubject }) => ({
    title: name,
    cellOf: (subject) => count(bySubject.get(subject) ?? 0),
  }))
}

/** Where each subject has one label: what the mean of their predictions comes to. */
function verdictColumns(run: Reported<ScoredRun>, census: Census, whose: string): Column[] {
  const title = specOf(run.settings).verdicts?.title
  const rows = new Map(run.analysis?.bySubject?.rows.map((row) => [row.name, row]))
  if (!title || rows.size === 0) return []
  const rowOf = (subject: number): UnitRow | undefined => rows.get(census.subjects[subject])
  return [
    { title: `Predicted${whose}`, cellOf: (subject) => rowOf(subject)?.predicted ?? '–' },
    { title: title + whose, cellOf: (subject) => score(rowOf(subject)?.score) },
  ]
}

function truthColumn(run: Reported<ScoredRun>, { subjects: names }: Census): Column[] {
  const truths = new Map(run.analysis?.bySubject?.rows.map(({ name, truth }) => [name, truth]))
  return truths.size > 0 ? [{ title: 'True', cellOf: (subject) => truths.get(names[subject]) ?? '–' }] : []
}

const scoredKeyOf = ({ data, test }: ScoredRun): string => samplesKeyOf(test ?? data)

export const areOfOneDataset = (contents: Contents): boolean => new Set(scoredOf(contents).map(scoredKeyOf)).size === 1

/** Of the samples that the best run was scored on, with a score for each run that was scored on them too. */
export function subjects(contents: Contents): Table {
  const first = scoredOf(contents).at(0)
  const census = first?.census.test ?? first?.census.data
  if (!first || !census) return NO_TABLE
  const runs = scoredOf(contents).filter((run) => scoredKeyOf(run) === scoredKeyOf(first))
  const scoreTitle = groupScoreTitle(contents.comparison) + (first.bySubject ? ` of ${sampleNoun(first)}s` : '')
  const whose = (id: string): string =>
    contents.runs.length > 1 || first.leaks.length > 0 ? `, ${titlerFor(contents)(id)}` : ''
  const scores = contents.comparison.runs
    .filter(({ id, byGroup }) => byGroup.length > 0 && runs.some((run) => run.id === id))
    .map(({ id, byGroup }): Column => {
      const own = new Map(byGroup)
      return { title: scoreTitle + whose(id), cellOf: (subject) => score(own.get(census.subjects[subject])) }
    })
  const group = groupNoun(first.test ?? first.data)
  const columns: Column[] = [
    { title: capitalised(group), cellOf: (subject) => census.subjects[subject] },
    { title: `${capitalised(sampleNoun(first))}s`, cellOf: (subject) => count(census.all.bySubject.get(subject)) },
    ...(census.classes.length > 0 ? classColumns(first, census) : truthColumn(first, census)),
    ...verdictColumns(first, census, whose(first.id)),
    ...scores,
  ]
  return {
    title: `Each ${group}${first.test ? ' of the test set' : ''}`,
    header: columns.map(({ title }) => title),
    rows: [...census.all.bySubject.keys()]
      .sort((a, b) => a - b)
      .map((subject) => columns.map((column) => column.cellOf(subject))),
  }
}
