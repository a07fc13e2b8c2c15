// One row of a CSV of predictions, in terms of a run's classes.
import { argMax, sum } from '#shared/arrays'
import { isDecimal } from '#shared/csv'
import { InputError } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import { canonicalName } from '../datasets/names'
import { NumberReader } from '../datasets/formats/tables/numbers'
import type { Row } from '../files/table'

export interface PredictionRow {
  sample: number
  repeat: number | undefined
  fold: number | undefined
  truth: number | undefined
  predicted: number
  probabilities: number[] | undefined
}

const SPELLINGS = {
  sample: /^sample$/i,
  repeat: /^repeat$/i,
  fold: /^fold$/i,
  truth: /^(truth|true|label|y_true)$/i,
  predicted: /^(predicted|prediction|pred|y_pred)$/i,
}
/** Rounding to two decimals can be off by this much for each class. */
const ROUNDING = 0.005

export const namesPredictions = ({ cells }: Row): boolean => cells.some((name) => SPELLINGS.sample.test(name))

export class PredictionColumns {
  readonly hasProbabilities: boolean
  /** The names of the columns that are not read. */
  readonly unread: string[] = []
  private readonly positions = new Map<keyof typeof SPELLINGS, number>()
  private readonly probabilityColumns: number[]
  private readonly codes: Map<string, number>
  private readonly numbers = new NumberReader()

  constructor(
    private readonly path: string,
    private readonly header: Row,
    private readonly classes: readonly string[],
  ) {
    const place = `${path}, line ${header.line}`
    this.codes = new Map(classes.map((name, code) => [name, code]))
    this.probabilityColumns = classes.map(() => -1)
    header.cells.forEach((name, column) => {
      const role = Object.entries(SPELLINGS).find(([, pattern]) => pattern.test(name))?.[0] as
        keyof typeof SPELLINGS | undefined
      const label = /^p_/i.test(name) ? this.classOf(name.slice(2), `${place}, column ${quote(name)}`) : undefined
      if ((role && this.positions.has(role)) || (label !== undefined && this.probabilityColumns[label] >= 0)) {
        throw new InputError(`${place}: the column ${quote(name)} repeats an earlier one.`)
      }
      if (role) this.positions.set(role, column)
      else if (label === undefined && !/^(group|)$/i.test(name)) this.unread.push(quote(name))
      if (label !== undefined) this.probabilityColumns[label] = column
    })
    this.hasProbabilities = this.probabilityColumns.some((column) => column >= 0)
    const absent = classes.filter((_, label) => this.probabilityColumns[label] < 0).map((name) => `p_${name}`)
    if (this.hasProbabilities && absent.length > 0) {
      throw new InputError(`${place}: there is no column ${listSome(absent)}. Give every class's probability, or none.`)
    }
    if (!this.hasProbabilities && !this.positions.has('predicted')) {
      throw new InputError(
        `${place}: there is no column named predicted, and none for probabilities (${listSome(absent)}).`,
      )
    }
  }

  has(name: keyof typeof SPELLINGS): boolean {
    return this.positions.has(name)
  }

  read({ line, cells }: Row): PredictionRow {
    const place = `${this.path}, line ${line}`
    if (cells.length > this.header.cells.length) {
      throw new InputError(
        `${place}: there are ${cells.length} cells, and the header names ${this.header.cells.length}.`,
      )
    }
    const cellOf = (name: keyof typeof SPELLINGS): string | undefined => {
      const column = this.positions.get(name)
      return column === undefined ? undefined : (cells.at(column) ?? '')
    }
    const [sample = 0, repeat, fold] = (['sample', 'repeat', 'fold'] as const).map((name) => {
      const text = cellOf(name)
      if (text === undefined) return undefined
      if (isDecimal(text) && Number.isSafeInteger(Number(text)) && Number(text) >= 0) return Number(text)
      throw new InputError(`${place}: the ${name} is ${quote(text)}; it must be a whole number from 0.`)
    })
    const [truth, said] = (['truth', 'predicted'] as const).map((name) => {
      const text = cellOf(name)
      return text === undefined ? undefined : this.classOf(text, `${place}, column ${name}`)
    })
    const probabilities = this.hasProbabilities ? this.readProbabilities(place, cells) : undefined
    return { sample, repeat, fold, truth, predicted: said ?? argMax(probabilities ?? []), probabilities }
  }

  private readProbabilities(place: string, cells: readonly string[]): number[] {
    const values = this.probabilityColumns.map((column) =>
      this.numbers.read(cells.at(column) ?? '', () => `${place}, column ${quote(this.header.cells[column])}`),
    )
    const total = sum(values)
    if (values.some((value) => value < 0) || Math.abs(total - 1) > Math.min(0.1, ROUNDING * values.length) + 1e-9) {
      const fault = values.some((value) => value < 0)
        ? 'one is negative'
        : `they add up to ${Number(total.toPrecision(4))}, not 1`
      throw new InputError(
        `${place}: these are not probabilities, as ${fault}. Apply a softmax, or give only the predicted class.`,
      )
    }
    return values
  }

  /** Also takes the apostrophe that `predictions` puts before a name that looks like a formula. */
  private classOf(text: string, place: string): number {
    const code = [text, text.replace(/^'/, ''), text.replace(',', '.')]
      .map((name) => this.codes.get(canonicalName(name)))
      .find((found) => found !== undefined)
    const inAnyCase = code === undefined ? this.classes.filter((name) => name.toLowerCase() === text.toLowerCase()) : []
    if (inAnyCase.length === 1) return this.classes.indexOf(inAnyCase[0])
    if (code === undefined) {
      throw new InputError(`${place}: ${quote(text)} is not a class. The run has ${listSome(this.classes, 12)}.`)
    }
    return code
  }
}
