// The table in one sheet: its rows without what stands around them, and notes on what was passed over.
import { InputError } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import type { Member } from '../../zip'
import { TypedRow } from '../rows'
import { findBounds, isNumber, type Bounds } from './bounds'
import { lettersOf, NOT_CALCULATED, sheetRows, spellAsExcel, type SheetRow, type Value } from './cells'
import { joinedHeader, withPandasHeader } from './headers'
import { withMergesFilled } from './merges'
import type { Workbook } from './workbook'

const SAMPLED_ROWS = { least: 12, most: 200 }
const SAMPLED_CELLS = 2 ** 13
/** More rows than this below a table are no notes. */
const MOST_NOTE_ROWS = 100

function sampleOf(rows: Iterable<SheetRow>): SheetRow[] {
  const sample: SheetRow[] = []
  let cells = 0
  let wide = 0
  for (const row of rows) {
    cells += row.values.length
    wide += Number(row.values.length > cells / SAMPLED_ROWS.most)
    if (sample.push(row) === SAMPLED_ROWS.most || (cells > SAMPLED_CELLS && wide >= SAMPLED_ROWS.least)) break
  }
  return sample
}

const spanOf = (word: string, first: number, last: number): string =>
  first === last ? `${word} ${first}` : `${word}s ${first} to ${last}`

export class SheetTable {
  /** What lies below or beside it is only added at the end of a pass over its rows. */
  readonly notes = new Set<string>()
  /** Its first row. */
  readonly header: Value[]
  readonly firstLine: number
  private readonly hasFalseZeros: boolean

  private constructor(
    private readonly workbook: Workbook,
    readonly name: string,
    readonly member: Member,
    readonly bounds: Bounds,
    sample: readonly SheetRow[],
  ) {
    const { start, columns } = bounds
    const first = sample[start]
    const joined = start > 0 ? joinedHeader(sample[start - 1], first, columns) : undefined
    const title = sample.slice(0, joined ? start - 1 : start).map(({ line }) => line)
    this.firstLine = first.line
    this.header = joined ?? first.values
    if (title.length > 0) this.notes.add(`Passed over as a title: ${spanOf('row', title[0], title[title.length - 1])}.`)
    if (joined) this.notes.add(`The names in row ${first.line - 1} are joined to those below them.`)
    // XlsxWriter, which pandas uses, stores 0 as the value of every formula.
    const results = sample.flatMap(({ values, formulas }) => formulas.map((column) => values[column]))
    this.hasFalseZeros = workbook.awaitsCalculation && results.every((value) => value === 0)
  }

  /** Undefined for an empty sheet. */
  static find(workbook: Workbook, name: string, member: Member): SheetTable | undefined {
    const sample = sampleOf(withMergesFilled(sheetRows(workbook, name, member), workbook.path, member))
    if (sample.length === 0) return undefined
    const joined = withPandasHeader(sample)
    const rows = joined ?? sample
    const table = new SheetTable(workbook, name, member, findBounds(rows), rows)
    if (joined) table.notes.add('The three rows of the header are joined.')
    return table
  }

  readonly at = (line: number): string => `${this.workbook.path}, sheet ${quote(this.name)}, row ${line}`

  readonly cellName = (line: number, column: number): string => {
    const { columns } = this.bounds
    return `${lettersOf(columns.at(column) ?? columns[columns.length - 1] + 1 + column - columns.length)}${line}`
  };

  *rows(): Generator<TypedRow> {
    let lastLine = this.firstLine - 1
    for (const row of this.ownRows()) {
      yield this.typed(row, row.line - lastLine - 1)
      lastLine = row.line
    }
  }

  countRows(): number {
    return [...this.ownRows()].length
  }

  private *ownRows(): Generator<SheetRow> {
    const { workbook, name, member, firstLine } = this
    const beside = new Set<number>()
    let held: SheetRow[] = []
    let lastLine = firstLine - 1
    for (const stored of withMergesFilled(sheetRows(workbook, name, member), workbook.path, member)) {
      if (stored.line < firstLine) continue
      const row = this.inside(stored.line === firstLine ? { ...stored, values: this.header } : stored, beside)
      if (row.values.every((value) => value === undefined)) continue
      const isApart = row.line > lastLine + held.length + 1
      held.push(row)
      if (row.line > firstLine && held.length <= MOST_NOTE_ROWS && this.mayBeNote(row, isApart)) continue
      yield* held
      lastLine = row.line
      held = []
    }
    if (held.length > 0) {
      this.notes.add(`Passed over below the table: ${spanOf('row', held[0].line, held[held.length - 1].line)}.`)
    }
    const letters = [...beside].sort((a, b) => a - b).map(lettersOf)
    if (letters.length > 0) this.notes.add(`Passed over beside the table: column ${listSome(letters)}.`)
  }

  /** The row with the table's columns only. Numbers that run on past the last are kept, as a longer sample or a fault. */
  private inside(row: SheetRow, beside: Set<number>): SheetRow {
    const { columns, end } = this.bounds
    const next = columns[columns.length - 1] + 1
    const stop = isNumber(row.values[next]) ? Math.max(next, Math.min(end, row.values.length)) : next
    const stored = this.hasFalseZeros ? [...row.values] : row.values
    for (const column of this.hasFalseZeros ? row.formulas : []) {
      if (stored[column] === 0) stored[column] = NOT_CALCULATED
    }
    let place = 0
    for (let column = 0; column < stored.length; column++) {
      if (column === columns[place]) place++
      else if (stored[column] !== undefined && (column < next || column >= stop)) beside.add(column)
    }
    return { ...row, values: columns.map((column) => stored[column]).concat(stored.slice(next, stop)) }
  }

  /** It is one if no sample follows it. `isApart` if an empty row sets it off from the table. */
  private mayBeNote({ values, isSummary }: SheetRow, isApart: boolean): boolean {
    const { columns, numeric } = this.bounds
    if (isSummary) return true
    // In a short list of files or turns, a row with one word may well be the last of them.
    const isPlainlyData = numeric > 1 || (numeric > 0 && columns.length > 3)
    if (!isApart && (!isPlainlyData || values.some(isNumber))) return false
    const filled = values.filter((value) => value !== undefined)
    const numbers = filled.filter(isNumber).length
    const isSparse = filled.length <= columns.length / 2
    if (!isApart) return isSparse
    return numbers === 0 ? isSparse || numeric > 0 : isSparse && numbers === 1 && numeric > 2
  }

  private typed({ line, values }: SheetRow, emptyAbove: number): TypedRow {
    const numbers: number[] = []
    const texts: string[] = []
    for (const [column, value] of values.entries()) {
      if (value === NOT_CALCULATED) {
        throw new InputError(
          `${this.at(line)}: the formula in ${this.cellName(line, column)} was saved without its value, and Foldwise works none out. Open the workbook in a spreadsheet, recalculate it and save it.`,
        )
      }
      numbers.push(typeof value === 'number' ? value : NaN)
      if (typeof value === 'string') texts[column] = value
    }
    return new TypedRow(line, numbers, texts, spellAsExcel, emptyAbove)
  }
}
