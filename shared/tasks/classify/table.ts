// A classifier's answers as a table of predictions.
import { argMax } from '../../arrays'
import { finiteOrNull, lossOf } from '../../scores/metric'
import type { Predictions } from '../../scores/predictions'
import type { Answers, Verdicts } from '../spec'

/** With more, a table would be too large to keep every probability, so nothing is ranked by them. */
export const MOST_CLASSES_RANKED = 100

/** The likeliest class, unless a threshold decides on one of them. */
function predictedFor({ names: { length: classes }, outputs, cut }: Answers, row: number): number {
  if (!cut || cut.isForVerdicts || Number.isNaN(cut.thresholds[row])) return argMax(outputs, row * classes, classes)
  const own = outputs.slice(row * classes, (row + 1) * classes)
  own[cut.label] = own[cut.label] >= cut.thresholds[row] ? Infinity : -Infinity
  return argMax(own)
}

/** Of the positive class or, as in scikit-learn, summed over all classes where there is none. */
function squaredError({ names: { length: classes }, labels, outputs, positive }: Answers, row: number): number {
  let total = 0
  for (let label = positive ?? 0; label <= (positive ?? classes - 1); label++) {
    total += (outputs[row * classes + label] - Number(labels[row] === label)) ** 2
  }
  return total
}

/** The trainer saves each class's probability. Without those, the loss is NaN. */
export function tabulate(answers: Answers): Predictions {
  const { count, names, labels, outputs, predicted, positive } = answers
  const classes = names.length
  const hasProbabilities = outputs.length > 0
  const columns = {
    truth: labels,
    predicted: predicted ?? labels.map((_, row) => predictedFor(answers, row)),
    loss: Float64Array.from(labels, (label, row) => (hasProbabilities ? lossOf(outputs[row * classes + label]) : NaN)),
    ...(hasProbabilities && { brier: Float64Array.from(labels, (_, row) => squaredError(answers, row)) }),
    ...(hasProbabilities && classes <= MOST_CLASSES_RANKED && { probability: outputs }),
  }
  return { count, outputs: classes, columns, positive }
}

export const verdicts: Verdicts = {
  title: 'Probability of the true class',
  of: ({ columns: { truth, predicted, loss } }, row, names) => ({
    truth: names[truth[row]],
    predicted: names[predicted[row]],
    isWrong: truth[row] !== predicted[row],
    score: finiteOrNull(Math.exp(-loss[row])),
  }),
}
