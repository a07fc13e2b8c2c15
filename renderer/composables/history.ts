// How the list of runs is being looked at. It outlives its view, and the columns outlive the app.
import { reactive, ref, watch } from 'vue'
import { z } from 'zod'
import { formatSpread } from '#shared/format'
import { fieldFor, FIELDS } from '#shared/runs/history'
import { METRICS, metricsIn, shortTitle, type Summary } from '#shared/scores/metrics'

export interface Column {
  key: string
  title: string
  /** Absent for one that is drawn, and cannot be sorted by. */
  field?: (typeof FIELDS)[number]
}

/** The column that is stored under this key shows each run's main metric, whichever that is. */
export const MAIN_SCORE = 'accuracy'

const STORED_AS = 'foldwise-columns'
export const USUAL_COLUMNS = ['status', 'progress', MAIN_SCORE, 'sparkline', 'model', 'dataset', 'created']
export const MOST_COLUMNS = 30

export const COLUMNS: readonly Column[] = [
  { key: 'progress', title: 'Progress' },
  { key: 'sparkline', title: 'Training loss' },
  // These three are in the first cells of every row.
  ...FIELDS.filter(({ key }) => !['name', 'tag', 'starred'].includes(key)).map((field) => ({
    key: field.key,
    title: field.key === MAIN_SCORE ? 'Main score' : field.title,
    field,
  })),
]

const MIXED = 'Score'

/** It is headed by the main metric of these runs, if they share one, and sorted by that of the first with a score. */
export function mainScoreColumn(runs: readonly { summary: Summary }[]): Column {
  const scored = runs.filter(({ summary }) => Object.keys(summary).length > 0)
  const metrics = [...new Set(scored.map(({ summary }) => metricsIn(summary)[0]))]
  const title = metrics.length === 1 ? METRICS[metrics[0]].title : MIXED
  return { key: MAIN_SCORE, title, field: fieldFor(metrics.at(0) ?? MAIN_SCORE) }
}

/** The main score is not shown twice, where its metric has been given a column of its own. */
export function columnsFor(chosen: readonly Column[], runs: readonly { summary: Summary }[]): Column[] {
  const main = mainScoreColumn(runs)
  const isRepeated = chosen.some(({ key, title }) => key !== MAIN_SCORE && title === main.title)
  return chosen.flatMap((column) => {
    if (column.key !== MAIN_SCORE) return column
    return isRepeated ? [] : main
  })
}

/** With the name of its metric, unless the column's heading gives that. */
export function formatMainScore(summary: Summary, { title }: Column): string {
  const [metric] = metricsIn(summary)
  const score = formatSpread(summary[metric], metric)
  return title === MIXED && metric in summary ? `${shortTitle(metric)} ${score}` : score
}

function storedColumns(): string[] {
  try {
    const keys = z.array(z.string()).parse(JSON.parse(localStorage.getItem(STORED_AS) ?? ''))
    return keys.filter((key) => COLUMNS.some((column) => column.key === key))
  } catch {
    return USUAL_COLUMNS
  }
}

export const columnKeys = ref(storedColumns())
watch(columnKeys, (keys) => localStorage.setItem(STORED_AS, JSON.stringify(keys)))

export const listing = reactive({ search: '', where: [] as string[], sort: 'created', descending: true, offset: 0 })
watch(
  [() => listing.search, () => listing.where.join('\n'), () => listing.sort, () => listing.descending],
  () => (listing.offset = 0),
  { flush: 'sync' },
)
