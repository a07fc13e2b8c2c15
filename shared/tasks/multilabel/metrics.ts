// The metrics of labels that a sample may have any number of, as scikit-learn defines them: for each label, and then
// the mean over those for which they are defined. Their rows have `truth`, `probability` and `predicted` for each label.
import { loss, overOutputs, SHARE, type Metric } from '../../scores/metric'
import type { Predictions, Weights } from '../../scores/predictions'
import { auc, averagePrecision } from '../../scores/ranking'

function f1({ count, outputs, columns: { truth, predicted } }: Predictions, label: number, weights: Weights): number {
  let hits = 0
  let presentOrPredicted = 0
  for (let row = 0, at = label; row < count; row++, at += outputs) {
    const weight = weights ? weights[row] : 1
    hits += weight * truth[at] * predicted[at]
    presentOrPredicted += weight * (truth[at] + predicted[at])
  }
  return (2 * hits) / presentOrPredicted
}

export const labelMetrics = {
  auc: {
    title: 'AUC',
    better: 'higher',
    range: SHARE,
    isMain: true,
    isContinuous: true,
    compute: overOutputs(auc),
  },
  averagePrecision: {
    title: 'Average precision',
    shortTitle: 'AP',
    better: 'higher',
    range: SHARE,
    isContinuous: true,
    compute: overOutputs(averagePrecision),
  },
  f1: { title: 'Macro F1', better: 'higher', range: SHARE, compute: overOutputs(f1) },
  loss,
} satisfies Record<string, Metric>
