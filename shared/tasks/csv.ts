// How a task's predictions are written as CSV, and read back from another program's.
import { shortestFloat32, type Cell } from '../csv'
import type { Warning } from '../samples/dataset'
import { rowOf } from '../scores/predictions'
import type { Answers } from './spec'

export interface CsvColumns {
  header: string[]
  cellsOf(row: number): Cell[]
}

/** The header of a file that is being imported. Columns are given by their position. */
export interface ImportedHeader {
  find(pattern: RegExp): number | undefined
  /** For each of the run's classes, targets or labels, the column of its name after this prefix, or −1. */
  findEach(prefix: RegExp): number[]
  refuse(cause: string): never
}

export interface ImportedRow {
  text(column: number): string
  number(column: number): number
  /** Which of the run's classes or labels a cell names. */
  codeIn(column: number): number
  /** The same for each name of a set, in any spelling that a dataset may have. */
  codesIn(column: number): number[]
  /** For a truth in the file that is not the run's: "is of class a", "b". */
  contradict(ours: string, theirs: string): never
  refuse(cause: string): never
}

export interface AnswerReader {
  /** `truth` is the sample's class, or its targets. `outputs` are as a trainer would have saved them. */
  read(row: ImportedRow, truth: ArrayLike<number>): { outputs: number[]; predicted?: number }
  /** How the columns that it reads are named, for a file that has others. */
  naming: string
  /** Once every row has been read. */
  warnings?(): Warning[]
}

export interface PredictionsCsv {
  /** What is known of the samples. */
  truth?(answers: Answers): CsvColumns
  /** What the model has said. */
  answer(answers: Answers): CsvColumns
  /** For a task whose predictions can be imported. */
  reader?(header: ImportedHeader, names: readonly string[]): AnswerReader
}

export const TRUTH_COLUMN = /^(truth|true|label|y_true)$/i
export const PREDICTED_COLUMN = /^(predicted|prediction|pred|y_pred)$/i

export const outputCells = ({ outputs, count }: Answers, row: number): number[] =>
  Array.from(rowOf(outputs, count, row), shortestFloat32)

export const classColumn = ({ names, labels }: Answers): CsvColumns => ({
  header: ['truth'],
  cellsOf: (row) => [names[labels[row]]],
})
