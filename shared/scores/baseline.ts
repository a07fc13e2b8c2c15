// What a run's predictions are held against.
import type { ScoredSettings } from '../runs/record'
import { sharesSubjects } from '../samples/splits/designs'
import { specOf } from '../tasks'
import type { TaskSpec } from '../tasks/spec'
import type { MetricValues } from './metric'
import { summarise } from './metrics'
import { rowsByKey, selectRows, type Predictions } from './predictions'

type Chance = NonNullable<TaskSpec['chance']>

const DRIFTING: ScoredSettings['split']['by'][] = ['blocks', 'time', 'within-subject']

/**
 * A target may drift, and then any signal that drifts too tells roughly when a block was recorded. So in blocks of time,
 * each fold's rows are held against a guess that knows that fold. Likewise a model that has seen a subject, one of `known`,
 * is held against a guess that knows the subject. Otherwise one guess serves all the rows.
 */
export function chanceAgainst(
  chance: Chance,
  settings: ScoredSettings,
  { rows, byFold, samples }: { rows: Predictions; byFold: readonly Predictions[]; samples?: Int32Array },
  known?: Int32Array | null,
): { levels: MetricValues; gains: number[] } {
  const { split, data } = settings
  const isByFold = DRIFTING.includes(split.by) && !data.test && specOf(settings).learns === 'targets'
  const subjects = sharesSubjects(split) && !data.test ? known : undefined
  const foldOf = byFold.flatMap(({ count }, fold) => new Array<number>(count).fill(isByFold ? fold : 0))
  const keys = foldOf.map((fold, row) => (subjects && samples ? subjects[samples[row]] : 0) * byFold.length + fold)
  const parts = [...rowsByKey(keys).values()].map((own) => ({
    own,
    part: own.length === rows.count ? rows : selectRows(rows, own),
  }))

  const summary = summarise(parts.map(({ part }) => chance.levels({ rows: part, weights: undefined })))
  const gains = new Array<number>(rows.count)
  for (const { own, part } of parts) {
    const gained = chance.gains(part)
    own.forEach((row, place) => (gains[row] = gained[place]))
  }
  return { levels: Object.fromEntries(Object.entries(summary).map(([name, { mean }]) => [name, mean])), gains }
}
