// What a table gives, whatever kind of file it is in.
export interface Row {
  /** Its line, or its row in a sheet, from 1. The names of a Parquet file's columns are row 0. */
  line: number
  cells: string[]
  /** The empty rows between this one and the one before, or the top of a file without a title, where blank lines are no rows. */
  emptyAbove: number
  /** The line above has nothing at all, not even separators. */
  isAfterBlank: boolean
}

/** Why a column is not a signal, where the file's own description of it shows that. */
export interface NoSignal {
  why: string
  /** It may yet be the subject, the time or the like. */
  mayHaveRole?: boolean
  /** It looks like the signal, so leaving it out is for the user to decide. */
  isRefused?: boolean
}

export interface Table {
  /** Empty where the cells are not cut from text. */
  separator: string
  /** What messages call a row. */
  rowWord: 'line' | 'row'
  /** How it was found, and what was passed over. */
  notes: string[]
  /** The file says that the first row has the names of the columns. */
  hasHeader?: boolean
  /** The columns that are the places of a stored series. */
  signals?: readonly number[]
  noSignals?: ReadonlyMap<number, NoSignal>
  /** To start a message with. */
  at: (line: number) => string
  /** Such as E6, where cells have names. */
  cellName?: (line: number, column: number) => string
  /**
   * Without empty rows and empty cells at a row's end. Starts afresh at each call. A caller that will stop after
   * `most` rows says so, to spare the work on later ones.
   */
  rows(most?: number): Generator<Row>
}

export interface TableOptions {
  /** Of a workbook: a name, or a position from 1. */
  sheet?: string | number
  /** The dataset's own path. Other workbooks than that need not have the sheet. */
  path?: string
  /** A folder in which a large file may be kept decoded, from one pass to the next. */
  scratch?: string
  /** Only its names and first rows matter, to tell what kind of dataset it is. */
  isLook?: boolean
}

export type Spell = (value: number, column: number) => string

/** A row of a file that stores numbers as such. Turning one into text takes far longer than reading it, so that waits until it is asked for. */
export class TypedRow implements Row {
  readonly isAfterBlank = false
  readonly width: number
  private spelt: string[] | undefined

  /** `numbers` has NaN where a cell is empty or is in `texts`. */
  constructor(
    readonly line: number,
    readonly numbers: readonly number[],
    readonly texts: readonly (string | undefined)[],
    private readonly spell: Spell,
    readonly emptyAbove = 0,
  ) {
    let width = numbers.length
    while (width > 0 && Number.isNaN(numbers[width - 1]) && !texts[width - 1]) width--
    this.width = width
  }

  get cells(): string[] {
    return (this.spelt ??= Array.from({ length: this.width }, (_, column) => this.cell(column)))
  }

  cell(column: number): string {
    const number = column < this.width ? this.numbers[column] : NaN
    return Number.isNaN(number) ? (this.texts[column] ?? '') : this.spell(number, column)
  }
}

export const cellIn = (row: Row, column: number): string =>
  row instanceof TypedRow ? row.cell(column) : (row.cells.at(column) ?? '')

/** For a reader of a few columns, who need not wait for all to be spelt. */
export const cellsOf = (row: Row): Pick<string[], 'at'> =>
  row instanceof TypedRow ? { at: (column) => row.cell(column) } : row.cells

export const widthOf = (row: Row): number => (row instanceof TypedRow ? row.width : row.cells.length)

/** NaN unless the file stores the cell as a number. */
export const storedNumberIn = (row: Row, column: number): number =>
  row instanceof TypedRow && column < row.width ? row.numbers[column] : NaN
