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
  /** Of each draw. The last point has the run's own. */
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

/** The ends of a point's gain, as far as it is for the better. */
const improvementOf = ({ metric }: StoredCurve, { gainInterval }: CurvePoint): number[] | undefined =>
  gainInterval?.map((end) => (METRICS[metric].better === 'higher' ? end : -end))

/** Whether the run does clearly better than this point. */
export const isClearlyWorse = (curve: StoredCurve, point: CurvePoint): boolean =>
  improvementOf(curve, point)?.every((end) => end > 0) ?? false

/** By what the second half of the data has gained. */
export function trendOf(curve: StoredCurve): Trend {
  const halfway = halfwayOf(curve)
  const ends = halfway && improvementOf(curve, halfway)
  if (!curve.isWhole || !ends) return 'unclear'
  const little = METRICS[curve.metric].hasUnits ? LITTLE * Math.abs(halfway.score) : LITTLE
  const hasGrownMuch = halfway.size <= (2 / 3) * curve.points[curve.points.length - 1].size
  if (hasGrownMuch && Math.max(...ends) < little) return 'flat'
  return isClearlyWorse(curve, halfway) ? 'improving' : 'unclear'
}

export const curveOf = (stored: StoredCurve): LearningCurve => ({ ...stored, trend: trendOf(stored) })
