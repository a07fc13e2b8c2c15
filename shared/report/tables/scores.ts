// Every metric with its interval, by subject and by sample: the table of a paper's results.
import { formatInterval, formatMetric, plural } from '../../format'
import type { ScoredRun } from '../../runs/run'
import { levelsOf, type Level } from '../../scores/analysis'
import { METRICS, metricsIn, type MetricName } from '../../scores/metrics'
import { MOST_DETAILED, scoredOf, titlerFor, type Contents, type Reported } from '../contents'
import { capitalised, sampleNoun } from '../words'
import { interval, INTERVAL_HEADER, score, type Cell, type Table } from './cells'
import { byRun } from './findings'

/** With more runs, a page has room for only the leading level of each. */
const MOST_WITH_EVERY_LEVEL = 2

function levelsOfRun(run: Reported<ScoredRun>): Level[] {
  if (!run.analysis) return []
  const { pooled } = run.analysis
  const { samples } = run.test ?? run.data
  const areAllScored = pooled.timesScored !== null && (run.test !== null || run.finishedFolds === run.foldCount)
  const held = run.folds.reduce((total, { sizes }) => total + sizes.heldOut, 0)
  const isWhole = areAllScored && (run.test !== null || held === samples * (pooled.timesScored ?? 0))
  const title = isWhole ? plural(samples, sampleNoun(run)) : `${capitalised(sampleNoun(run))}s`
  return levelsOf(run.analysis).map((level) => (level.metrics === pooled.metrics ? { ...level, title } : level))
}

function titleOf({ runs }: Contents): string {
  const some = runs.length > MOST_DETAILED ? ` of the best ${MOST_DETAILED} runs` : ''
  return `Held-out scores${some}, pooled over folds, with 95% intervals`
}

export const scores = (contents: Contents): Table =>
  byRun(
    contents,
    { title: titleOf(contents), header: ['Over', 'Metric', 'Score', ...INTERVAL_HEADER, 'Chance'] },
    (run) =>
      (run.kind === 'logs' ? [] : levelsOfRun(run)).flatMap(({ title, metrics, intervals, chance }) =>
        metricsIn(metrics).map((name) => [
          title,
          METRICS[name].title,
          score(metrics[name], name),
          ...interval(intervals[name], name),
          score(chance[name], name),
        ]),
      ),
  )

function estimate({ metrics, intervals }: Level, name: MetricName): Cell {
  const ends = intervals[name] ? ` (${formatInterval(intervals[name], name)})` : ''
  return { value: metrics[name] ?? null, text: formatMetric(name, metrics[name]) + ends }
}

/** With a row for each metric, and a column for each run and level. */
export function scoresToRead(contents: Contents): Table {
  const runs = scoredOf(contents).filter(({ analysis }) => analysis)
  const isNamed = contents.runs.length > 1 || contents.runs[0].leaks.length > 0
  const columns = runs.flatMap((run) =>
    levelsOfRun(run)
      .slice(0, runs.length > MOST_WITH_EVERY_LEVEL ? 1 : undefined)
      .map((level) => ({ ...level, title: isNamed ? `${titlerFor(contents)(run.id)}, ${level.title}` : level.title })),
  )
  const names = columns.length > 0 ? metricsIn(...columns.map(({ metrics }) => metrics)) : []
  const levels = (name: MetricName): string[] => columns.map(({ chance }) => formatMetric(name, chance[name]))
  const hasOneChance = names.every((name) => new Set(levels(name)).size === 1)
  const hasChance = hasOneChance && names.some((name) => typeof columns[0].chance[name] === 'number')
  return {
    title: titleOf(contents),
    header: ['Metric', ...columns.map(({ title }) => title), ...(hasChance ? ['Chance'] : [])],
    rows: names.map((name) => [
      METRICS[name].title,
      ...columns.map((level) => estimate(level, name)),
      ...(hasChance ? [score(columns[0].chance[name], name)] : []),
    ]),
  }
}
