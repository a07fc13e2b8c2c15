// The attributes in a table of points, which may change from one row to the next.
import type { Roles } from '../roles/roles'
import { attributeColumnsOf, cellReader, type CellReader } from './columns'
import type { Cell } from './cell'

/** A column that changes more often than this is a measurement. */
const MOST_CHANGES = 100_000

interface Changes {
  /** The rows from which each text holds. */
  rows: number[]
  texts: string[]
}

export class ChangingCells {
  private readonly changes: Map<number, Changes>
  private readonly cellsOf: CellReader
  private count = 0

  constructor(roles: Roles) {
    const columns = attributeColumnsOf(roles)
    this.changes = new Map(columns.map((column) => [column, { rows: [], texts: [] }]))
    this.cellsOf = cellReader(roles, columns)
  }

  /** Call once for each row. */
  push(textIn: (column: number) => string): void {
    for (const [column, { rows, texts }] of this.changes) {
      const text = textIn(column)
      if (text === texts.at(-1)) continue
      rows.push(this.count)
      if (texts.push(text) > MOST_CHANGES) this.changes.delete(column)
    }
    this.count++
  }

  /** What holds from `start` to `end`, on a clock that gives each row its time. A column that changes meanwhile has no value. */
  between(start: number, end: number, timeOf: (row: number) => number): Cell[] {
    return this.cellsOf((column) => {
      const { rows = [], texts = [] } = this.changes.get(column) ?? {}
      let low = 0
      let high = rows.length
      while (low < high) {
        const middle = (low + high) >> 1
        if (timeOf(rows[middle]) <= start) low = middle + 1
        else high = middle
      }
      const lasts = low === rows.length || timeOf(rows[low]) >= end
      return low > 0 && lasts ? texts[low - 1] : ''
    })
  }
}
