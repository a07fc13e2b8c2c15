// What one run's held-out predictions say beyond a single score.
import type { Caveats } from '../runs/run'
import type { Metrics, Summary } from './metrics'
import type { Roc } from './roc'
import type { Pooled } from './scores'

export interface Calibration {
  /** Ten of equal width, without the empty ones. */
  bins: { confidence: number; accuracy: number; count: number }[]
  /** The expected calibration error: the mean gap between confidence and accuracy, weighted by count. */
  error: number
}

export interface Analysis extends Pick<Caveats, 'chance' | 'leaks'> {
  classes: string[]
  /** Over the folds. */
  summary: Summary
  pooled: Pooled
  groups: { name: string; predictions: number; metrics: Metrics }[]
  /** Those past the limit of what is scored one by one. */
  groupsLeftOut: number
  /** Each class against the rest. Null without classes or probabilities, or with too many classes. */
  roc: (Roc & { name: string })[] | null
  calibration: Calibration | null
}
