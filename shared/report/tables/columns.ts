// The tables of the columns that are no signal, such as site and sex: who has which value, and how they scored.
import type { ColumnScores, LevelScores } from '../../attributes/scores'
import { majorMetricsFor, METRICS, type MetricName } from '../../scores/metrics'
import { leadOf } from '../../scores/unit-scores'
import { scoredOf, type Contents, type Reported } from '../contents'
import { groupNoun, sampleNoun } from '../words'
import { count, NO_TABLE, score, type Cell, type Table } from './cells'
import { byRun } from './findings'

const MOST_METRICS = 4

/** Of the best run's data. */
export function characteristics(contents: Contents): Table {
  const first = scoredOf(contents).at(0)
  const census = first?.census.data
  if (!first || !census) return NO_TABLE
  const { columns, classes, all } = census
  const noun = all.bySubject.size > 1 ? groupNoun(first.data) : sampleNoun(first)
  const names = columns.at(0)?.levels.at(0)?.byClass.length ? classes.map(({ name }) => name) : []
  return {
    title: `Number of ${noun}s by other columns`,
    header: ['Column', 'Value', ...names, 'All'],
    rows: columns.flatMap(({ name, levels }) =>
      levels.map(({ value, byClass, total }) => [name, value, ...[...byClass, total].map(count)]),
    ),
  }
}

const columnsOf = ({ analysis }: Reported): ColumnScores[] => analysis?.byColumn ?? []

const leadingOf = (level: LevelScores): Pick<LevelScores, 'metrics' | 'chance'> => level.bySubject ?? level

export function columns(contents: Contents): Table {
  const runs = scoredOf(contents).filter((run) => columnsOf(run).length > 0)
  if (runs.length === 0) return NO_TABLE
  const levels = runs.flatMap(columnsOf).flatMap((column) => column.levels)
  const lead = leadOf(runs[0])
  const wanted: MetricName[] = [lead?.metric ?? contents.comparison.metric, ...majorMetricsFor(runs[0].settings)]
  const metrics = [...new Set(wanted)]
    .filter((name) => name !== 'loss' && levels.some((level) => typeof leadingOf(level).metrics[name] === 'number'))
    .slice(0, MOST_METRICS)

  const rowsOf = (run: Reported): Cell[][] =>
    columnsOf(run).flatMap(({ name, unit, levels: own }) =>
      own.map((level) => [
        name,
        level.value,
        `${unit ?? 'prediction'}s`,
        count(level.bySubject?.count ?? level.predictions),
        ...metrics.map((metric) => score(leadingOf(level).metrics[metric], metric)),
        ...metrics.slice(0, 1).map((metric) => score(leadingOf(level).chance[metric], metric)),
      ]),
    )
  const titles = metrics.map((name) => METRICS[name].title)
  const header = ['Column', 'Value', 'Over', 'n', ...titles, ...titles.slice(0, 1).map((title) => `${title}, chance`)]
  return byRun(contents, { title: 'Held-out scores by other columns', header }, rowsOf)
}
