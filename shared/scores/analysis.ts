// What one run's held-out predictions say beyond a single score.
import type { ColumnScores } from '../attributes/scores'
import { plural } from '../format'
import type { Caveats } from '../runs/run'
import type { Intervals } from './intervals'
import type { Metrics, Scoring, Summary } from './metrics'
import type { Roc } from './roc'
import type { Pooled } from './scores'
import { leadOf, type ByUnit, type UnitAnalysis } from './unit-scores'

export interface Calibration {
  /** Ten of equal width, without the empty ones. */
  bins: { confidence: number; accuracy: number; count: number }[]
  /** The expected calibration error: the mean gap between confidence and accuracy, weighted by count. */
  error: number
}

export interface Analysis extends Caveats, ByUnit<UnitAnalysis> {
  classes: string[]
  /** The class that sensitivity and the like are about. Without one they are means over the classes. */
  positive: string | null
  /** Of each finished fold's model, if the run has any. */
  thresholds: number[]
  /** Of each finished fold, in order. */
  byFold: Metrics[]
  /** Over the folds. */
  summary: Summary
  pooled: Pooled
  /** Of the pooled metrics, and what was left out in turn for them. */
  intervals: Intervals
  /** `noun` is what a reader calls one, since the groups that stand for subjects may be files or domains. */
  resampled: { unit: 'subject' | 'block' | 'sample'; noun: string; count: number }
  groups: { name: string; predictions: number; metrics: Metrics }[]
  /** Those past the limit of what is scored one by one. */
  groupsLeftOut: number
  /** By each column that is no signal, such as site or age. */
  byColumn: ColumnScores[]
  /** Each class against the rest. Null without classes or probabilities, or with too many classes. */
  roc: (Roc & { name: string })[] | null
  calibration: Calibration | null
}

/** The same predictions, with each of something counted once. */
export interface Level extends Pick<Analysis, 'intervals' | 'chance'> {
  /** As in "60 subjects". */
  title: string
  metrics: Metrics
}

/** The leading one first. */
export function levelsOf({ bySubject, byRecording, pooled, intervals, chance }: Analysis): Level[] {
  const units = [bySubject, byRecording].filter((scores) => scores !== null)
  const levelOf = (scores: UnitAnalysis): Level => ({ ...scores, title: plural(scores.count, scores.unit) })
  return [
    ...units.filter(({ leads }) => leads).map(levelOf),
    { title: 'Samples', metrics: pooled.metrics, intervals, chance },
    ...units.filter(({ leads }) => !leads).map(levelOf),
  ]
}

/** As in "60 subjects". */
export const describeResampled = ({ resampled: { unit, noun, count } }: Analysis): string =>
  unit === 'block' ? plural(count, noun, 'sets of related samples') : plural(count, noun)

export const describeIntervals = (analysis: Analysis): string =>
  `All folds are pooled. The 95% intervals resample the ${describeResampled(analysis)}.`

/** Empty unless the subjects are ranked well, and yet most of one class are decided wrongly. */
export function thresholdAdvice({ score }: Scoring, analysis: Analysis): string {
  const lead = leadOf(analysis)
  if (score?.threshold || lead?.metric !== 'auc' || !lead.beatsChance) return ''
  const { sensitivity, specificity } = lead.metrics
  return Math.min(sensitivity ?? 1, specificity ?? 1) < 0.5
    ? 'Taking the likeliest class gets most of one class wrong. With score.threshold: youden, a better threshold is chosen on inner data.'
    : ''
}
