import { range } from '../../arrays'
import { classColumn, outputCells, type PredictionsCsv } from '../csv'
import type { TaskReport } from '../report'

const csv: PredictionsCsv = {
  truth: classColumn,
  answer: (answers) => ({
    header: ['mse', ...range(answers.outputs.length / answers.count - 1).map((index) => `code_${index}`)],
    cellsOf: (row) => outputCells(answers, row),
  }),
}

export const autoencodeReport: TaskReport = {
  csv,
}
