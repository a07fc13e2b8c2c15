// Labels and groups are names: any text, with all spellings of one number counting as one.
import { isDecimal } from '#shared/csv'
import type { Tally } from '#shared/samples/dataset'

const collator = new Intl.Collator('en', { numeric: true })

export function canonicalName(raw: string): string {
  const text = raw.trim().normalize('NFC')
  if (!isDecimal(text)) return text
  if (/^[-+]?\d{1,400}$/.test(text)) return BigInt(text).toString()
  // An id such as 12e345 only looks like a number.
  return Math.abs(Number(text)) < 1e21 ? String(Number(text)) : text
}

/** An id is text, in which 1.1 is not 1.10. Only a whole number may have been saved as 7.0. */
export const idName = (raw: string): string =>
  raw
    .trim()
    .normalize('NFC')
    .replace(/^(\d+)\.0$/, '$1')

/** Names that differ only in letter case, doubled spaces or a last full stop are one. */
export const foldedName = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<= ) +|(?<=\p{L})\.$/gu, '')

export const isMissingName = (name: string): boolean => /^(|\?|nan|#n\/a)$/i.test(name)

/** Numbers by value, then text in natural order (S2 before S10). */
export function compareNames(a: string, b: string): number {
  const byKind = Number(isDecimal(b)) - Number(isDecimal(a))
  const byValue = isDecimal(a) && isDecimal(b) ? Number(a) - Number(b) : 0
  return byKind || byValue || collator.compare(a, b) || (a < b ? -1 : Number(a > b))
}

/** The different names in sorted order, and each sample's place among them. */
export interface Named {
  tallies: Tally[]
  codes: Int32Array
}

export const nameAt = ({ tallies, codes }: Named, sample: number): string => tallies[codes[sample]].name

/** Collects one name for each sample, and at the end numbers them in sorted order. */
export class NameColumn {
  /** Names that came in more than one spelling, with two of them. */
  readonly merged = new Map<string, [string, string]>()
  private readonly spellings: string[] = []
  private readonly firstSeen = new Map<string, number>()
  private readonly column: number[] = []

  get distinct(): number {
    return this.firstSeen.size
  }

  push(name: string, raw: string): void {
    const code = this.firstSeen.get(name) ?? this.firstSeen.size
    this.firstSeen.set(name, code)
    this.column.push(code)
    const spelling = raw.trim()
    if (isDecimal(name) && (this.spellings[code] ??= spelling) !== spelling) {
      this.merged.set(name, [this.spellings[code], spelling])
    }
  }

  finish(): Named {
    return this.numbered([...this.firstSeen].sort(([a], [b]) => compareNames(a, b)))
  }

  /** For names too many to be worth sorting. */
  inOrderSeen(): Named {
    return this.numbered([...this.firstSeen])
  }

  private numbered(sorted: readonly [name: string, code: number][]): Named {
    const rank = new Int32Array(sorted.length)
    sorted.forEach(([, code], position) => (rank[code] = position))
    const codes = Int32Array.from(this.column, (code) => rank[code])
    const tallies = sorted.map(([name]) => ({ name, count: 0 }))
    for (const code of codes) tallies[code].count++
    return { tallies, codes }
  }
}
