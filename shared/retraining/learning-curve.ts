// The learning curve: a run's score when its recipe has less to learn from.
import { z } from 'zod'
import { count, size, text } from '../runs/stored-fields'
import { METRIC_NAMES, METRICS } from '../scores/metrics'
import { scoredUnit } from './permutation'

/** The subsets that are drawn for each size. */
export const DRAWS = { usual: 5, most: 50 } as const

/** Of each fold's training part. The run itself gives the point for all of it. */
export const SHARES = [1 / 8, 1 / 4, 1 / 2, 3 / 4]

const interval = z.tuple([z.number(), z.number()]).nullable()

const point = z.object({
  /** How many of `counts` a fold learns from, and how many samples that is: means over the folds. */
  size,
  samples: size,
  /** Of each draw, pooled over the folds. The last point has the run's own. */
  scores: z.array(z.number()).min(1).max(DRAWS.most),
  /** Their mean. */
  score: z.number(),
  sd: z.number().nullable(),
  /** The run's own score less this one. Its 95% interval resamples what is held out, and the draws. */
  gain: z.number(),
  gainInterval: interval,
})

export const learningCurveSchema = z.object({
  metric: z.enum(METRIC_NAMES),
  /** What the score counts once each. */
  unit: scoredUnit,
  /** What training is given more or fewer of. */
  counts: z.enum(['subject', 'session', 'recording', 'episode', 'related', 'block', 'sample']),
  draws: count.max(DRAWS.most),
  /** By rising size. */
  points: z
    .array(point)
    .min(1)
    .max(SHARES.length + 1),
  /** False if it was stopped before it had every point. */
  isWhole: z.boolean(),
  notes: z.array(text).max(20),
})

export type StoredCurve = z.output<typeof learningCurveSchema>
export type CurvePoint = z.output<typeof point>

export type Trend = 'improving' | 'flat' | 'unclear'

export interface LearningCurve extends StoredCurve {
  trend: Trend
}

/** A gain below this, from twice the data, is little. Of a metric with units, it is a share of the score. */
const LITTLE = 0.02

/** The point that is nearest to half of the last. */
export function halfwayOf({ points }: StoredCurve): CurvePoint | undefined {
  const half = points[points.length - 1].size / 2
  return points
    .slice(0, -1)
    .toSorted((a, b) => Math.abs(a.size - half) - Math.abs(b.size - half))
    .at(0)
}

/** By what the second half of the data has gained. */
export function trendOf(curve: StoredCurve): Trend {
  const halfway = halfwayOf(curve)
  if (!curve.isWhole || !halfway?.gainInterval) return 'unclear'
  const { better, hasUnits } = METRICS[curve.metric]
  const ends = halfway.gainInterval.map((end) => (better === 'higher' ? end : -end))
  const little = hasUnits ? LITTLE * Math.abs(halfway.score) : LITTLE
  if (Math.max(...ends) < little) return 'flat'
  return Math.min(...ends) > 0 ? 'improving' : 'unclear'
}

export const curveOf = (stored: StoredCurve): LearningCurve => ({ ...stored, trend: trendOf(stored) })
