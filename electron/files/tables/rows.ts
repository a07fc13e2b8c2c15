// What a table gives, whatever kind of file it is in.
export interface Row {
  line: number
  cells: string[]
  /** The empty rows between this one and the one before, or the top of a file without a title, where blank lines are no rows. */
  emptyAbove: number
  /** The line above has nothing at all, not even separators. */
  isAfterBlank: boolean
}

export interface Table {
  separator: string
  /** Lines above the table that were passed over as a title. */
  titleLines: number[]
  /** Without empty rows and empty cells at a row's end. Starts afresh at each call. */
  rows(): Generator<Row>
}
