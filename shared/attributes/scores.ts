// A run's held-out scores for each value of a column that is no signal.
import type { Metrics } from '../scores/metrics'
import type { Unit } from '../scores/units'
import type { Confound } from './confounds'

export interface LevelScores {
  /** Or a range, as in `40 to 55`. */
  value: string
  predictions: number
  /** Null where they are unknown. */
  subjects: number | null
  metrics: Metrics
  /** For these samples alone. Where one class fills a level, a high accuracy means little. */
  chance: Metrics
  /** Where the run leads with a score by subject, or by recording: that score. */
  bySubject: { count: number; metrics: Metrics; chance: Metrics } | null
}

export interface ColumnScores {
  name: string
  /** Its values are amounts, in ranges. */
  isMeasured: boolean
  /** What `bySubject` counts. */
  unit: Unit | null
  /** Those that were scored. */
  levels: LevelScores[]
  /** Predictions of samples that have no value. */
  missing: number
  predictsLabel: Confound | null
}
