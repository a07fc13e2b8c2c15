// A table with a row for each epoch or step and a column for each curve, as Keras's and Lightning's CSV loggers write.
import { basename, dirname, extname } from 'node:path'
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { isMissing, NumberReader } from '../datasets/formats/tables/numbers'
import { looksNumeric, type Row } from '../files/table'
import { Log, type ImportedLog } from './log'

const STEP = /^_?((global|trainer\/global)[_ ]?)?(steps?|iter|iterations?)$/i
const EPOCH = /^epochs?$/i
const TIME = /^_?(wall[_ ]?time|timestamp)$/i
const NOT_FINITE = /^([-+]?)(nan|inf|infinity)$/i
const HEAD_ROWS = 2000
/** Names that say nothing of which run it was. */
const PLAIN_NAME = /^(metrics|history|log|training|results)$/i

function notFinite(cell: string): number | undefined {
  const [, sign, word] = NOT_FINITE.exec(cell) ?? []
  return word ? Number(word.toLowerCase() === 'nan' ? NaN : `${sign}Infinity`) : undefined
}

/** From a date, or from seconds or milliseconds since 1970. */
function secondsOf(clock: string): number {
  const number = looksNumeric(clock) ? Number(clock.replace(',', '.')) : Date.parse(clock) / 1000
  return number > 1e11 ? number / 1000 : number
}

function* chain(head: readonly Row[], rest: Iterable<Row>): Generator<Row> {
  yield* head
  yield* rest
}

/** Text columns, such as phase or metric, that tell the rows of one step apart and come again at other steps. */
function splittingColumns(head: readonly Row[], stepColumn: number, timeColumn: number, width: number): number[] {
  if (stepColumn < 0) return []
  return range(width).filter((column) => {
    const texts = head.map(({ cells }) => cells.at(column) ?? '')
    const isText =
      column !== timeColumn &&
      texts.every((text) => !looksNumeric(text) && !isMissing(text) && notFinite(text) === undefined)
    const differsInAStep =
      new Set(head.map(({ cells }) => cells[stepColumn])).size <
      new Set(head.map(({ cells }, row) => `${cells[stepColumn]} ${texts[row]}`)).size
    return isText && differsInAStep && new Set(texts).size < texts.length
  })
}

function stepColumnOf(path: string, { line, cells }: Row): number {
  const twice = cells.find((name, column) => name !== '' && cells.indexOf(name) < column)
  if (twice) throw new InputError(`${path}, line ${line}: there are two columns named ${quote(twice)}.`)
  const named = [STEP, EPOCH]
    .map((pattern) => cells.findIndex((name) => pattern.test(name)))
    .find((column) => column >= 0)
  if (named === undefined && !cells.some((name) => /loss|acc/i.test(name))) {
    throw new InputError(
      `${path}, line ${line}: this is neither a log nor predictions. A log's header has a column named epoch or step; that of predictions has one named sample.`,
    )
  }
  // pandas writes its index first, without a name.
  return named ?? (cells[0] === '' ? 0 : -1)
}

/** Appends the points to the open file. */
export function readCsvLog(path: string, header: Row, rows: Generator<Row>, descriptor: number): ImportedLog {
  const names = header.cells
  const stepColumn = stepColumnOf(path, header)
  const timeColumn = names.findIndex((name) => TIME.test(name))
  const stem = basename(path, extname(path))
  const log = new Log(path, { points: LIMITS.importedPoints })
  const numbers = new NumberReader()
  const numeric = new Set<number>()
  const text = new Map<number, string>()
  let count = 0

  const head = Array.from({ length: HEAD_ROWS }, () => rows.next()).flatMap((next) => (next.done ? [] : next.value))
  const splitting = splittingColumns(
    head.filter(({ cells }) => cells.join() !== names.join()),
    stepColumn,
    timeColumn,
    names.length,
  )

  for (const { line, cells } of chain(head, rows)) {
    // A logger that appends to a file may write its header again.
    if (cells.join() === names.join()) continue
    if (cells.length > names.length) {
      throw new InputError(
        `${path}, line ${line}: there are ${cells.length} cells, and the header names ${names.length}.`,
      )
    }
    const placeOf = (column: number) => (): string => `${path}, line ${line}, column ${quote(names[column])}`
    const step = stepColumn < 0 ? count++ : numbers.read(cells.at(stepColumn) ?? '', placeOf(stepColumn))
    const clock = timeColumn < 0 ? '' : (cells.at(timeColumn) ?? '')
    const time = secondsOf(clock)
    const prefix = splitting.map((column) => cells.at(column) ?? '').filter(Boolean)

    cells.forEach((cell, column) => {
      const special = notFinite(cell)
      if (column === stepColumn || column === timeColumn || names[column] === '' || splitting.includes(column)) return
      if (special === undefined && isMissing(cell)) return
      if (special === undefined && !numeric.has(column) && !looksNumeric(cell.replace('\u2212', '-'))) {
        if (!text.has(column)) text.set(column, `${placeOf(column)()}: ${quote(cell)} is not a number.`)
        return
      }
      const fault = text.get(column)
      if (fault) throw new InputError(fault)
      numeric.add(column)
      // TensorBoard's own download names its one column Value.
      const isBare = /^value$/i.test(names[column]) && (timeColumn >= 0 || prefix.length > 0)
      const name = [...prefix, ...(isBare ? [] : [names[column]])].join('/') || stem
      log.add(name, step, time, special ?? numbers.read(cell, placeOf(column)), placeOf(column))
    })
  }
  numbers.finish()
  if (log.isEmpty) {
    throw new InputError(`${path}: there are no numbers below the header, so there are no curves to import.`)
  }

  const warn = (code: string, message: string): number => log.warnings.push({ code, message })
  if (stepColumn < 0) {
    warn('log-no-steps', 'No column is named epoch or step, so each row is taken for an epoch, from 0.')
  }
  if (text.size > 0) {
    warn(
      'log-others',
      `Only numbers are imported. These columns are text: ${listSome([...text.keys()].map((column) => names[column]))}.`,
    )
  }
  const name = PLAIN_NAME.test(stem) ? `${basename(dirname(path))}/${stem}` : stem
  return log.finish(name, STEP.test(names[stepColumn] ?? '') ? 'step' : 'epoch', descriptor)
}
