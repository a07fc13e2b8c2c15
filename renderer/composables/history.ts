// The columns of the list of runs. Those that are chosen outlive the app.
import { z } from 'zod'
import { formatMetric, formatSpread } from '#shared/format'
import { fieldFor, FIELDS, type Field } from '#shared/runs/history'
import { isActive, type RunSummary } from '#shared/runs/run'
import { formatChance } from '#shared/scores/chance'
import { METRIC_NAMES, METRICS, metricsIn, shortTitle, type MetricName } from '#shared/scores/metrics'
import { leadOf, type UnitScores } from '#shared/scores/unit-scores'
import { useKept } from './kept'

export interface Column {
  key: string
  title: string
  /** Absent for one that is drawn, and cannot be sorted by. */
  field?: Field
}

/** The column that is stored under this key shows the score that each run leads with, whichever that is. */
export const MAIN_SCORE = 'accuracy'

export const USUAL_COLUMNS = ['status', 'progress', MAIN_SCORE, 'sparkline', 'model', 'dataset', 'created']
export const MOST_COLUMNS = 30

export const COLUMNS: readonly Column[] = [
  { key: 'progress', title: 'Progress' },
  { key: 'sparkline', title: 'Training loss' },
  // The first three are in every row, and the score has its column under MAIN_SCORE.
  ...FIELDS.filter(({ key }) => !['name', 'tag', 'starred', 'score'].includes(key)).map((field) => ({
    key: field.key,
    title: field.key === MAIN_SCORE ? 'Main score' : field.title,
    field,
  })),
]

const MIXED = 'Score'

type Scored = Pick<RunSummary, 'status' | 'summary' | 'chance' | 'beatsChance' | 'bySubject' | 'byRecording'>

/** As the run's own view has it. */
const leadingOf = (run: Scored): UnitScores | undefined => (isActive(run.status) ? undefined : leadOf(run))
const mainMetricOf = (run: Scored): MetricName => leadingOf(run)?.metric ?? metricsIn(run.summary)[0]
const hasScore = ({ summary }: Scored): boolean => Object.keys(summary).length > 0

function titleOf(run: Scored): string {
  const lead = leadingOf(run)
  return lead ? `${shortTitle(lead.metric)} by ${lead.unit}` : METRICS[mainMetricOf(run)].title
}

/** It is headed by the score that these runs lead with, if they share one. */
export function mainScoreColumn(runs: readonly Scored[]): Column {
  const titles = [...new Set(runs.filter(hasScore).map(titleOf))]
  return {
    key: MAIN_SCORE,
    title: titles.length === 1 ? titles[0] : MIXED,
    field: { ...fieldFor('score'), section: 'Score' },
  }
}

/** The main score is not shown twice, where its metric has been given a column of its own. */
export function columnsFor(chosen: readonly Column[], runs: readonly Scored[]): Column[] {
  const main = mainScoreColumn(runs)
  const isRepeated = chosen.some(({ key, title }) => key !== MAIN_SCORE && title === main.title)
  return chosen.flatMap((column) => {
    if (column.key !== MAIN_SCORE) return column
    return isRepeated ? [] : main
  })
}

/** For the main score, that is so if it is for each of these runs. */
export function isLowerBetter({ key }: Field, runs: readonly Scored[]): boolean {
  const metrics =
    key === 'score' ? runs.filter(hasScore).map(mainMetricOf) : METRIC_NAMES.filter((name) => name === key)
  return metrics.length > 0 && metrics.every((metric) => METRICS[metric].better === 'lower')
}

/** The two lines of a cell. The first names its metric, unless the column's heading does. */
export function scoreFor(run: Scored, { key, title }: Column): { score: string; note: string } {
  const lead = key === MAIN_SCORE ? leadingOf(run) : undefined
  const metric = METRIC_NAMES.find((name) => name === key && key !== MAIN_SCORE) ?? mainMetricOf(run)
  if (lead) {
    const score = formatMetric(metric, lead.metrics[metric])
    const note = `chance ${formatMetric(metric, lead.chance[metric])}${lead.beatsChance === false ? ', not beaten' : ''}`
    return { score: title === MIXED ? `${titleOf(run)} ${score}` : score, note }
  }
  if (!(metric in run.summary)) return { score: '–', note: '' }
  const score = formatSpread(run.summary[metric], metric)
  return {
    score: title === MIXED ? `${shortTitle(metric)} ${score}` : score,
    note: metric in run.chance ? `chance ${formatChance(run, metric)}` : '',
  }
}

const knownKeys = z
  .array(z.string())
  .transform((keys) => keys.filter((key) => COLUMNS.some((column) => column.key === key)))

export const columnKeys = useKept('columns', knownKeys, () => USUAL_COLUMNS)
