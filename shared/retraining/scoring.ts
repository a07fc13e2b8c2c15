// How the points of a learning curve are scored: all in the same way, which the run's own answers settle.
import { mean, range, sum } from '../arrays'
import type { Metric } from '../scores/metric'
import type { MetricName, Scoring } from '../scores/metrics'
import { joinRows, selectRows, type Predictions } from '../scores/predictions'
import { averageByUnit, leadingRows, leadingUnits, type Answered, type Labelled } from '../scores/units'
import { specOf } from '../tasks'
import { numberedFromZero, type Whole } from './points'

/**
 * These compare one fold's probabilities with another's when they are pooled. Subsets never have quite the same share of
 * a class, so their models' probabilities lie at different levels, and every point but the run's own would be too low.
 */
const OF_RANKS: readonly MetricName[] = ['auc', 'averagePrecision']

export interface CurveScoring {
  whole: Whole
  isMeanOfFolds: boolean
  /** For other answers of the same folds. */
  rowsOf(parts: readonly Answered[]): Predictions
}

/** For tables that have so many rows of each fold, one fold after the other. A fold without a score is left out. */
function overFolds(metric: Metric, counts: readonly number[]): Metric {
  const places = counts.map((count, fold) => {
    const first = sum(counts.slice(0, fold))
    return range(count).map((row) => first + row)
  })
  const divided = new WeakMap<Predictions, Predictions[]>()
  return {
    ...metric,
    compute(rows, weights) {
      const folds = divided.get(rows) ?? places.map((own) => selectRows(rows, own))
      divided.set(rows, folds)
      const scores = folds.map((own, fold) => metric.compute(own, weights && places[fold].map((row) => weights[row])))
      return mean(scores.filter(Number.isFinite))
    },
  }
}

/** `independent` has, for each sample, what is resampled with it. */
export function curveScoringOf(
  settings: Scoring,
  labelled: Labelled,
  independent: Int32Array | undefined,
  own: readonly Answered[],
  name: MetricName,
): CurveScoring {
  const metric = specOf(settings).metrics[name]
  const numbers = leadingUnits(settings, labelled)?.numbers
  const pooled = (parts: readonly Answered[]): Predictions => leadingRows(settings, labelled, parts).rows
  const byFold = own.map((part) => pooled([part]))
  const isMeanOfFolds =
    OF_RANKS.includes(name) && own.length > 1 && byFold.every((rows) => Number.isFinite(metric.compute(rows)))

  const together = isMeanOfFolds ? own.map((part) => [part]) : [own]
  const samples = together.flatMap((parts) =>
    numbers ? averageByUnit(parts, numbers).samples : parts.flatMap((part) => part.samples),
  )
  const units = numberedFromZero(samples.map((sample) => (independent ?? numbers)?.[sample] ?? sample))
  if (!isMeanOfFolds) return { isMeanOfFolds, rowsOf: pooled, whole: { rows: pooled(own), units, metric } }

  const counts = byFold.map(({ count }) => count)
  return {
    isMeanOfFolds,
    rowsOf: (parts) => joinRows(parts.map((part) => pooled([part]))),
    whole: { rows: joinRows(byFold), units, metric: overFolds(metric, counts) },
  }
}
