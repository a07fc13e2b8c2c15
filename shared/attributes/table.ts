// Scores by a column as the cells of a table, which the window, the terminal and the report all show.
import { formatCount, formatMetric, plural } from '../format'
import { majorMetricsFor, shortTitle, type MetricName, type Scoring } from '../scores/metrics'
import type { ColumnScores, LevelScores } from './scores'

const MOST_METRICS = 5

const leadingOf = (level: LevelScores): Pick<LevelScores, 'metrics' | 'chance'> => level.bySubject ?? level

export interface ColumnTable {
  /** What the scores count, and what was left out. */
  note: string
  header: string[]
  /** The first cell of each is the level. */
  rows: string[][]
}

export function columnTable(settings: Scoring, { name, unit, levels, missing }: ColumnScores): ColumnTable {
  const hasValue = (metric: MetricName): boolean =>
    levels.some((level) => typeof leadingOf(level).metrics[metric] === 'number')
  const [main, ...others] = majorMetricsFor(settings)
    .filter((metric) => metric !== 'loss' && hasValue(metric))
    .slice(0, MOST_METRICS)
  const hasChance = levels.some((level) => typeof leadingOf(level).chance[main] === 'number')
  const counted = unit ?? (levels.some(({ subjects }) => subjects !== null) ? 'subject' : null)
  const scored = [
    ...(main ? [[shortTitle(main), main, 'metrics'] as const] : []),
    ...(hasChance ? [['Chance', main, 'chance'] as const] : []),
    ...others.map((metric) => [shortTitle(metric), metric, 'metrics'] as const),
  ]
  const leftOut = missing > 0 ? ` Left out, with no value: ${plural(missing, 'prediction')}.` : ''
  return {
    note: `Each ${unit ?? 'prediction'} counts once.${leftOut}`,
    header: [
      name,
      ...(counted ? [counted === 'subject' ? 'Subjects' : 'Recordings'] : []),
      'Predictions',
      ...scored.map(([title]) => title),
    ],
    rows: levels.map((level) => [
      level.value,
      ...(counted ? [formatCount(level.bySubject?.count ?? level.subjects ?? 0)] : []),
      formatCount(level.predictions),
      ...scored.map(([, metric, kind]) => formatMetric(metric, leadingOf(level)[kind][metric])),
    ]),
  }
}
