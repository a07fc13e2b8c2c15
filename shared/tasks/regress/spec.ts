import { range, sum } from '../../arrays'
import { SAMPLE_MODELS } from '../../experiment/catalogue'
import { valuesOf, valuesOfOutput } from '../../scores/metric'
import { columnsOf, oneOutput, rowOf, type Column, type Predictions } from '../../scores/predictions'
import { SIGNAL_SETTINGS, type Answers, type TaskSpec, type Verdicts } from '../spec'
import { regressMetrics } from './metrics'

/** The trainer saves each target's prediction, in the target's units. A row's loss is its mean squared error. */
function tabulate({
  count,
  names,
  targets: truth = new Float64Array(),
  outputs: predicted,
}: Pick<Answers, 'count' | 'names' | 'targets'> & { outputs: Column }): Predictions {
  const loss = new Float64Array(count)
  truth.forEach((value, at) => (loss[Math.floor(at / names.length)] += (predicted[at] - value) ** 2 / names.length))
  return { count, outputs: names.length, columns: { truth, predicted, loss } }
}

/** The same rows, with each target's mean in place of what the model said. */
function predictingTheMean({ count, outputs, columns: { truth } }: Predictions): Predictions {
  const means = range(outputs).map((target) => sum(columnsOf(truth, count, target)) / count)
  const predicted = Float64Array.from(truth, (_, at) => means[at % outputs])
  return tabulate({ count, names: means.map(String), targets: Float64Array.from(truth), outputs: predicted })
}

/** For each row: how much of the mean's squared error the model saves, with each target on the scale of its variance. */
function gains(rows: Predictions): Float64Array {
  const {
    count,
    outputs,
    columns: { truth, predicted },
  } = rows
  const baseline = predictingTheMean(rows)
  const variances = range(outputs).map((target) => regressMetrics.rmse.compute(oneOutput(baseline, target)) ** 2)
  const gained = new Float64Array(count)
  truth.forEach((value, at) => {
    const saved = (baseline.columns.predicted[at] - value) ** 2 - (predicted[at] - value) ** 2
    gained[Math.floor(at / outputs)] += saved / (variances[at % outputs] || Infinity)
  })
  return gained
}

const inWords = (values: Column): string => Array.from(values, (value) => Number(value.toPrecision(4))).join(', ')

const verdicts: Verdicts = {
  title: 'Error',
  of: ({ count, columns: { truth, predicted, loss } }, row) => ({
    truth: inWords(rowOf(truth, count, row)),
    predicted: inWords(rowOf(predicted, count, row)),
    score: Math.sqrt(loss[row]),
  }),
}

export const regress = {
  description: 'Predicts one or more numbers for each sample, such as age or blood pressure.',
  dataset: 'signals',
  learns: 'targets',
  defaultFor: 'measurements',
  models: SAMPLE_MODELS,
  settings: [...SIGNAL_SETTINGS, 'model.head', 'score.unit'],
  metrics: regressMetrics,
  outputs: ['prediction'],
  savedOutputs: ['prediction'],
  canBeAveraged: true,
  savesWidth: (width, targets) => width === targets,
  tabulate,
  verdicts,
  breakDown: ({ rows }, names, times) => ({
    byClass: names.map((name, target) => ({
      name,
      cases: rows.count / times,
      metrics: valuesOfOutput(regressMetrics, rows, target),
    })),
  }),
  chance: {
    levels: ({ rows }) => ({ ...valuesOf(regressMetrics, predictingTheMean(rows)), r2: 0, pearson: 0 }),
    gains,
  },
} satisfies TaskSpec
