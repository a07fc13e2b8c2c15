import { sum } from '../arrays'
import { columnsOf, type Predictions } from './predictions'

const ROC_POINTS = 200

export interface Roc {
  /** Null if the class is all or none of the samples. */
  auc: number | null
  /** As [false positive rate, true positive rate]. */
  points: [number, number][]
}

/** From the scores given to the class's own samples and to the others. Sorts both in place. Ties count half. */
export function rocOf(positives: Float32Array, negatives: Float32Array): Roc {
  if (positives.length === 0 || negatives.length === 0) return { auc: null, points: [] }
  positives.sort().reverse()
  negatives.sort().reverse()
  const points: Roc['points'] = [[0, 0]]
  let hits = 0
  let alarms = 0
  let area = 0
  while (hits < positives.length || alarms < negatives.length) {
    const threshold = Math.max(positives[hits] ?? -Infinity, negatives[alarms] ?? -Infinity)
    const hitsBefore = hits
    const alarmsBefore = alarms
    while (positives[hits] === threshold) hits++
    while (negatives[alarms] === threshold) alarms++
    area += ((alarms - alarmsBefore) * (hits + hitsBefore)) / 2

    const rates = (falses: number, trues: number): [number, number] => [
      falses / negatives.length,
      trues / positives.length,
    ]
    const before = rates(alarmsBefore, hitsBefore)
    const now = rates(alarms, hits)
    const drawn = points[points.length - 1]
    if (sum(now) - sum(drawn) < 2 / ROC_POINTS && sum(now) < 2) continue
    // The corner before a long stride is kept, or the line would cut across it.
    if (sum(now) - sum(before) >= 2 / ROC_POINTS && sum(before) > sum(drawn)) points.push(before)
    points.push(now)
  }
  return { auc: area / (positives.length * negatives.length), points }
}

/** One class against the rest. */
export function rocOfClass({ count, columns: { truth, probability } }: Predictions, label: number): Roc {
  const own = Float32Array.from(columnsOf(probability, count, label))
  return rocOf(
    own.filter((_, row) => truth[row] === label),
    own.filter((_, row) => truth[row] !== label),
  )
}
