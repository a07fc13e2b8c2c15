import { argMax, sum } from '../../arrays'
import { listSome, plural, quote } from '../../format'
import {
  classColumn,
  outputCells,
  PREDICTED_COLUMN,
  TRUTH_COLUMN,
  type AnswerReader,
  type ImportedHeader,
  type ImportedRow,
  type PredictionsCsv,
} from '../csv'
import { classify } from './spec'

/** Rounding to two decimals can be off by this much for each class. */
const ROUNDING = 0.005

function checkProbabilities(row: ImportedRow, values: readonly number[]): void {
  const total = sum(values)
  const isNegative = values.some((value) => value < 0)
  if (!isNegative && Math.abs(total - 1) <= Math.min(0.1, ROUNDING * values.length) + 1e-9) return
  const fault = isNegative ? 'one is negative' : `they add up to ${Number(total.toPrecision(4))}, not 1`
  row.refuse(`these are not probabilities, as ${fault}. Apply a softmax, or give only the predicted class.`)
}

function reader(header: ImportedHeader, classes: readonly string[]): AnswerReader {
  const truthColumn = header.find(TRUTH_COLUMN)
  const predictedColumn = header.find(PREDICTED_COLUMN)
  const columns = header.findEach(/^p_/i)
  const absent = classes.filter((_, label) => columns[label] < 0).map((name) => `p_${name}`)
  const hasProbabilities = absent.length < classes.length
  if (hasProbabilities && absent.length > 0) {
    header.refuse(`there is no column ${listSome(absent)}. Give every class's probability, or none.`)
  }
  if (!hasProbabilities && predictedColumn === undefined) {
    header.refuse(`there is no column named predicted, and none for probabilities (${listSome(absent)}).`)
  }
  let overruled = 0
  return {
    naming: 'Probabilities are named p_CLASS, and the labels truth.',
    read(row, truth) {
      const classIn = (column?: number): number | undefined => (column === undefined ? undefined : row.codeIn(column))
      const stated = classIn(truthColumn) ?? truth[0]
      if (stated !== truth[0]) row.contradict(`is of class ${quote(classes[truth[0]])}`, quote(classes[stated]))

      const outputs = hasProbabilities ? columns.map((column) => row.number(column)) : []
      if (hasProbabilities) checkProbabilities(row, outputs)
      const predicted = classIn(predictedColumn) ?? argMax(outputs)
      if (outputs.some((other) => other > outputs[predicted])) overruled++
      return { outputs, predicted }
    },
    warnings() {
      const message = `In ${plural(overruled, 'row')}, the predicted class is not the likeliest one. Accuracy goes by the former, and loss and ROC by the probabilities.`
      return overruled > 0 ? [{ code: 'not-likeliest', message }] : []
    },
  }
}

export const classCsv: PredictionsCsv = {
  truth: classColumn,
  answer(answers) {
    const { names, outputs } = answers
    const { predicted } = classify.tabulate(answers).columns
    return {
      header: ['predicted', ...(outputs.length > 0 ? names.map((name) => `p_${name}`) : [])],
      cellsOf: (row) => [names[predicted[row]], ...outputCells(answers, row)],
    }
  },
  reader,
}
