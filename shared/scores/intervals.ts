// 95% intervals of any metric, from the jackknife's variance. docs/methods/scores.md has the formulas.
import { mean } from '../arrays'
import type { ScoredSettings } from '../runs/record'
import { isPerSubject } from '../samples/splits/designs'
import { specOf } from '../tasks'
import type { Interval } from './compare/inference'
import { tQuantile } from './compare/student'
import { precisionOf, resamplingOf, type Precision } from './jackknife'
import type { Metric } from './metric'
import { metricsFor, type MetricName, type Scoring } from './metrics'
import { rowsByKey, type Predictions } from './predictions'

/** Scores that are equal can differ by this much from the order of their sums. */
const NOISE = 1e-12
/** For each subject: the trials of a proportion that varies as an AUC at chance does, and the most that a perfect score gets. */
const TRIALS = { atChance: 0.7, ifPerfect: 10 }

interface Estimate extends Precision {
  score: number
  /** What the variance is to be multiplied by. */
  inflation: number
}

/** How much a metric rests on. */
type Evidence = Record<'units' | 'rows', number>

/** Beyond a thousand degrees it no longer changes, and only takes longer. */
const quantileFor = (degrees: number): number => tQuantile(0.975, Math.max(1, Math.min(1000, Math.round(degrees))))

export function wilson(share: number, trials: number, quantile: number): Interval {
  const padding = quantile ** 2 / trials
  const reach = Math.sqrt(padding * share * (1 - share) + padding ** 2 / 4)
  const endAt = (side: number): number => Math.min(1, Math.max(0, (share + padding / 2 + side * reach) / (1 + padding)))
  return [endAt(-1), endAt(1)]
}

/** Of several sets of rows, such as classes, the small ones count most. */
function evidenceFor(metric: Metric, rows: Predictions, unitOfRow: ArrayLike<number>): Evidence {
  const sets = [...rowsByKey(metric.setsOf?.(rows) ?? new Uint8Array(rows.count))].flatMap(([set, own]) =>
    set < 0 ? [] : [own],
  )
  const unitsIn = (own: readonly number[]): number => new Set(own.map((row) => unitOfRow[row])).size
  const together = (sizes: readonly number[]): number => sizes.length / mean(sizes.map((size) => 1 / size))
  return {
    units: Math.min(together(sets.map(unitsIn)), unitsIn(sets.flat())),
    rows: together(sets.map(({ length }) => length)),
  }
}

/** Wilson's, for as many trials as would give a proportion this variance (Korn and Graubard, 1998). */
function ofShare(
  { score, variance, degrees, inflation }: Estimate,
  { units, rows }: Evidence,
  isContinuous = false,
): Interval {
  const within = (trials: number, freedom = units - 1): Interval =>
    wilson(score, trials / inflation, quantileFor(freedom))
  if (variance < NOISE ** 2 || score < NOISE || score > 1 - NOISE) {
    return within(Math.min(rows, TRIALS.ifPerfect * units))
  }
  const trials = (score * (1 - score)) / variance
  // A class that happens to be all right adds no variance, but is no surer for that.
  if (!isContinuous) return within(Math.min(trials, rows))

  // A few outliers lower both the trials and the degrees, and would have Wilson's form expect more variance than chance has.
  const [low, high] = within(Math.max(trials, TRIALS.atChance * units), Math.max(degrees, units / 2))
  const reach = quantileFor(units - 1) * Math.sqrt(variance * inflation)
  return score > 0.5
    ? [Math.max(0, Math.min(low, score - reach)), high]
    : [low, Math.min(1, Math.max(high, score + reach))]
}

function ofBounded({ range: [least, most], isContinuous }: Metric, estimate: Estimate, evidence: Evidence): Interval {
  const span = most - least
  const share = { ...estimate, score: (estimate.score - least) / span, variance: estimate.variance / span ** 2 }
  const [low, high] = ofShare(share, evidence, isContinuous)
  return [least + low * span, least + high * span]
}

/**
 * By what factor an error grows for a reach of so many times its size. It is skewed as a variance is, whose cube root is
 * nearly normal (Wilson and Hilferty). That curve has a pole at 3, which one outlier can come close to, so past 1 it goes on straight.
 */
const growthFor = (reach: number): number => (reach > 1 ? 1.5 ** 3 + 1.5 ** 4 * (reach - 1) : (1 - reach / 3) ** -3)

function ofError({ range: [least, most] }: Metric, { score, variance, degrees, inflation }: Estimate): Interval {
  // A few subjects seldom show how long its tail is, so its degrees are taken lower.
  const reach = quantileFor(Math.max(2, 0.75 * degrees)) * Math.sqrt(variance * inflation)
  const best = [least, most].find(Number.isFinite)
  if (best === undefined) return [score - reach, score + reach]
  const distance = score - best
  const endAt = (side: number): number => best + distance * growthFor((side * reach) / (distance || 1))
  return [endAt(-1), Math.min(most, endAt(1))]
}

export type Design = Scoring & Pick<ScoredSettings, 'split' | 'data'>

/**
 * In cross-validation each subject also helps to train the models that score the others, which no resampling of the
 * predictions shows. That doubles the variance of a model that has learnt only noise, and adds less the better it is.
 * The slope is from simulation.
 */
export function inflationOf(design: Design, name: MetricName, rows: Predictions, score: number): number {
  const { split, data } = design
  const { metrics, chance } = specOf(design)
  if (split.folds < 2 || data.test || isPerSubject(split) || !chance) return 1
  const { better, range } = metrics[name]
  const level = chance.levels({ rows, weights: undefined })[name] ?? NaN
  const skill = (score - level) / (range[Number(better === 'higher')] - level)
  return 2 - (skill > 0 ? 0.75 * skill : 0)
}

/** Null where the score is undefined, or rests on one unit. `unitOfRow` has each row's subject, or whatever else is independent. */
export function intervalOf(
  design: Design,
  name: MetricName,
  rows: Predictions,
  unitOfRow: ArrayLike<number>,
  resampling = resamplingOf(rows, unitOfRow),
): Interval | null {
  const metric = specOf(design).metrics[name]
  const score = metric.compute(rows)
  const precision = Number.isFinite(score) ? precisionOf(metric, resampling) : undefined
  if (!precision) return null
  const estimate = { ...precision, score, inflation: inflationOf(design, name, rows, score) }
  const isBounded = metric.better === 'higher' && metric.range.every(Number.isFinite)
  const interval = isBounded
    ? ofBounded(metric, estimate, evidenceFor(metric, rows, unitOfRow))
    : ofError(metric, estimate)
  return interval.every(Number.isFinite) ? interval : null
}

export type Intervals = Partial<Record<MetricName, Interval | null>>

export function intervalsOf(design: Design, rows: Predictions, unitOfRow: ArrayLike<number>): Intervals {
  const resampling = resamplingOf(rows, unitOfRow)
  return Object.fromEntries(
    metricsFor(design).map((name) => [name, intervalOf(design, name, rows, unitOfRow, resampling)]),
  )
}
