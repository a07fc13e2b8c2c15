import { isDecimal } from '#shared/csv'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { quote } from '#shared/format'

const MISSING = /^(|\?|-|nan|na|n\/a|#n\/a|null|none)$/i
/** Could be a thousand and more as well as one and a bit. */
const AMBIGUOUS = /^[-+]?[1-9]\d{0,2},\d{3}$/

export const isMissing = (text: string): boolean => MISSING.test(text)

/** A fault of one cell, which says nothing of the rest of its file. */
export class BadCell extends InputError {}

/** Reads the numbers of one file, which may use decimal points or decimal commas but not both. */
export class NumberReader {
  private sawPoint = false
  private sawPlainComma = false
  private firstComma: { text: string; place: string } | undefined

  /** `advice` follows the message about a cell that is not a number. */
  constructor(
    private readonly source: Pick<DataSource, 'missing'> = { missing: 'refuse' },
    private readonly advice = '',
  ) {}

  /** NaN for a missing value, unless those are refused. */
  read(cell: string, place: () => string): number {
    const text = cell.replace('\u2212', '-')
    const hasComma = text.includes(',')
    const decimal = hasComma ? text.replace(',', '.') : text
    if (!isDecimal(decimal)) {
      if (isMissing(text) && this.source.missing !== 'refuse') return NaN
      const cause = isMissing(text) ? 'a value is missing. Fill it in' : `${quote(cell)} is not a number${this.advice}`
      throw new BadCell(`${place()}: ${cause}.`)
    }
    if (hasComma) {
      this.firstComma ??= { text, place: place() }
      this.sawPlainComma ||= !AMBIGUOUS.test(text)
    } else {
      this.sawPoint ||= text.includes('.')
    }
    if (this.sawPoint && this.firstComma) {
      const comma = `${quote(this.firstComma.text)} (${this.firstComma.place})`
      throw new InputError(
        `${place()}: the file has decimal points, and also commas in numbers, as in ${comma}. Use one decimal mark and no thousands separators.`,
      )
    }
    const value = Number(decimal)
    if (!Number.isFinite(Math.fround(value))) {
      throw new BadCell(`${place()}: ${quote(cell)} is too large for 32-bit floats. Rescale the data.`)
    }
    return value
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
    if (this.firstComma && !this.sawPlainComma) {
      const { place, text } = this.firstComma
      throw new InputError(
        `${place}: the comma in ${quote(text)} could be a decimal mark or a thousands separator. Save the file with decimal points and no separators.`,
      )
    }
    return this.sawPlainComma
  }
}
