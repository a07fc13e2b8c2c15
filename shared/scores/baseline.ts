// What a run's predictions are held against.
import type { ScoredSettings } from '../runs/record'
import { specOf } from '../tasks'
import type { TaskSpec } from '../tasks/spec'
import type { MetricValues } from './metric'
import { summarise } from './metrics'
import type { Predictions } from './predictions'

type Chance = NonNullable<TaskSpec['chance']>

/**
 * A target may drift, and then any signal that drifts too tells roughly when a block was recorded. So in blocks of time,
 * each fold's rows are held against a guess that knows that fold. Otherwise one guess serves all the rows.
 */
export function chanceAgainst(
  chance: Chance,
  settings: ScoredSettings,
  table: { rows: Predictions; byFold: readonly Predictions[]; samples?: Int32Array },
  _groups?: Int32Array | null,
): { levels: MetricValues; gains: number[] } {
  const isByFold = settings.split.by === 'blocks' && !settings.data.test && specOf(settings).learns === 'targets'
  const parts = isByFold ? table.byFold : [table.rows]
  const summary = summarise(parts.map((rows) => chance.levels({ rows, weights: undefined })))
  return {
    levels: Object.fromEntries(Object.entries(summary).map(([name, { mean }]) => [name, mean])),
    gains: parts.flatMap((rows) => Array.from(chance.gains(rows))),
  }
}
