// The scores of whole subjects or recordings, and the words for them.
import { formatInterval, formatMetric, plural } from '../format'
import { specOf } from '../tasks'
import type { Verdict } from '../tasks/spec'
import type { Interval } from './compare/inference'
import { intervalsOf, type Design, type Intervals } from './intervals'
import { isBetter, metricWords, shortTitle, type MetricName, type Metrics } from './metrics'
import type { Predictions } from './predictions'
import type { Roc } from './roc'
import type { Pooled } from './scores'
import { scoreRows } from './scoring'
import { leadingMetric, type Unit } from './units'

export interface UnitScores {
  unit: Unit
  count: number
  /** Whether this is the score that the run leads with, and by which metric. */
  leads: boolean
  metric: MetricName
  metrics: Metrics
  intervals: Intervals
  chance: Metrics
  /** Whether all of that metric's interval is better than chance. Null without an interval. */
  beatsChance: boolean | null
}

/** Null where they do not each have one label, or until every fold is scored. */
export interface ByUnit<Scores = UnitScores> {
  bySubject: Scores | null
  byRecording: Scores | null
}

export interface UnitRow extends Verdict {
  name: string
  samples: number
}

/** With all that is too large for a list of runs. */
export interface UnitAnalysis extends UnitScores, Pick<Pooled, 'perClass' | 'confusion'> {
  /** Of the positive class. */
  roc: Roc | null
  /** Worst first. */
  rows: UnitRow[]
}

/** Whether all of an interval is better than a level. Null without either. */
export const liesBeyond = (metric: MetricName, interval?: Interval | null, level?: number | null): boolean | null =>
  interval && typeof level === 'number' ? interval.every((end) => isBetter(metric, end, level)) : null

/** `resampled` has, for each row, the subject that it belongs to. */
export function scoreUnits(
  settings: Design,
  { unit, leads }: Pick<UnitScores, 'unit' | 'leads'>,
  rows: Predictions,
  resampled: ArrayLike<number>,
): UnitScores {
  const metric = leadingMetric(settings, rows)
  const intervals = intervalsOf(settings, rows, resampled)
  const chance: Metrics = specOf(settings).chance?.levels({ rows, weights: undefined }) ?? {}
  return {
    unit,
    count: rows.count,
    leads,
    metric,
    metrics: scoreRows(settings, rows),
    intervals,
    chance,
    beatsChance: liesBeyond(metric, intervals[metric], chance[metric]),
  }
}

export const leadOf = <Scores extends UnitScores>({ bySubject, byRecording }: ByUnit<Scores>): Scores | undefined =>
  [bySubject, byRecording].find((scores) => scores?.leads) ?? undefined

/** As in "AUC over 60 subjects". */
export const unitScoreWords = ({ metric, count, unit }: UnitScores): string =>
  `${metricWords(metric)} over ${plural(count, unit)}`

export function describeUnitChance({ metric, chance, beatsChance }: UnitScores): string {
  const doubt = beatsChance === false ? ', and this score cannot be told from chance' : ''
  return `The chance level is ${formatMetric(metric, chance[metric])}${doubt}.`
}

export function describeUnitScores(scores: UnitScores): string {
  const { metric, metrics, intervals } = scores
  const interval = intervals[metric] ? ` (95% interval ${formatInterval(intervals[metric], metric)})` : ''
  return `The ${unitScoreWords(scores)} is ${formatMetric(metric, metrics[metric])}${interval}. ${describeUnitChance(scores)}`
}

/** For a list of runs. Empty where the samples lead. */
export function formatLead(run: ByUnit): string {
  const lead = leadOf(run)
  if (!lead) return ''
  const { metric, metrics, unit, beatsChance } = lead
  return `${shortTitle(metric)} by ${unit} ${formatMetric(metric, metrics[metric])}${beatsChance === false ? ', chance not beaten' : ''}`
}
