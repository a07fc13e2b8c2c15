// One label's rows by falling probability, which is what its ROC, its precision and its threshold are read from.
import { argMax, range } from '../../arrays'
import type { Column, Predictions, Weights } from '../../scores/predictions'

export const USUAL_THRESHOLD = 0.5

/** A bootstrap scores the same rows thousands of times, and sorts them once. */
const orders = new WeakMap<Column, Int32Array[]>()

function orderOf({ count, outputs, columns: { probability } }: Predictions, label: number): Int32Array {
  const known = orders.get(probability) ?? []
  orders.set(probability, known)
  known[label] ??= Int32Array.from(range(count)).sort(
    (a, b) => probability[b * outputs + label] - probability[a * outputs + label],
  )
  return known[label]
}

/** The weights of the rows with and without the label. */
export interface Counted {
  hits: number
  alarms: number
}

/**
 * Lowers the threshold through each distinct probability. `visit` gets the counts of the rows above it, and of those at
 * or above it; they are reused, so it must not keep them. Returns the count of all rows.
 */
export function lowerThreshold(
  rows: Predictions,
  label: number,
  weights: Weights,
  visit: (above: Counted, reached: Counted, probability: number) => void,
): Counted {
  const {
    outputs,
    columns: { truth, probability },
  } = rows
  const order = orderOf(rows, label)
  const above = { hits: 0, alarms: 0 }
  const reached = { hits: 0, alarms: 0 }
  for (let place = 0; place < order.length; place++) {
    const at = order[place] * outputs + label
    const weight = weights ? weights[order[place]] : 1
    if (truth[at]) reached.hits += weight
    else reached.alarms += weight
    if (place + 1 < order.length && probability[order[place + 1] * outputs + label] === probability[at]) continue
    if (reached.hits + reached.alarms > above.hits + above.alarms) visit(above, reached, probability[at])
    above.hits = reached.hits
    above.alarms = reached.alarms
  }
  return reached
}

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
