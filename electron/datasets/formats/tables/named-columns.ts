import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { listSome, quote, quoterFor } from '#shared/format'
import { simplify } from './header'

const ROW_NUMBER_NAME = /^(|id|idx|index|row|sample|sampleid|unnamed0)$/

/** Hands out a table's columns by name or position. Those that nobody takes are the signal. */
export class NamedColumns {
  readonly names: readonly string[]
  private readonly simple: string[]
  private readonly taken = new Set<number>()

  constructor(
    private readonly header: readonly string[] | null,
    private readonly width: number,
    private readonly place: string,
  ) {
    this.names = header ?? []
    this.simple = this.names.map(simplify)
  }

  /** For messages. */
  readonly title = (column: number): string =>
    this.names[column] ? `${column + 1} (${quote(this.names[column])})` : String(column + 1)

  matching(test: RegExp | string): number[] {
    const fits = (name: string): boolean => (typeof test === 'string' ? name === simplify(test) : test.test(name))
    return range(this.names.length).filter((column) => !this.taken.has(column) && fits(this.simple[column]))
  }

  /** The column that the setting `data.KEY` gives, else the one with a usual name, if any. */
  take(key: string, given: string | number | undefined, usual?: RegExp): number | undefined {
    const { place, width } = this
    if (typeof given === 'number' && given > width) {
      throw new InputError(`${place}: data.${key} is ${given}, but there are ${width} columns.`)
    }
    const found = typeof given === 'number' ? [given - 1] : this.named(given, usual)
    if (found.length > 1) {
      throw new InputError(
        `${place}: columns ${listSome(found.map(this.title))} could each be the ${key}. Choose with data.${key}.`,
      )
    }
    if (typeof given === 'string' && found.length === 0) {
      const existing = this.header
        ? `The columns are ${listSome(this.names.map(quoterFor(this.names)), 8)}.`
        : 'The file has no header; give a position from 1.'
      throw new InputError(`${place}: there is no column named ${quote(given)} (data.${key}). ${existing}`)
    }
    if (found.length > 0) this.taken.add(found[0])
    return found.at(0)
  }

  /** The column with the first of these names that the table has. */
  takeFirst(...usual: RegExp[]): number | undefined {
    const column = usual.flatMap((test) => this.matching(test)).at(0)
    if (column !== undefined) this.taken.add(column)
    return column
  }

  /** Of any column, taken or not; or −1. */
  positionOf(name: string): number {
    const exact = this.names.indexOf(name)
    return exact < 0 && simplify(name) !== '' ? this.simple.indexOf(simplify(name)) : exact
  }

  rowNumbers(): number[] {
    return this.matching(ROW_NUMBER_NAME).filter((column) => column === 0 || this.simple[column] !== '')
  }

  rest(): number[] {
    return range(this.width).filter((column) => !this.taken.has(column))
  }

  /** Gives a column away by its place from 0. */
  mark(column: number): void {
    this.taken.add(column)
  }

  private named(given: string | undefined, usual = /(?!)/): number[] {
    const exact = this.names.flatMap((name, column) => (name === given ? column : []))
    return exact.length > 0 ? exact : this.matching(given ?? usual)
  }
}
