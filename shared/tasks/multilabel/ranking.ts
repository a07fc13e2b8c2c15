// Where a label's probabilities are cut.
import { argMax } from '../../arrays'
import type { Predictions } from '../../scores/predictions'
import { lowerThreshold, type Counted } from '../../scores/ranking'

export const USUAL_THRESHOLD = 0.5

/** The threshold with the best F1 on these rows: 0.5 if that is as good as any, or else midway between two probabilities. */
export function bestThreshold(rows: Predictions, label: number): number {
  const cuts: (Counted & { probability: number })[] = []
  const all = lowerThreshold(rows, label, undefined, (_, reached, probability) =>
    cuts.push({ ...reached, probability }),
  )
  // Rows that all have the label, or all lack it, say nothing of where to cut.
  if (all.hits === 0 || all.alarms === 0) return USUAL_THRESHOLD

  const scores = cuts.map(({ hits, alarms }) => (2 * hits) / (hits + alarms + all.hits))
  const best = argMax(scores)
  if (scores[cuts.findLastIndex(({ probability }) => probability >= USUAL_THRESHOLD)] === scores[best]) {
    return USUAL_THRESHOLD
  }
  const below = cuts.at(best + 1)?.probability ?? 0
  const midway = Math.fround((cuts[best].probability + below) / 2)
  return midway > below ? midway : cuts[best].probability
}
