// 95% intervals of any metric, from how it changes as each subject is left out in turn. docs/scores.md has the formulas.
import { mean, range, sum } from '../arrays'
import { randomFor } from '../random'
import type { ScoredSettings } from '../runs/record'
import { isPerSubject } from '../samples/splits/designs'
import { specOf } from '../tasks'
import type { Interval } from './compare/inference'
import { tQuantile } from './compare/student'
import type { Metric } from './metric'
import { metricsFor, type MetricName, type Scoring } from './metrics'
import { rowsByKey, type Predictions } from './predictions'

/** Past so many, or so many visits of a value, several units are left out at a time. */
const PARTS = { fewest: 50, most: 1000 }
const BUDGET = 2e7
/** Scores that are equal can differ by this much from the order of their sums. */
const NOISE = 1e-12
/** An AUC at chance varies as a proportion of so many trials for each subject does. */
const TRIALS_AT_CHANCE = 0.7

/** What is left out in turn: for each row, its part from 0. The same units give the same parts, which pairs two runs. */
export interface Parts {
  count: number
  ofRow: Int32Array
}

export const costOf = ({ columns }: Predictions): number =>
  Math.max(...Object.values(columns).map(({ length }) => length))

export function partsOf(unitOfRow: ArrayLike<number>, cost: number): Parts {
  const units = [...rowsByKey(unitOfRow).values()]
  const count = Math.min(units.length, PARTS.most, Math.max(PARTS.fewest, Math.floor(BUDGET / cost)))
  const ofRow = new Int32Array(unitOfRow.length)
  randomFor('jackknife')
    .shuffle(units)
    .forEach((rows, place) => rows.forEach((row) => (ofRow[row] = place % count)))
  return { count, ofRow }
}

/** The score without each part. */
export function jackknife(metric: Metric, rows: Predictions, { count, ofRow }: Parts): number[] {
  const weights = new Uint8Array(rows.count)
  return range(count).map((part) => {
    for (let row = 0; row < rows.count; row++) weights[row] = Number(ofRow[row] !== part)
    return metric.compute(rows, weights)
  })
}

interface Precision {
  variance: number
  /** Satterthwaite's: fewer where a few subjects make most of the variance. */
  degrees: number
  /** What the variance is to be multiplied by. */
  inflation: number
}

export function precisionOf(scores: readonly number[]): Omit<Precision, 'inflation'> {
  const count = scores.length
  const centre = mean(scores)
  const squares = scores.map((score) => (score - centre) ** 2)
  const total = sum(squares)
  const unevenness = sum(squares.map((square) => (square - total / count) ** 2))
  const degrees = Math.min(count - 1, Math.max(1, Math.round((2 * total ** 2) / unevenness) || Infinity))
  return { variance: (total * (count - 1)) / count, degrees }
}

/** Beyond a thousand degrees it no longer changes, and only takes longer. */
const quantileFor = (degrees: number): number => tQuantile(0.975, Math.max(1, Math.min(1000, Math.round(degrees))))

export function wilson(share: number, trials: number, quantile: number): Interval {
  const padding = quantile ** 2 / trials
  const reach = Math.sqrt(padding * share * (1 - share) + padding ** 2 / 4)
  const endAt = (side: number): number => Math.min(1, Math.max(0, (share + padding / 2 + side * reach) / (1 + padding)))
  return [endAt(-1), endAt(1)]
}

/** How many units a metric rests on. Of several sets of rows, such as classes, the small ones count most. */
function evidenceFor(metric: Metric, rows: Predictions, unitOf: (row: number) => number): number {
  const sets = [...rowsByKey(metric.setsOf?.(rows) ?? new Uint8Array(rows.count))]
  const sizes = sets.flatMap(([set, own]) => (set < 0 ? [] : new Set(own.map(unitOf)).size))
  return sizes.length / mean(sizes.map((size) => 1 / size))
}

