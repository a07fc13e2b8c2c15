// A row needs a page of every column at once, which in a wide table may be most of the file. These hold less.
import { closeSync, openSync, writeFileSync } from 'node:fs'
import { bytesOf, readAt, removeFile } from '../../disk'
import type { Page } from './pages'

/** Of a flat column, without the rest of their pages and the dictionary. */
export function firstValues(pages: Iterable<Page>, count: number): Iterator<Page> {
  const kept: Page[] = []
  let left = count
  for (const { numbers, texts } of pages) {
    kept.push({ numbers: numbers.slice(0, left), texts: texts?.slice(0, left) })
    left -= numbers.length
    if (left <= 0) break
  }
  return kept.values()
}

/** Of the scratch file, in bytes. */
type Span = [start: number, end: number]

/** Takes columns of numbers one after the other into a scratch file, and gives them back in short pieces. */
export class Spill {
  private readonly descriptor: number
  private size = 0

  constructor(
    private readonly file: string,
    private readonly pieceValues: number,
  ) {
    this.descriptor = openSync(file, 'w+')
  }

  add(pages: Iterable<Page>): Iterator<Page> {
    const kept: (Page | Span)[] = []
    for (const page of pages) {
      // Whole numbers that are too long for a double are text.
      if (page.texts) kept.push(page)
      else {
        writeFileSync(this.descriptor, bytesOf(page.numbers))
        kept.push([this.size, (this.size += page.numbers.byteLength)])
      }
    }
    return this.pieces(kept)
  }

  close(): void {
    closeSync(this.descriptor)
    removeFile(this.file)
  }

  private *pieces(kept: readonly (Page | Span)[]): Generator<Page> {
    const piece = new Float64Array(this.pieceValues)
    for (const one of kept) {
      if (!Array.isArray(one)) {
        yield one
        continue
      }
      const [start, end] = one
      for (let position = start; position < end; position += piece.byteLength) {
        const numbers = piece.subarray(0, (end - position) / piece.BYTES_PER_ELEMENT)
        readAt(this.descriptor, numbers, position)
        yield { numbers }
      }
    }
  }
}
