// One point of a learning curve, from the answers of its draws and those of the run itself.
import { mean, sampleSd } from '../arrays'
import { bootstrap, unitCount } from '../scores/compare/bootstrap'
import { tQuantile } from '../scores/compare/student'
import type { Metric } from '../scores/metric'
import type { Predictions } from '../scores/predictions'
import type { CurvePoint } from './learning-curve'

const FEWEST_UNITS = 3

/** The run's own answers. */
export interface Whole {
  rows: Predictions
  /** For each row, what is resampled with it, numbered from 0. */
  units: number[]
  metric: Metric
}

export function numberedFromZero(keys: readonly number[]): number[] {
  const numbers = new Map([...new Set(keys)].map((key, number) => [key, number]))
  return keys.map((key) => numbers.get(key) ?? 0)
}

/** Half the width of the gain's 95% interval. Both sides are scored on the same resamples, and the draws add their luck. */
function marginOf({ rows, units, metric }: Whole, draws: readonly Predictions[], sd: number): number | undefined {
  const count = unitCount(units)
  if (count < FEWEST_UNITS) return undefined
  const gains = bootstrap(units, [rows, ...draws], metric)
    .map(([own, ...others]) => own - mean(others))
    .filter(Number.isFinite)
  const variance = (sampleSd(gains) ** 2 * count) / (count - 1) + sd ** 2 / draws.length
  return Number.isFinite(variance) ? tQuantile(0.975, Math.min(count - 1, 1000)) * Math.sqrt(variance) : undefined
}

/** The draws have the rows of the whole, in their order. Undefined if none of them has a score. */
export function pointOf(whole: Whole, all: readonly Predictions[]): Omit<CurvePoint, 'size' | 'samples'> | undefined {
  const { metric } = whole
  const draws = all.filter((rows) => Number.isFinite(metric.compute(rows)))
  if (draws.length === 0) return undefined
  const scores = draws.map((rows) => metric.compute(rows))
  const score = mean(scores)
  const sd = scores.length > 1 ? sampleSd(scores) : null
  const gain = metric.compute(whole.rows) - score
  const margin = marginOf(whole, draws, sd ?? 0)
  return { scores, score, sd, gain, gainInterval: margin === undefined ? null : [gain - margin, gain + margin] }
}
