// The metrics of one class a sample, as scikit-learn defines them. Their rows have `truth`, `predicted` and `loss`.
import { mean, sum } from '../../arrays'
import { loss, SHARE, type Metric } from '../../scores/metric'
import type { Predictions, Weights } from '../../scores/predictions'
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

const ofCounts = (title: string, score: (counts: Counts) => number): Metric => ({
  title,
  better: 'higher',
  range: SHARE,
  compute: (rows, weights) => score(countClasses(rows, weights)),
})

export const classMetrics = {
  accuracy: { ...ofCounts('Accuracy', accuracy), isMain: true },
  balancedAccuracy: ofCounts('Balanced accuracy', balancedAccuracy),
  precision: ofCounts('Macro precision', macro('precision')),
  recall: ofCounts('Macro recall', macro('recall')),
  f1: ofCounts('Macro F1', macro('f1')),
  kappa: { ...ofCounts('Kappa', kappa), range: [-1, 1] },
  loss,
} satisfies Record<string, Metric>
