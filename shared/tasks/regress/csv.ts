import { listSome } from '../../format'
import { rowOf } from '../../scores/predictions'
import {
  outputCells,
  PREDICTED_COLUMN,
  TRUTH_COLUMN,
  type AnswerReader,
  type ImportedHeader,
  type PredictionsCsv,
} from '../csv'

/** With several targets, each column has its target's name. */
const headerFor = (what: string, names: readonly string[]): string[] =>
  names.length === 1 ? [what] : names.map((name) => `${what}_${name}`)

/** A file may have the truth rounded, or by way of float32. */
function isSameValue(ours: number, theirs: number, cell: string): boolean {
  const decimals = /[.,](\d+)/.exec(cell)?.[1].length ?? 0
  const exponent = Number(/e([-+]?\d+)/i.exec(cell)?.[1] ?? 0)
  return Math.abs(ours - theirs) <= 0.5 * 10 ** (exponent - decimals) + 1e-6 * Math.abs(ours)
}

function reader(header: ImportedHeader, names: readonly string[]): AnswerReader {
  const columnsFor = (alone: RegExp, prefix: RegExp): number[] => {
    const named = header.findEach(prefix)
    return names.length === 1 ? [header.find(alone) ?? named[0]] : named
  }
  const truthColumns = columnsFor(TRUTH_COLUMN, /^(truth|true)_/i)
  const predictedColumns = columnsFor(PREDICTED_COLUMN, /^(predicted|prediction|pred)_/i)
  const absent = headerFor('predicted', names).filter((_, target) => predictedColumns[target] < 0)
  if (absent.length > 0) header.refuse(`there is no column named ${listSome(absent)}.`)
  return {
    naming: `Predictions are named ${listSome(headerFor('predicted', names))}, and the true values ${listSome(headerFor('truth', names))}.`,
    read(row, truth) {
      truthColumns.forEach((column, target) => {
        if (column < 0 || isSameValue(truth[target], row.number(column), row.text(column))) return
        row.contradict(`has the ${names[target]} ${truth[target]}`, row.text(column))
      })
      return { outputs: predictedColumns.map((column) => row.number(column)) }
    },
  }
}

export const regressCsv: PredictionsCsv = {
  truth: ({ names, count, targets = new Float64Array() }) => ({
    header: headerFor('truth', names),
    cellsOf: (row) => [...rowOf(targets, count, row)],
  }),
  answer: (answers) => ({ header: headerFor('predicted', answers.names), cellsOf: (row) => outputCells(answers, row) }),
  reader,
}
