// The metrics of one class a sample, as scikit-learn defines them. Their rows have `truth`, `predicted` and `loss`
// and, where there are probabilities, `brier` and `probability`.
import { mean, sum } from '../../arrays'
import { loss, meanOfColumn, overOutputs, SHARE, type Metric } from '../../scores/metric'
import type { Predictions, Weights } from '../../scores/predictions'
import { auc, averagePrecision } from '../../scores/ranking'
import type { ClassFigures } from '../../scores/scores'

/** For each class. */
interface Counts {
  hits: Float64Array
  support: Float64Array
  predicted: Float64Array
}

export function countClasses({ count, outputs, columns: { truth, predicted } }: Predictions, weights: Weights): Counts {
  const counts = {
    hits: new Float64Array(outputs),
    support: new Float64Array(outputs),
    predicted: new Float64Array(outputs),
  }
  for (let row = 0; row < count; row++) {
    const weight = weights ? weights[row] : 1
    counts.support[truth[row]] += weight
    counts.predicted[predicted[row]] += weight
    if (truth[row] === predicted[row]) counts.hits[truth[row]] += weight
  }
  return counts
}

const ratio = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole)

export const classFigures = (counts: Counts): ClassFigures[] =>
  Array.from(counts.hits, (hits, label) => {
    const support = counts.support[label]
    const predicted = counts.predicted[label]
    const f1 = ratio(2 * hits, support + predicted)
    return { support, predicted, precision: ratio(hits, predicted), recall: ratio(hits, support), f1 }
  })

const accuracy = ({ hits, support }: Counts): number => sum(hits) / sum(support)

/** A class that is neither present nor predicted is left out. */
const macro =
  (figure: 'precision' | 'recall' | 'f1') =>
  (counts: Counts): number =>
    mean(classFigures(counts).flatMap((figures) => (figures.support + figures.predicted > 0 ? [figures[figure]] : [])))

const balancedAccuracy = (counts: Counts): number =>
  mean(classFigures(counts).flatMap(({ support, recall }) => (support > 0 ? [recall] : [])))

function kappa(counts: Counts): number {
  const { support, predicted } = counts
  const chance = sum(support.map((own, label) => own * predicted[label])) / sum(support) ** 2
  return (accuracy(counts) - chance) / (1 - chance)
}

/** Undefined where the truth is all one class, and 0 where the predictions are. */
function matthews({ hits, support, predicted }: Counts): number {
  const total = sum(support)
  const covariance = (a: Float64Array, b: Float64Array, alike = total): number =>
    alike * total - sum(a.map((own, label) => own * b[label]))
  if (support.filter((count) => count > 0).length < 2) return NaN
  if (predicted.filter((count) => count > 0).length < 2) return 0
  return (
    covariance(support, predicted, sum(hits)) /
    Math.sqrt(covariance(support, support) * covariance(predicted, predicted))
  )
}

const byTruth = ({ columns }: Predictions): ArrayLike<number> => columns.truth

const ofCounts = (title: string, score: (counts: Counts) => number): Metric => ({
  title,
  better: 'higher',
  range: SHARE,
  setsOf: byTruth,
  compute: (rows, weights) => score(countClasses(rows, weights)),
})

/** Of the positive class. Without one, the mean over the classes for which it is defined. */
function detecting(rows: Predictions, scoreOf: (label: number) => number): number {
  if (rows.positive !== undefined) return scoreOf(rows.positive)
  // Two classes always have a positive one, but stored totals do not say which.
  return rows.outputs === 2 ? NaN : overOutputs((_, label) => scoreOf(label))(rows)
}

/** The rows that are of the positive class in `column`, or that are not. Without such a class, the rows of each. */
const among =
  (column: 'truth' | 'predicted', isOfClass: boolean): Metric['setsOf'] =>
  ({ columns, positive }) =>
    positive === undefined
      ? columns.truth
      : Int32Array.from(columns[column], (label) => ((label === positive) === isOfClass ? 0 : -1))

/** Among the rows that are of a class in `column`, or that are not: the share that the other column agrees with. */
function agreement(title: string, column: 'truth' | 'predicted', isOfClass: boolean): Metric {
  return {
    title,
    better: 'higher',
    range: SHARE,
    isAboutPositive: true,
    setsOf: among(column, isOfClass),
    compute(rows, weights) {
      const { hits, support, predicted } = countClasses(rows, weights)
      const counted = column === 'truth' ? support : predicted
      const total = sum(support)
      return detecting(rows, (label) => {
        if (isOfClass) return hits[label] / counted[label]
        if (rows.positive === undefined && support[label] + predicted[label] === 0) return NaN
        return (total - support[label] - predicted[label] + hits[label]) / (total - counted[label])
      })
    },
  }
}

const ofRanks = (title: string, score: typeof auc): Metric => ({
  title,
  better: 'higher',
  range: SHARE,
  setsOf: byTruth,
  compute: (rows, weights) =>
    'probability' in rows.columns ? detecting(rows, (label) => score(rows, label, weights)) : NaN,
})

export const classMetrics = {
  accuracy: { ...ofCounts('Accuracy', accuracy), isMain: true, setsOf: undefined },
  auc: { ...ofRanks('AUC', auc), isContinuous: true },
  balancedAccuracy: ofCounts('Balanced accuracy', balancedAccuracy),
  sensitivity: agreement('Sensitivity', 'truth', true),
  specificity: agreement('Specificity', 'truth', false),
  ppv: { ...agreement('Positive predictive value', 'predicted', true), shortTitle: 'PPV', isMinor: true },
  npv: { ...agreement('Negative predictive value', 'predicted', false), shortTitle: 'NPV', isMinor: true },
  averagePrecision: {
    ...ofRanks('Average precision', averagePrecision),
    shortTitle: 'AP',
    isMinor: true,
    setsOf: among('truth', true),
  },
  precision: { ...ofCounts('Macro precision', macro('precision')), isMinor: true },
  recall: { ...ofCounts('Macro recall', macro('recall')), isMinor: true },
  f1: ofCounts('Macro F1', macro('f1')),
  kappa: { ...ofCounts('Kappa', kappa), range: [-1, 1], isMinor: true },
  mcc: { ...ofCounts("Matthews' coefficient", matthews), shortTitle: 'MCC', range: [-1, 1], isMinor: true },
  brier: {
    title: 'Brier score',
    shortTitle: 'Brier',
    better: 'lower',
    range: [0, 2],
    isMinor: true,
    compute: ({ columns }, weights) => ('brier' in columns ? meanOfColumn(columns.brier, weights) : NaN),
  },
  loss,
} satisfies Record<string, Metric>
