// What one run's held-out predictions say beyond a single score.
import { range, sum } from '../../arrays'
import { InputError } from '../../errors'
import { listSome, quote } from '../../format'
import type { Metrics, Summary } from '../../scores/metrics'
import type { Caveats, Pooled } from '../../runs/run'

export const MOST_CLASSES_DRAWN = 60
const ROC_POINTS = 200
const CALIBRATION_BINS = 10

export interface Roc {
  /** Null if the class is all or none of the samples. */
  auc: number | null
  /** As [false positive rate, true positive rate]. */
  points: [number, number][]
}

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
  /** Each class against the rest. Null without probabilities, or with too many classes. */
  roc: (Roc & { name: string })[] | null
  calibration: Calibration | null
}

/** For each new class, the classes that it takes in. Those not named stay as they are. */
export type Merge = Record<string, string[]>

/** The classes after a merge, and what each old class has become. */
export function mergeClasses(classes: readonly string[], merge: Merge): { names: string[]; codes: number[] } {
  const becomes = new Map<string, string>()
  for (const [name, members] of Object.entries(merge)) {
    for (const member of members) {
      if (!classes.includes(member)) {
        throw new InputError(`There is no class ${quote(member)}. The run has ${listSome(classes, 12)}.`)
      }
      if ((becomes.get(member) ?? name) !== name) {
        throw new InputError(`Class ${quote(member)} is merged into two classes.`)
      }
      becomes.set(member, name)
    }
  }
  const renamed = classes.map((name) => becomes.get(name) ?? name)
  const names = [...new Set(renamed)]
  if (names.length < 2) throw new InputError('That merges every class into one, which leaves nothing to score.')
  return { names, codes: renamed.map((name) => names.indexOf(name)) }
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

export class Calibrator {
  private readonly sums = range(CALIBRATION_BINS).map(() => ({ confidence: 0, right: 0, count: 0 }))

  /** `confidence` is the probability given to the predicted class. A bin holds its upper edge. */
  add(confidence: number, isRight: boolean): void {
    // In float32, 0.8 is a hair over 0.8.
    const bin =
      this.sums[Math.min(CALIBRATION_BINS - 1, Math.max(0, Math.ceil(confidence * CALIBRATION_BINS - 1e-6) - 1))]
    bin.confidence += confidence
    bin.right += Number(isRight)
    bin.count++
  }

  finish(): Calibration {
    const used = this.sums.filter(({ count }) => count > 0)
    return {
      bins: used.map(({ confidence, right, count }) => ({
        confidence: confidence / count,
        accuracy: right / count,
        count,
      })),
      error:
        sum(used.map(({ confidence, right }) => Math.abs(confidence - right))) / sum(used.map(({ count }) => count)),
    }
  }
}
