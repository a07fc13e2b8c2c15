import { range } from '../../arrays'
import { formatScore, plural } from '../../format'
import { classColumn, outputCells, type PredictionsCsv } from '../csv'
import type { TaskReport } from '../report'
import { signalReport } from '../signal-report'

const csv: PredictionsCsv = {
  truth: classColumn,
  answer: (answers) => ({
    header: ['mse', ...range(answers.outputs.length / answers.count - 1).map((index) => `code_${index}`)],
    cellsOf: (row) => outputCells(answers, row),
  }),
}

export const autoencodeReport: TaskReport = {
  ...signalReport,
  csv,
  model: ({ model }) => `a code size of ${model.codeSize}`,
  loss: () => 'the mean squared error',
  meanings: () => ({
    code: 'what the sample is squeezed into',
    reconstruction: 'the sample rebuilt from that, in the units that the preprocessing leaves',
    mse: 'the mean squared error of the reconstruction',
  }),
  summarise: ({ samples, metrics }) =>
    `Encoded ${plural(samples, 'sample')}, with a mean squared error of ${formatScore(metrics?.mse)}.`,
}
