// Rows by the falling probability of one class or label, which is what its ROC, its precision and its threshold are read from.
import type { Column, Predictions, Weights } from './predictions'

/** Resampling scores the same rows thousands of times, and sorts them once. */
const orders = new WeakMap<Column, Int32Array[]>()

/** The bits of a positive float sort as it does, so each row becomes one integer, and needs no comparing function. */
function sortRows({ count, outputs, columns: { probability } }: Predictions, label: number): Int32Array {
  const keys = new BigUint64Array(count)
  const rows = new Int32Array(keys.buffer)
  const values = new Float32Array(keys.buffer)
  for (let row = 0; row < count; row++) {
    rows[2 * row] = row
    values[2 * row + 1] = Math.abs(probability[row * outputs + label])
  }
  keys.sort().reverse()
  return new Int32Array(count).map((_, place) => rows[2 * place])
}

function orderOf(rows: Predictions, label: number): Int32Array {
  const known = orders.get(rows.columns.probability) ?? []
  orders.set(rows.columns.probability, known)
  return (known[label] ??= sortRows(rows, label))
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
  // A row has one class, or a flag for each label.
  const isFlagged = truth.length === probability.length
  const above = { hits: 0, alarms: 0 }
  const reached = { hits: 0, alarms: 0 }
  for (let place = 0; place < order.length; place++) {
    const at = order[place] * outputs + label
    const weight = weights ? weights[order[place]] : 1
    if (isFlagged ? truth[at] : truth[order[place]] === label) reached.hits += weight
    else reached.alarms += weight
    if (place + 1 < order.length && probability[order[place + 1] * outputs + label] === probability[at]) continue
    if (reached.hits + reached.alarms > above.hits + above.alarms) visit(above, reached, probability[at])
    above.hits = reached.hits
    above.alarms = reached.alarms
  }
  return reached
}

/** Ties count half. */
export function auc(rows: Predictions, label: number, weights: Weights): number {
  let area = 0
  const all = lowerThreshold(rows, label, weights, (above, reached) => {
    area += ((reached.alarms - above.alarms) * (reached.hits + above.hits)) / 2
  })
  return area / (all.hits * all.alarms)
}

export function averagePrecision(rows: Predictions, label: number, weights: Weights): number {
  let total = 0
  const all = lowerThreshold(rows, label, weights, (above, { hits, alarms }) => {
    total += ((hits - above.hits) * hits) / (hits + alarms)
  })
  return total / all.hits
}
