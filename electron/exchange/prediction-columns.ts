// A CSV of predictions: the columns that say which sample a row is of, and the cells for a task's reader.
import { mapValues } from '#shared/arrays'
import { isDecimal } from '#shared/csv'
import { InputError } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import type { ImportedHeader, ImportedRow } from '#shared/tasks/csv'
import { hasClasses, type TaskName } from '#shared/tasks/index'
import { NumberReader } from '../datasets/formats/tables/numbers'
import { namesInSet } from '../datasets/labels/sets'
import { canonicalName } from '../datasets/names'
import type { Row } from '../files/table'

/** What a row is the prediction of. */
export interface RowKey {
  sample: number
  repeat: number | undefined
  fold: number | undefined
}

const KEY_COLUMNS = { sample: /^sample$/i, repeat: /^repeat$/i, fold: /^fold$/i }

export const namesPredictions = ({ cells }: Row): boolean => cells.some((name) => KEY_COLUMNS.sample.test(name))

export class PredictionColumns implements ImportedHeader {
  private readonly taken = new Set<number>()
  private readonly keys: Record<keyof RowKey, number | undefined>
  private readonly codes: Map<string, number>
  /** A comma too, unless a name has one. */
  private readonly setSeparators: string
  private readonly numbers = new NumberReader()

  constructor(
    private readonly path: string,
    private readonly header: Row,
    private readonly run: { title: string; task: TaskName; classes: readonly string[] },
  ) {
    this.codes = new Map(run.classes.map((name, code) => [name, code]))
    this.setSeparators = run.classes.some((name) => name.includes(',')) ? ';|' : ';|,'
    this.keys = mapValues(KEY_COLUMNS, (pattern) => this.find(pattern))
  }

  /** The names of the columns that nobody has asked for. */
  get unread(): string[] {
    return this.header.cells.filter((name, column) => !this.taken.has(column) && !/^(group|)$/i.test(name)).map(quote)
  }

  has(name: keyof RowKey): boolean {
    return this.keys[name] !== undefined
  }

  find(pattern: RegExp): number | undefined {
    const columns = this.take(pattern)
    if (columns.length > 1) this.refuseRepeated(columns[1])
    return columns.at(0)
  }

  findEach(prefix: RegExp): number[] {
    const found = this.run.classes.map(() => -1)
    for (const column of this.take(prefix)) {
      const name = this.header.cells[column]
      const code = this.codeOf(
        name.replace(prefix, ''),
        `${this.path}, line ${this.header.line}, column ${quote(name)}`,
      )
      if (found[code] >= 0) this.refuseRepeated(column)
      found[code] = column
    }
    return found
  }

  refuse(cause: string): never {
    throw new InputError(`${this.path}, line ${this.header.line}: ${cause}`)
  }

  keyOf({ line, cells }: Row): RowKey {
    const place = `${this.path}, line ${line}`
    if (cells.length > this.header.cells.length) {
      throw new InputError(
        `${place}: there are ${cells.length} cells, and the header names ${this.header.cells.length}.`,
      )
    }
    const {
      sample = 0,
      repeat,
      fold,
    } = mapValues(this.keys, (column, name) => {
      if (column === undefined) return undefined
      const text = cells.at(column) ?? ''
      if (isDecimal(text) && Number.isSafeInteger(Number(text)) && Number(text) >= 0) return Number(text)
      throw new InputError(`${place}: the ${name} is ${quote(text)}; it must be a whole number from 0.`)
    })
    return { sample, repeat, fold }
  }

  open({ line, cells }: Row, sample: number): ImportedRow {
    const place = `${this.path}, line ${line}`
    const text = (column: number): string => cells.at(column) ?? ''
    const codeOf = (name: string, column: number): number =>
      this.codeOf(name, `${place}, column ${this.header.cells[column]}`)
    const refuse = (cause: string): never => {
      throw new InputError(`${place}: ${cause}`)
    }
    return {
      text,
      number: (column) => this.numbers.read(text(column), () => `${place}, column ${quote(this.header.cells[column])}`),
      codeIn: (column) => codeOf(text(column), column),
      codesIn: (column) => namesInSet(text(column), this.setSeparators).map((name) => codeOf(name, column)),
      contradict: (ours, theirs) =>
        refuse(
          `sample ${sample} ${ours} in ${this.run.title}, not ${theirs}. Are the samples in the same order, and counted from 0?`,
        ),
      refuse,
    }
  }

  private take(pattern: RegExp): number[] {
    const columns = this.header.cells.flatMap((name, column) => (pattern.test(name) ? column : []))
    for (const column of columns) this.taken.add(column)
    return columns
  }

  private refuseRepeated(column: number): never {
    return this.refuse(`the column ${quote(this.header.cells[column])} repeats an earlier one.`)
  }

  /** Also takes the apostrophe that `predictions` puts before a name that looks like a formula. */
  private codeOf(text: string, place: string): number {
    const { classes } = this.run
    const code = [text, text.replace(/^'/, ''), text.replace(',', '.')]
      .map((name) => this.codes.get(canonicalName(name)))
      .find((found) => found !== undefined)
    if (code !== undefined) return code
    const inAnyCase = classes.filter((name) => name.toLowerCase() === text.toLowerCase())
    if (inAnyCase.length === 1) return classes.indexOf(inAnyCase[0])
    const what = hasClasses(this.run) ? 'a class' : 'one of those that the run predicts'
    throw new InputError(`${place}: ${quote(text)} is not ${what}. The run has ${listSome(classes, 12)}.`)
  }
}
