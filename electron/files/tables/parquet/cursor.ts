// Takes the values of one column row by row, across its pages.
import { Flaw } from './flaw'
import type { Page } from './pages'
import type { Leaf } from './schema'

/** What one row has in a column of lists. */
export interface List {
  numbers: number[]
  texts: (string | undefined)[]
  /** The lengths of the lists inside it, if it has such. */
  lengths: number[]
}

export class Cursor {
  private page: Page = { numbers: new Float64Array() }
  private at = 0

  constructor(
    private readonly pages: Iterator<Page>,
    private readonly leaf: Leaf,
  ) {}

  /** Puts the next value of a flat column into a row. */
  takeValue(numbers: number[], texts: (string | undefined)[], column: number): void {
    if (this.at === this.page.numbers.length) this.needMore()
    const { page } = this
    if (page.texts) texts[column] = page.texts[this.at]
    numbers[column] = page.numbers[this.at++]
  }

  /** A null list is empty, and a null item is NaN. Stops with one item too many. */
  takeList(most: number): List {
    const { listLevels } = this.leaf
    const innermost = listLevels[listLevels.length - 1]
    const list: List = { numbers: [], texts: [], lengths: [] }
    const { numbers: items, lengths } = list
    this.needMore()
    let entries = 0
    do {
      const { numbers, texts, repetitions = [], definitions = [] } = this.page
      for (; this.at < numbers.length; this.at++) {
        const { at } = this
        if ((entries > 0 && repetitions[at] === 0) || entries++ > most) return list
        if (listLevels.length > 1 && repetitions[at] <= 1) lengths.push(0)
        if (definitions[at] < innermost) continue
        if (texts) list.texts[items.length] = texts[at]
        items.push(numbers[at])
        if (lengths.length > 0) lengths[lengths.length - 1]++
      }
    } while (this.hasMore())
    return list
  }

  private hasMore(): boolean {
    while (this.at === this.page.numbers.length) {
      const next = this.pages.next()
      if (next.done) return false
      this.page = next.value
      this.at = 0
    }
    return true
  }

  private needMore(): void {
    if (!this.hasMore()) throw new Flaw('it has fewer values than the file has rows')
  }
}
