// The permutation test: a run's score among those of the same recipe on shuffled labels.
import { z } from 'zod'
import { mean } from '../arrays'
import { count, metrics, text } from '../runs/stored-fields'
import { finiteOrNull } from '../scores/metric'
import { METRIC_NAMES, METRICS, type MetricName } from '../scores/metrics'
import { SHUFFLE_LEVELS } from './shuffling'

/** With 99, p can be as low as 0.01. */
export const PERMUTATIONS = { usual: 99, most: 9999 } as const

export const scoredUnit = z.enum(['subject', 'recording', 'sample'])

/** Every metric of every shuffle is kept, so that another metric takes no training. */
export const storedPermutationSchema = z.object({
  metric: z.enum(METRIC_NAMES),
  unit: scoredUnit,
  asked: count.max(PERMUTATIONS.most),
  shuffled: z.object({
    level: z.enum(SHUFFLE_LEVELS),
    /** What no label leaves. */
    within: z.enum(['subject', 'session']).nullable(),
    /** How many there are of `level`. */
    count,
  }),
  /** False where the run's own folds were used for every shuffle. */
  redrawsFolds: z.boolean(),
  notes: z.array(text).max(20),
  real: metrics,
  shuffles: z.array(metrics).max(PERMUTATIONS.most),
})

export type StoredPermutation = z.output<typeof storedPermutationSchema>

export interface Permutation extends Omit<StoredPermutation, 'real' | 'shuffles'> {
  /** The run's own score, pooled over its folds, with each of `unit` counted once. */
  score: number
  p: number
  /** Those that are done. Fewer than `asked` if the test was stopped. */
  permutations: number
  /** How many of them scored at least as well as the real labels. */
  asGood: number
  /** Null where a shuffle has no score, which counts as being as good. */
  nullScores: (number | null)[]
  nullMean: number | null
}

/** Equal scores may differ in their last digits, where their sums were taken in another order. */
const TIE = 1e-12

export function countAsGood(metric: MetricName, score: number, nullScores: readonly (number | null)[]): number {
  const sign = METRICS[metric].better === 'higher' ? 1 : -1
  return nullScores.filter((own) => own === null || sign * (own - score) >= -TIE * Math.abs(score)).length
}

/** The real labels are one of the arrangements, so it is never 0. */
export const pValueOf = (asGood: number, permutations: number): number => (asGood + 1) / (permutations + 1)

const FEWEST_FOR_RANGE = 19

/** The middle 95% of the shuffles' scores. Null where they are too few to say. */
export function rangeOfNull({ nullScores }: Permutation): [number, number] | null {
  const sorted = nullScores.filter((own) => own !== null).sort((a, b) => a - b)
  const dropped = Math.floor(0.025 * sorted.length)
  return sorted.length >= FEWEST_FOR_RANGE ? [sorted[dropped], sorted[sorted.length - 1 - dropped]] : null
}

/** Null until a shuffle is done. */
export function permutationOf({ real, shuffles, ...stored }: StoredPermutation): Permutation | null {
  const score = real[stored.metric]
  if (typeof score !== 'number' || shuffles.length === 0) return null
  const nullScores = shuffles.map((own) => own[stored.metric] ?? null)
  const asGood = countAsGood(stored.metric, score, nullScores)
  return {
    ...stored,
    score,
    p: pValueOf(asGood, nullScores.length),
    permutations: nullScores.length,
    asGood,
    nullScores,
    nullMean: finiteOrNull(mean(nullScores.filter((own) => own !== null))),
  }
}
