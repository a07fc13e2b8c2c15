import { isDecimal } from '#shared/csv'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { quote } from '#shared/format'
import { cellIn, storedNumberIn, type Row } from '../../../files/table'

const MISSING = /^(|\?|-|nan|na|n\/a|#n\/a|null|none)$/i
/** Could be a thousand and more as well as one and a bit. */
export const AMBIGUOUS = /^[-+]?[1-9]\d{0,2}[,.]\d{3}$/
export const THOUSANDS = { point: /(?<=\d),(?=\d{3}(?!\d))/g, comma: /(?<=\d)\.(?=\d{3}(?!\d))/g }
export const MARK_ADVICE = 'Say which the decimal mark is: set data.decimal to point or comma.'

export const isMissing = (text: string): boolean => MISSING.test(text)

/** A fault of one cell, which says nothing of the rest of its file. */
export class BadCell extends InputError {}

/** Reads the numbers of one file, which may use decimal points or decimal commas but not both. */
export class NumberReader {
  private sawPlainComma = false
  private sawPlainPoint = false
  private sawWhole = false
  private firstPoint: { text: string; place: string } | undefined
  private firstComma: { text: string; place: string } | undefined

  /** `separator` is that of a table's cells. */
  constructor(
    private readonly source: Pick<DataSource, 'missing' | 'decimal' | 'literal'> = { missing: 'refuse' },
    private readonly separator = ',',
  ) {}

  /** NaN for a missing value, unless those are refused. */
  read(cell: string, place: () => string): number {
    const mark = this.source.decimal
    const text = (mark ? cell.replace(THOUSANDS[mark], '') : cell).replace('\u2212', '-')
    const hasComma = text.includes(',')
    const decimal = hasComma ? text.replace(',', '.') : text
    if (!isDecimal(decimal) || (mark && text.includes(mark === 'point' ? ',' : '.'))) {
      if (isMissing(text) && this.source.missing !== 'refuse') return NaN
      const cause = isMissing(text) ? 'a value is missing. Fill it in' : `${quote(cell)} is not a number`
      throw new BadCell(`${place()}: ${cause}.`)
    }
    if (hasComma) {
      this.firstComma ??= { text, place: place() }
      this.sawPlainComma ||= !AMBIGUOUS.test(text)
    } else if (!this.sawPlainPoint && text.includes('.')) {
      this.firstPoint ??= { text, place: place() }
      this.sawPlainPoint = !AMBIGUOUS.test(text)
    } else this.sawWhole = true
    if (this.firstPoint && this.firstComma) {
      const comma = `${quote(this.firstComma.text)} (${this.firstComma.place})`
      throw new InputError(
        `${place()}: the file has decimal points, and also commas in numbers, as in ${comma}. If one of them separates thousands, set data.decimal to the other: point or comma.`,
      )
    }
    const value = Number(decimal)
    if (!Number.isFinite(Math.fround(value))) {
      throw new BadCell(`${place()}: ${quote(cell)} is too large for 32-bit floats. Rescale the data.`)
    }
    return value
  }

  /** A number that the file stores as such has no marks to doubt. */
  readCell(row: Row, column: number, atCell: (line: number, column: number) => string): number {
    const stored = storedNumberIn(row, column)
    if (Number.isFinite(Math.fround(stored))) return stored
    const place = (): string => atCell(row.line, column)
    if (Number.isNaN(stored)) return this.read(cellIn(row, column), place)
    throw new BadCell(`${place()}: ${stored} is too large for 32-bit floats. Rescale the data.`)
  }

  /** Each text is a channel, with commas between its values. */
  readRows(texts: readonly string[], place: string): number[][] {
    return texts.map((text, channel) =>
      text
        .split(',')
        .map((cell, point) => this.read(cell.trim(), () => `${place}, channel ${channel + 1}, point ${point + 1}`)),
    )
  }

  /** Call at the end of the file. Returns whether commas were read as decimal marks. */
  finish(): boolean {
    const { separator, source } = this
    // Semicolons come with decimal commas. Between tabs, three decimals that whole numbers lack are as odd.
    const mayGroupByPoints = !source.literal && (separator === ';' || (separator === '\t' && this.sawWhole))
    for (const [mark, first, isPlain] of [
      ['comma', this.firstComma, this.sawPlainComma],
      ['point', this.firstPoint, this.sawPlainPoint || !mayGroupByPoints],
    ] as const) {
      if (!first || isPlain || source.decimal) continue
      throw new InputError(
        `${first.place}: the ${mark} in ${quote(first.text)} could be a decimal mark or a thousands separator. ${MARK_ADVICE}`,
      )
    }
    return this.sawPlainComma
  }
}
