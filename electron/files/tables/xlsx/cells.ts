// The rows of a sheet as they are stored, with each cell in the column that it has there.
import type { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import type { Member } from '../../zip'
import { TABLE_LIMITS } from '../limits'
import type { Spell } from '../rows'
import { dateText } from './dates'
import type { Workbook } from './workbook'
import { CellText, damaged, parsing, type Attributes, type Handlers } from './xml'

/** A formula that was saved without its value. */
export const NOT_CALCULATED = Symbol('not calculated')

/** A date is text. Undefined for an empty cell. */
export type Value = number | string | typeof NOT_CALCULATED | undefined

export interface SheetRow {
  /** From 1. */
  line: number
  values: Value[]
  /** The columns that have a formula. */
  formulas: number[]
  /** A formula in it sums up its own column. */
  isSummary: boolean
}

const LETTER_A = 65
const SUMMARY =
  /\b(?:SUM|AVERAGE|MEDIAN|STDEV|VAR|MIN|MAX|COUNT)[A.SP]{0,3}\(\$?([A-Z]{1,3})\$?\d+:\$?\1\$?\d+\)|^SUBTOTAL\(/
const LONGEST_SUMMARY = 200

/** From 0, for a reference such as AB12. */
export function columnIn(reference: string): number {
  let column = 0
  for (let at = 0; reference.charCodeAt(at) >= LETTER_A; at++) {
    column = 26 * column + (reference.charCodeAt(at) & 31)
  }
  return column - 1
}

/** Excel shows 15 digits, so 0.1 + 0.2 is the label 0.3. */
export const spellAsExcel: Spell = (value) => String(Number.isInteger(value) ? value : Number(value.toPrecision(15)))

export const lettersOf = (column: number): string =>
  (column >= 26 ? lettersOf(Math.floor(column / 26) - 1) : '') + String.fromCharCode(LETTER_A + (column % 26))

class RowParser implements Handlers {
  readonly finished: SheetRow[] = []
  private row: SheetRow = { line: 0, values: [], formulas: [], isSummary: false }
  private column = -1
  private cell: Attributes | undefined
  private formula: string | undefined
  private isInFormula = false
  /** The anchors of buttons and comments, further down, have elements named row too. */
  private isInData = false
  private readonly content: CellText

  constructor(
    private readonly workbook: Workbook,
    private readonly sheet: string,
  ) {
    this.content = new CellText(workbook.path)
  }

  open(name: string, attributes: Attributes): void {
    if (name === 'sheetData') this.isInData = true
    if (!this.isInData) return
    if (name === 'c') {
      this.column = attributes.r ? columnIn(attributes.r) : this.column + 1
      if (!(this.column >= 0 && this.column < TABLE_LIMITS.sheetColumns)) throw this.fault('a cell is in no column')
      this.cell = attributes
      this.formula = undefined
    } else if (name === 'row') {
      const line = attributes.r ? Number(attributes.r) : this.row.line + 1
      if (!(Number.isInteger(line) && line > this.row.line && line <= TABLE_LIMITS.sheetRows)) {
        throw this.fault(`the next row has the number ${line}`)
      }
      this.row = { line, values: [], formulas: [], isSummary: false }
      this.column = -1
    } else if (name === 'f' && this.cell) {
      this.formula = ''
      this.isInFormula = true
    } else if (this.cell) this.content.open(name)
  }

  text(text: string): void {
    if (this.isInFormula) this.formula = text.slice(0, LONGEST_SUMMARY)
    else this.content.add(text)
  }

  close(name: string): void {
    if (name === 'sheetData') this.isInData = false
    if (!this.isInData) return
    this.content.close(name)
    this.isInFormula = false
    if (name === 'c' && this.cell) this.closeCell(this.cell)
    else if (name === 'row' && this.row.values.length > 0) this.finished.push(this.row)
  }

  private closeCell(cell: Attributes): void {
    const { row, column, formula } = this
    const value = this.valueOf(this.content.take(), cell)
    this.cell = undefined
    if (value === undefined) return
    row.values[column] = value
    if (formula === undefined) return
    row.formulas.push(column)
    const summary = SUMMARY.exec(formula)
    if (summary && columnIn(summary.at(1) ?? lettersOf(column)) === column) row.isSummary = true
  }

  private valueOf(text: string, { t: type = 'n', s: style }: Attributes): Value {
    const { workbook } = this
    // A formula may well give an empty text.
    if (text === '') return this.formula === undefined || type === 'str' ? undefined : NOT_CALCULATED
    if (type === 'b') return text === '0' || text === 'false' ? 'FALSE' : 'TRUE'
    if (type === 's') {
      const shared = workbook.stringAt(Number(text))
      if (shared === undefined) throw this.fault(`the text of column ${lettersOf(this.column)} is missing`)
      return shared || undefined
    }
    const number = type === 'n' ? Number(text) : NaN
    if (Number.isNaN(number)) return text
    const dateStyle = workbook.dateStyles[Number(style ?? 0)]
    if (dateStyle) return dateText(number, dateStyle, workbook.dateSystem) ?? number
    // Programs other than Excel write ids that are too long for a double.
    return Math.abs(number) > Number.MAX_SAFE_INTEGER && /^-?\d+$/.test(text) ? text : number
  }

  private fault(cause: string): InputError {
    return damaged(this.workbook.path, `at row ${this.row.line} of the sheet ${quote(this.sheet)}, ${cause}`)
  }
}

/** Without the empty ones. */
export function* sheetRows(workbook: Workbook, name: string, member: Member): Generator<SheetRow> {
  const parser = new RowParser(workbook, name)
  const steps = parsing(workbook.path, member, TABLE_LIMITS.sheetBytes, parser)
  while (!steps.next().done) yield* parser.finished.splice(0)
}
