// Choices among a sweep's trials. They are made on inner scores alone.
import { mean, median } from '../arrays'
import type { Point } from '../runs/curves'
import { isBetter, METRICS, type MetricName, type Metrics } from '../scores/metrics'
import type { PruningThreshold } from '../api/trainer'

/** How far through its steps a trial is held against the others, and how many of them it takes. */
const CHECKS = [0.25, 0.5, 0.75]
const FEWEST_RIVALS = 3

/** Higher is better, by the metric and then by the loss. */
export type Merit = [number, number]

/** Undefined unless every fold has an inner score. */
export function meritOf(folds: readonly (Metrics | null)[], metric: MetricName): Merit | undefined {
  const meanOf = (name: MetricName): number =>
    mean(folds.map((metrics) => metrics?.[name] ?? NaN)) * (METRICS[name].better === 'higher' ? 1 : -1)
  const score = meanOf(metric)
  const loss = meanOf('loss')
  // Rounded, so that the order of a sum does not break a tie.
  return Number.isFinite(score)
    ? [Number(score.toFixed(12)), Number.isFinite(loss) ? loss : -Number.MAX_VALUE]
    : undefined
}

/** Best first, without those that have no merit. A full tie keeps the earlier. */
export function rank<Item>(items: readonly Item[], merit: (item: Item) => Merit | undefined): Item[] {
  return items
    .flatMap((item) => {
      const own = merit(item)
      return own ? [{ item, own }] : []
    })
    .sort((a, b) => b.own[0] - a.own[0] || b.own[1] - a.own[1])
    .map(({ item }) => item)
}

/** Another trial's validation curve on the same fold. */
export interface Rival {
  totalSteps: number
  points: readonly Point[]
}

/**
 * The median of the rivals' best scores at each check. They are of one fold only: another fold's inner split holds
 * samples that this one is scored on, and would let those decide which trials it can choose from.
 */
export function marksFor(metric: MetricName, totalSteps: number, rivals: readonly Rival[]): PruningThreshold['marks'] {
  return CHECKS.flatMap((share) => {
    const bests = rivals.flatMap((rival) => {
      const reached = Math.ceil(share * rival.totalSteps)
      const scores = rival.points.filter(({ step, value }) => step <= reached && Number.isFinite(value))
      return scores.length > 0 ? scores.reduce((a, b) => (isBetter(metric, b.value, a.value) ? b : a)).value : []
    })
    return bests.length >= FEWEST_RIVALS ? { step: Math.ceil(share * totalSteps), score: median(bests) } : []
  })
}
