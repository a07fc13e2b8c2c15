import { mean, range, sum } from '../../arrays'
import { lookUp } from '../../errors'
import { SAMPLE_MODELS } from '../../experiment/catalogue'
import { finiteOrNull, lossOf, valuesOfOutput, type MetricValues } from '../../scores/metric'
import { columnsOf, rowOf, type Column, type Predictions, type WeightedRows } from '../../scores/predictions'
import { SIGNAL_SETTINGS, type Answers, type TaskSpec, type Verdicts } from '../spec'
import { labelMetrics } from './metrics'
import { lowerThreshold, type Counted } from '../../scores/ranking'

/** The trainer saves each label's probability, and then the threshold from which it is predicted. */
function tabulate({
  count,
  names: { length: labels },
  targets: truth = new Float64Array(),
  outputs,
}: Answers): Predictions {
  const probability = columnsOf(outputs, count, 0, labels)
  const thresholds = columnsOf(outputs, count, labels, labels)
  const loss = new Float64Array(count)
  truth.forEach(
    (has, at) => (loss[Math.floor(at / labels)] += lossOf(has ? probability[at] : 1 - probability[at]) / labels),
  )
  const predicted = probability.map((own, at) => Number(own >= thresholds[at]))
  return { count, outputs: labels, columns: { truth, probability, predicted, loss } }
}

const countWith = ({ count, columns }: Predictions, label: number): number =>
  sum(columnsOf(columns.truth, count, label))

/** For F1, always predicting the label; for the others, giving every sample the share that has it. */
function levels({ rows }: WeightedRows): MetricValues {
  const shares = range(rows.outputs).map((label) => countWith(rows, label) / rows.count)
  const present = shares.filter((share) => share > 0)
  return {
    auc: 0.5,
    averagePrecision: finiteOrNull(mean(present)),
    f1: finiteOrNull(mean(present.map((share) => (2 * share) / (1 + share)))),
    loss: mean(shares.map((share) => share * lossOf(share) + (1 - share) * lossOf(1 - share))),
  }
}

/** Each row's part in the labels' AUCs less 0.5, by how many rows of the other kind it is ranked rightly against (DeLong). */
function gains(rows: Predictions): Float64Array {
  const {
    count,
    outputs,
    columns: { truth, probability },
  } = rows
  const gained = new Float64Array(count)
  for (const label of range(outputs)) {
    const ahead = new Map<number, Counted>()
    const all = lowerThreshold(rows, label, undefined, (above, reached, own) =>
      ahead.set(own, { hits: (above.hits + reached.hits) / 2, alarms: (above.alarms + reached.alarms) / 2 }),
    )
    if (all.hits === 0 || all.alarms === 0) continue
    for (let row = 0, at = label; row < count; row++, at += outputs) {
      const { hits, alarms } = lookUp(ahead, probability[at])
      gained[row] += truth[at] ? (0.5 - alarms / all.alarms) / all.hits : (hits / all.hits - 0.5) / all.alarms
    }
  }
  return gained
}

const verdicts: Verdicts = {
  title: 'Loss',
  of({ count, columns }, row, names) {
    const inWords = (flags: Column): string =>
      names.filter((_, label) => rowOf(flags, count, row)[label]).join('; ') || 'none'
    const truth = inWords(columns.truth)
    const predicted = inWords(columns.predicted)
    return { truth, predicted, isWrong: truth !== predicted, score: columns.loss[row] }
  },
}

export const multilabel = {
  description: 'Gives each sample any number of labels, such as the findings in an ECG.',
  dataset: 'signals',
  learns: 'targets',
  defaultFor: 'sets',
  models: SAMPLE_MODELS,
  settings: [...SIGNAL_SETTINGS, 'model.head', 'score.unit'],
  metrics: labelMetrics,
  outputs: ['probabilities', 'thresholds'],
  savedOutputs: ['probabilities', 'thresholds'],
  canBeAveraged: true,
  savesWidth: (width, labels) => width === 2 * labels,
  tabulate,
  verdicts,
  breakDown: ({ rows }, names, times) => ({
    byClass: names.map((name, label) => ({
      name,
      cases: countWith(rows, label) / times,
      metrics: valuesOfOutput(labelMetrics, rows, label),
    })),
  }),
  chance: { levels, gains },
} satisfies TaskSpec
