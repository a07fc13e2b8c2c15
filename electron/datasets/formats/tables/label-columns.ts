// Reads the label of each row of a table, from one column or several.
import { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import { cellIn, storedNumberIn, type Row } from '../../../files/table'
import { joinCells } from '../../labels/cells'
import type { Roles } from '../../roles/roles'
import type { Findings, Source } from '../reader'
import { AMBIGUOUS, MARK_ADVICE, THOUSANDS } from './numbers'
import type { Sheet } from './sheet'

export type LabelFindings = Pick<Findings, 'labelNames' | 'labelDoubt'>

const MARKS = { comma: /^[-+]?\d*,\d+$/, point: /^[-+]?\d*\.\d+$/ }

const FAILED_FORMULA = /^#(DIV\/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!)$/

/** Undefined for a table without labels. */
export function labelNamesIn(roles: Roles): string[] | undefined {
  const columns = roles.labels()
  if (columns.length === 1) return [roles.header?.[columns[0]] || 'target']
  return columns.length > 0 ? columns.map((column) => roles.nameOf(column)) : undefined
}

export class LabelColumns {
  readonly columns: number[]
  /** For each mark: the first label in which it could also separate thousands, and whether it cannot in some other. */
  private readonly marks: Record<keyof typeof MARKS, { doubtful?: string; isSure?: boolean }> = { comma: {}, point: {} }

  constructor(
    private readonly sheet: Sheet,
    private readonly roles: Roles,
    private readonly source: Pick<Source, 'decimal'>,
  ) {
    this.columns = roles.labels()
  }

  read(row: Row): string | null {
    return this.columns.length === 0 ? null : joinCells(this.columns.map((column) => this.labelIn(row, column)))
  }

  /** Call at the end of the table, with whether its signal has decimal commas if it has a signal. */
  finish(hasDecimalCommas?: boolean): LabelFindings {
    const { comma, point } = this.marks
    const ofComma = comma.isSure || hasDecimalCommas ? undefined : comma.doubtful
    const mayGroupByPoints = hasDecimalCommas ?? this.sheet.separator === ';'
    const ofPoint = point.isSure || !mayGroupByPoints ? undefined : point.doubtful
    return { labelNames: labelNamesIn(this.roles), labelDoubt: ofComma ?? ofPoint }
  }

  private labelIn(row: Row, column: number): string {
    const cell = cellIn(row, column)
    if (!Number.isNaN(storedNumberIn(row, column))) {
      this.marks.point.isSure = true
      return cell
    }
    if (this.sheet.separator === '' && FAILED_FORMULA.test(cell)) {
      throw new InputError(`${this.sheet.atCell(row.line, column)}: the label is ${cell}. Mend its formula.`)
    }
    const { decimal } = this.source
    if (decimal && /^[-+]?[1-9]\d{0,2}([.,]\d+)+$/.test(cell)) {
      const plain = cell.replace(THOUSANDS[decimal], '')
      if (plain !== cell) return plain.replace(',', '.')
    }
    for (const mark of decimal ? [] : (['comma', 'point'] as const)) {
      const seen = this.marks[mark]
      if (seen.isSure || !MARKS[mark].test(cell)) continue
      seen.isSure = !AMBIGUOUS.test(cell)
      seen.doubtful ??= `${this.sheet.at(row.line)}: the ${mark} in the label ${quote(cell)} could be a decimal mark or a thousands separator. ${MARK_ADVICE}`
    }
    return this.sheet.nameIn(row, column) ?? ''
  }
}