/** Wilson's, for as many trials as would give a proportion this variance (Korn and Graubard, 1998). */
function asProportion(
  metric: Metric,
  rows: Predictions,
  unitOfRow: ArrayLike<number>,
  score: number,
  { variance, degrees, inflation }: Precision,
): Interval {
  const [least, most] = metric.range
  const span = most - least
  const share = (score - least) / span
  const units = Math.min(
    evidenceFor(metric, rows, (row) => unitOfRow[row]),
    new Set(Array.from(unitOfRow)).size,
  )
  const isFlat = variance < NOISE ** 2 || share < NOISE || share > 1 - NOISE
  const trials = (share * (1 - share) * span ** 2) / variance
  const within = (count: number, freedom: number): Interval => wilson(share, count / inflation, quantileFor(freedom))

  function ofContinuous(): Interval {
    // A few outliers lower both the trials and the degrees, and would have Wilson's form expect more variance than chance has.
    const [low, high] = within(Math.max(trials, TRIALS_AT_CHANCE * units), Math.max(degrees, units / 2))
    const reach = (quantileFor(units - 1) * Math.sqrt(variance * inflation)) / span
    return share > 0.5
      ? [Math.max(0, Math.min(low, share - reach)), high]
      : [low, Math.min(1, Math.max(high, share + reach))]
  }
  // A class that happens to be all right adds no variance, but is no surer for that.
  const ofCounts = (): Interval =>
    within(
      isFlat
        ? units
        : Math.min(
            trials,
            evidenceFor(metric, rows, (row) => row),
          ),
      units - 1,
    )
  const [low, high] = metric.isContinuous && !isFlat ? ofContinuous() : ofCounts()
  return [least + low * span, least + high * span]
}

/** An error is skewed away from its best value, and far less so on a log scale. */
function asError(
  { range: [least, most] }: Metric,
  score: number,
  { variance, degrees, inflation }: Precision,
): Interval {
  const reach = quantileFor(degrees) * Math.sqrt(variance * inflation)
  const best = [least, most].find(Number.isFinite)
  if (best === undefined) return [score - reach, score + reach]
  const distance = score - best
  const endAt = (side: number): number => best + distance * Math.exp((side * reach) / (distance || 1))
  return [endAt(-1), Math.min(most, endAt(1))]
}

export type Design = Scoring & Pick<ScoredSettings, 'split' | 'data'>

/**
 * In cross-validation each subject also helps to train the models that score the others, which no resampling of the
 * predictions shows. That doubles the variance of a model that has learnt only noise, and adds less the better it is.
 * The slope is from simulation.
 */
export function inflationOf(design: Design, name: MetricName, rows: Predictions): number {
  const { split, data } = design
  const { metrics, chance } = specOf(design)
  if (split.folds < 2 || data.test || isPerSubject(split) || !chance) return 1
  const { better, range } = metrics[name]
  const level = chance.levels({ rows, weights: undefined })[name] ?? NaN
  const skill = (metrics[name].compute(rows) - level) / (range[Number(better === 'higher')] - level)
  return 2 - (skill > 0 ? 0.75 * skill : 0)
}

/** Null where the score is undefined, or rests on one unit. `unitOfRow` has each row's subject, or whatever else is independent. */
export function intervalOf(
  design: Design,
  name: MetricName,
  rows: Predictions,
  unitOfRow: ArrayLike<number>,
  parts = partsOf(unitOfRow, costOf(rows)),
): Interval | null {
  const metric = specOf(design).metrics[name]
  const score = metric.compute(rows)
  if (parts.count < 2 || !Number.isFinite(score)) return null
  const scores = jackknife(metric, rows, parts)
  if (!scores.every(Number.isFinite)) return null
  const precision = { ...precisionOf(scores), inflation: inflationOf(design, name, rows) }
  const isProportion = metric.better === 'higher' && metric.range.every(Number.isFinite)
  const interval = isProportion
    ? asProportion(metric, rows, unitOfRow, score, precision)
    : asError(metric, score, precision)
  return interval.every(Number.isFinite) ? interval : null
}

export type Intervals = Partial<Record<MetricName, Interval | null>>

export function intervalsOf(design: Design, rows: Predictions, unitOfRow: ArrayLike<number>): Intervals {
  const parts = partsOf(unitOfRow, costOf(rows))
  return Object.fromEntries(metricsFor(design).map((name) => [name, intervalOf(design, name, rows, unitOfRow, parts)]))
}
