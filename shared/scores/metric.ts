// What a metric is, and the pieces that several tasks make theirs from.
import { mapValues, mean, range } from '../arrays'
import { oneOutput, type Column, type Predictions, type Weights } from './predictions'

export interface Metric {
  title: string
  /** For a narrow column. */
  shortTitle?: string
  better: 'higher' | 'lower'
  range: readonly [least: number, most: number]
  /** A task is judged by it unless another is asked for. */
  isMain?: boolean
  /** It is in the data's own units, so no size of it is small or large in itself. */
  hasUnits?: boolean
  /** A table with a column for each metric leaves it out, unless asked for all. */
  isMinor?: boolean
  /** It is minor too where there is no positive class. */
  isAboutPositive?: boolean
  /** It goes by probabilities or values, and so can be surer than a count of right answers. */
  isContinuous?: boolean
  /** Where it compares or averages sets of rows, such as classes: each row's set, or −1 for one that does not count. */
  setsOf?(rows: Predictions): ArrayLike<number>
  /** NaN where it is undefined. */
  compute(rows: Predictions, weights?: Weights): number
}

/** By the metrics' names. Null where one is undefined. */
export type MetricValues = Partial<Record<string, number | null>>

export const SHARE = [0, 1] as const
export const NOT_NEGATIVE = [0, Infinity] as const

export const finiteOrNull = (value: number): number | null => (Number.isFinite(value) ? value : null)

/** A probability counts as at least 2⁻⁵², as in scikit-learn's log_loss, so that one of 0 has a finite loss. */
export const lossOf = (probability: number): number => -Math.log(Math.max(Number.EPSILON, probability))

export const LARGEST_LOSS = lossOf(0)

/** The column's total over that of `divisors`, or over the rows. */
export function meanOfColumn(values: Column, weights: Weights, divisors?: Column): number {
  let total = 0
  let divisor = 0
  for (let row = 0; row < values.length; row++) {
    const weight = weights ? weights[row] : 1
    if (weight === 0) continue
    total += weight * values[row]
    divisor += divisors ? weight * divisors[row] : weight
  }
  return total / divisor
}

/** Every task has it. A row's `loss` is a sum over its `lossWeight`, such as its tokens, where there is that column. */
export const loss: Metric = {
  title: 'Loss',
  better: 'lower',
  range: NOT_NEGATIVE,
  compute: ({ columns }, weights) => meanOfColumn(columns.loss, weights, columns.lossWeight),
}

/** The mean of a score over the targets or labels for which it is defined. */
export const overOutputs =
  (scoreOf: (rows: Predictions, output: number, weights: Weights) => number): Metric['compute'] =>
  (rows, weights) =>
    mean(
      range(rows.outputs)
        .map((output) => scoreOf(rows, output, weights))
        .filter((score) => !Number.isNaN(score)),
    )

export const valuesOf = (metrics: Record<string, Metric>, rows: Predictions, weights?: Weights): MetricValues =>
  mapValues(metrics, (metric) => finiteOrNull(metric.compute(rows, weights)))

/** Those of one target or label. The loss is the whole row's. */
export const valuesOfOutput = (
  { loss, ...metrics }: Record<string, Metric>,
  rows: Predictions,
  output: number,
): MetricValues => valuesOf(metrics, oneOutput(rows, output))
