import { argMax, sum } from '../../arrays'
import { SAMPLE_MODELS } from '../../experiment/catalogue'
import { rowsByKey, type WeightedRows } from '../../scores/predictions'
import { countOf, type Pooled, type Scores } from '../../scores/scores'
import { SIGNAL_SETTINGS, type TaskSpec, type Totals } from '../spec'
import { classFigures, classMetrics, countClasses } from './metrics'
import { tabulate, verdicts } from './table'

type Cells = NonNullable<Scores['cells']>

const cellsIn = ({ cells, confusion = [] }: Scores): Cells =>
  cells ??
  confusion.flatMap((row, truth) =>
    row.flatMap((count, predicted): Cells => (count > 0 ? [[truth, predicted, count]] : [])),
  )

const totals: Totals = {
  of({ outputs, columns: { truth, predicted } }) {
    const byCell = rowsByKey(Int32Array.from(truth, (label, row) => label * outputs + predicted[row]))
    return { cells: [...byCell].map(([cell, rows]) => [Math.floor(cell / outputs), cell % outputs, rows.length]) }
  },
  expand(scores, outputs) {
    // The loss is only known in total, so one sample is taken out of the first cell to carry it all.
    const [[truth, predicted, count], ...others] = cellsIn(scores)
    const cells = [[truth, predicted, 1], [truth, predicted, count - 1], ...others]
    const loss = new Float64Array(cells.length)
    loss[0] = (scores.loss ?? NaN) * countOf(scores)
    const columns = {
      truth: Int32Array.from(cells, (cell) => cell[0]),
      predicted: Int32Array.from(cells, (cell) => cell[1]),
      loss,
    }
    return { rows: { count: cells.length, outputs, columns }, weights: cells.map((cell) => cell[2]) }
  },
  fit(scores, samples, outputs) {
    const cells = cellsIn(scores)
    const { confusion } = scores
    return (
      (!confusion || [confusion, ...confusion].every(({ length }) => length === outputs)) &&
      cells.every(([truth, predicted]) => truth < outputs && predicted < outputs) &&
      sum(cells.map(([, , count]) => count)) === samples
    )
  },
}

function breakDown(
  { rows, weights }: WeightedRows,
  names: readonly string[],
  times: number,
): Pick<Pooled, 'perClass' | 'confusion'> {
  const { truth, predicted } = rows.columns
  const counts = names.map(() => new Array<number>(names.length).fill(0))
  for (let row = 0; row < rows.count; row++) counts[truth[row]][predicted[row]] += weights?.[row] ?? 1
  const perClass = classFigures(countClasses(rows, weights)).map((figures, label) => ({
    name: names[label],
    ...figures,
    support: figures.support / times,
    predicted: figures.predicted / times,
  }))
  return { perClass, confusion: counts.map((row) => row.map((count) => count / times)) }
}

const chance: TaskSpec['chance'] = {
  /** Accuracy by always naming the largest class; the others by guessing classes as often as they occur. */
  levels({ rows, weights }) {
    const { support } = countClasses(rows, weights)
    const counts = [...support].filter((count) => count > 0)
    const total = sum(counts)
    const shares = counts.map((count) => count / total)
    const even = 1 / counts.length
    const found = rows.positive === undefined ? even : support[rows.positive] / total
    return {
      accuracy: Math.max(...shares),
      auc: 0.5,
      balancedAccuracy: even,
      sensitivity: found,
      specificity: 1 - found,
      ppv: found,
      npv: 1 - found,
      averagePrecision: found,
      precision: even,
      recall: even,
      f1: even,
      kappa: 0,
      mcc: 0,
      brier: rows.positive === undefined ? sum(shares.map((share) => share * (1 - share))) : found * (1 - found),
      loss: sum(shares.map((share) => -share * Math.log(share))),
    }
  },
  gains(rows) {
    const { truth, predicted } = rows.columns
    const largest = argMax(countClasses(rows, undefined).support)
    return Int8Array.from(truth, (label, row) => Number(predicted[row] === label) - Number(largest === label))
  },
}

export const classify = {
  description: 'Gives each sample one class, such as a diagnosis or a sleep stage.',
  dataset: 'signals',
  learns: 'classes',
  defaultFor: 'classes',
  models: SAMPLE_MODELS,
  settings: [...SIGNAL_SETTINGS, 'model.head', 'train.classWeights', 'score.positive', 'score.unit'],
  metrics: classMetrics,
  changesTheScore: /^score\.(positive|unit)$/,
  outputs: ['probabilities'],
  canBeAveraged: true,
  savedOutputs: ['probabilities'],
  savesWidth: (width, outputs) => width === outputs,
  tabulate,
  totals,
  verdicts,
  breakDown,
  chance,
} satisfies TaskSpec
