import { range } from '../../arrays'
import { shortestFloat32 } from '../../csv'
import { listSome, quote } from '../../format'
import { rowOf } from '../../scores/predictions'
import {
  PREDICTED_COLUMN,
  TRUTH_COLUMN,
  type AnswerReader,
  type ImportedHeader,
  type ImportedRow,
  type PredictionsCsv,
} from '../csv'
import { USUAL_THRESHOLD } from './ranking'
import { multilabel } from './spec'

/** Thresholds that give an imported decision, whatever its probability. */
const ALWAYS = 0
const NEVER = 2

const cellFor = (names: readonly string[], flags: ArrayLike<number>): string =>
  names.filter((_, label) => flags[label]).join(';')

/** A 0 or 1 for each label. */
function flagsIn(row: ImportedRow, column: number, labels: number): number[] {
  const codes = row.codesIn(column)
  return range(labels).map((label) => Number(codes.includes(label)))
}

function reader(header: ImportedHeader, names: readonly string[]): AnswerReader {
  const truthColumn = header.find(TRUTH_COLUMN)
  const predictedColumn = header.find(PREDICTED_COLUMN)
  const columns = header.findEach(/^p_/i)
  const absent = names.filter((_, label) => columns[label] < 0).map((name) => `p_${name}`)
  if (absent.length > 0) header.refuse(`there is no column ${listSome(absent)}. Give every label's probability.`)
  return {
    naming: 'Probabilities are named p_LABEL, the true labels truth, and the decisions predicted.',
    read(row, truth) {
      const ours = cellFor(names, truth)
      const theirs = truthColumn === undefined ? ours : cellFor(names, flagsIn(row, truthColumn, names.length))
      if (theirs !== ours) row.contradict(`has the labels ${quote(ours)}`, quote(theirs))

      const probabilities = columns.map((column) => row.number(column))
      const odd = probabilities.findIndex((value) => value < 0 || value > 1)
      if (odd >= 0) row.refuse(`p_${names[odd]} is ${probabilities[odd]}, which is no probability. Apply a sigmoid.`)
      const thresholds =
        predictedColumn === undefined
          ? names.map(() => USUAL_THRESHOLD)
          : flagsIn(row, predictedColumn, names.length).map((isPredicted) => (isPredicted ? ALWAYS : NEVER))
      return { outputs: [...probabilities, ...thresholds] }
    },
  }
}

export const multilabelCsv: PredictionsCsv = {
  truth: ({ names, count, targets = new Float64Array() }) => ({
    header: ['truth'],
    cellsOf: (row) => [cellFor(names, rowOf(targets, count, row))],
  }),
  answer(answers) {
    const { names, count } = answers
    const { predicted, probability } = multilabel.tabulate(answers).columns
    return {
      header: ['predicted', ...names.map((name) => `p_${name}`)],
      cellsOf: (row) => [
        cellFor(names, rowOf(predicted, count, row)),
        ...Array.from(rowOf(probability, count, row), shortestFloat32),
      ],
    }
  },
  reader,
}
