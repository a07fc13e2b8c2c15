// A table of new data, read by what the model's own table was like.
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { sha256Of } from '../../../files/disk'
import { looksNumeric, type Row } from '../../../files/table'
import type { Table } from '../../roles/columns'
import type { ForModel } from '../reader'
import { GROUP_NAME, isMonotonic, patternOf, simplify, toNumber } from './header'
import { isMissing } from './numbers'

/** How many columns may come before the signal's. */
const MOST_LEADING = 32

export const digestOf = (names: readonly string[]): string => sha256Of([JSON.stringify(names)])

/** A model keeps only a hash of its columns' names, and a spreadsheet turns the wavelength 1000.0 into 1000 or 1000,00. */
const SPELLINGS = [
  (value: number): string => String(value),
  (value: number): string => (Number.isInteger(value) ? value.toFixed(1) : String(value)),
  ...range(6).map((digits) => (value: number) => value.toFixed(digits + 1)),
]

function* spellingsOf(names: readonly string[]): Generator<readonly string[]> {
  yield names
  if (!names.every(looksNumeric)) return
  const values = names.map(toNumber)
  for (const spell of SPELLINGS) {
    const spelt = values.map(spell)
    if (!spelt.every((name, index) => Number(name) === values[index])) continue
    yield spelt
    yield spelt.map((name) => name.replace('.', ','))
  }
}

export interface TrainedColumns {
  columns: number[]
  /** The whole row, with those names spelt as they were in training. */
  header: string[]
}

/** Where a row has the names of the columns that the model was trained on. */
export function findTrainedColumns(cells: readonly string[], model: ForModel): TrainedColumns | undefined {
  const count = model.channels * model.length
  if (!model.columns || cells.length < count) return undefined
  const all = range(cells.length)
  const runs = range(Math.min(MOST_LEADING, cells.length - count) + 1).map((start) => all.slice(start, start + count))
  for (const columns of [all.filter((column) => looksNumeric(cells[column])), ...runs]) {
    for (const names of columns.length === count ? spellingsOf(columns.map((column) => cells[column])) : []) {
      if (digestOf(names.map((name) => name.toLowerCase()).sort()) !== model.columns.set) continue
      const header = [...cells]
      columns.forEach((column, index) => (header[column] = names[index]))
      return { columns, header }
    }
  }
  return undefined
}

/** For a first row of numbers that is not known for a header, where the training data had one. */
export function refuseDoubtfulHeader(first: Row, below: readonly Row[], place: string): void {
  if (below.length === 0 || !isMonotonic(first.cells) || below.some(({ cells }) => isMonotonic(cells))) return
  throw new InputError(
    `${place}: these numbers only rise or fall, unlike those below, but they are not the header that the model was trained with. Say whether they are a header, with data.header (--header yes or no).`,
  )
}

const isText = (cell = ''): boolean => !looksNumeric(cell) && !isMissing(cell)
/** One word all along a row, such as an instrument's ERR, is a failed measurement and no header. */
export const repeatsOneWord = (cells: readonly string[]): boolean => {
  const middle = cells[cells.length >> 1]
  return isText(middle) && cells.filter((cell) => cell === middle).length > Math.max(1, cells.length / 2)
}

const holdsText = (rows: Table['head'], column: number): boolean =>
  rows.filter((cells) => isText(cells.at(column))).length > rows.length / 2

/** Those of the columns `rest` that are more than the model takes, and plainly no part of a longer signal. */
export function extraColumns(
  rest: readonly number[],
  header: readonly string[] | null,
  rows: Table['head'],
  model: ForModel,
): number[] {
  const surplus = rest.length - model.channels * model.length
  const trained = surplus > 0 && header ? findTrainedColumns(header, model) : undefined
  if (!trained) {
    const worded = surplus > 0 ? rest.filter((column) => holdsText(rows, column)) : []
    return worded.length === surplus ? worded : []
  }
  const own = new Set(trained.columns)
  const patterns = new Set(trained.columns.map((column) => patternOf(trained.header[column])))
  return rest.filter((column) => !own.has(column) && !patterns.has(patternOf(trained.header[column])))
}

/** Whether a column that is no signal tells each row from the others, as a name or a number would. */
export function namesEachRow(rows: Table['head'], column: number, name = ''): boolean {
  const cells = rows.map((row) => row.at(column) ?? '').filter((cell) => cell !== '')
  const isKey = holdsText(rows, column) || /(id|no|nr|number|code)$/i.test(name) || GROUP_NAME.test(simplify(name))
  return isKey && cells.length > 0 && new Set(cells).size === cells.length
}
