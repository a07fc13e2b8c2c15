// The roles that a table's columns have been given so far. Those without one are signal.
import { range } from '#shared/arrays'
import { RANGE_MARK, type RoleEntry, type RoleName } from '#shared/samples/roles'
import { patternOf } from '../formats/tables/header'
import { NamedColumns } from '../formats/tables/named-columns'

export type Verdict = Pick<RoleEntry, 'role' | 'why'>

export const MEASURED: Verdict = { role: 'signal', why: 'Nothing says otherwise.' }
export const NOT_PICKED: Verdict = { role: 'ignored', why: 'It is not in data.pick.' }

/** This many like columns, or more, are listed as one. */
const SHORTEST_RUN = 5
/** A table whose columns are named without a pattern may have millions. */
const MOST_KINDS = 500

export class Roles {
  /** Has the columns that have no role yet. */
  readonly named: NamedColumns
  private readonly given = new Map<number, Verdict>()

  constructor(
    readonly header: readonly string[] | null,
    readonly width: number,
    readonly place: string,
  ) {
    this.named = new NamedColumns(header, width, place)
  }

  /** The first that is given stands. */
  give(column: number | undefined, verdict: Verdict): void {
    if (column === undefined || this.given.has(column)) return
    this.given.set(column, verdict)
    this.named.mark(column)
  }

  overrule(column: number, verdict: Verdict): void {
    this.given.delete(column)
    this.give(column, verdict)
  }

  all(...roles: RoleName[]): number[] {
    return [...this.given].flatMap(([column, { role }]) => (roles.includes(role) ? column : [])).sort((a, b) => a - b)
  }

  /** In the order that they were given, which is that of the targets. */
  labels(): number[] {
    return [...this.given].flatMap(([column, { role }]) => (role === 'label' ? column : []))
  }

  first(role: RoleName): number | undefined {
    return this.all(role).at(0)
  }

  verdictOn(column: number): Verdict {
    return this.given.get(column) ?? MEASURED
  }

  /** By a setting. */
  isSet(column: number): boolean {
    return this.verdictOn(column).why.startsWith('Set in ')
  }

  signal(): number[] {
    return range(this.width).filter((column) => this.verdictOn(column).role === 'signal')
  }

  /** A column without a name goes by its position. */
  nameOf(column: number): string {
    return this.header?.[column] || `column ${column + 1}`
  }

  /** The columns that the name of an entry stands for. */
  find(name: string): number[] {
    const ends = name.split(/\s*…\s*|\s*\.{2,3}\s*/)
    const own = this.position(name)
    if (own >= 0 || ends.length !== 2) return own < 0 ? [] : [own]
    const [first, last] = ends.map((end) => this.position(end))
    return first < 0 || last < 0 ? [] : range(Math.abs(last - first) + 1).map((step) => Math.min(first, last) + step)
  }

  entries(): RoleEntry[] {
    const verdicts = range(this.width).map((column) => this.verdictOn(column))
    const kinds = range(this.width).map((column) => patternOf(this.nameOf(column)))
    // Channels that take turns, as in t0_x, t0_y, t1_x, are one run.
    const sizes = new Map<string, number>()
    for (const kind of kinds) sizes.set(kind, (sizes.get(kind) ?? 0) + 1)
    const kindOf = (column: number): string =>
      sizes.size > MOST_KINDS || (sizes.get(kinds[column]) ?? 0) >= SHORTEST_RUN ? '' : kinds[column]
    const entries: RoleEntry[] = []
    for (let first = 0, end = 1; first < this.width; first = end++) {
      const { role, why } = verdicts[first]
      const isAlike = (column: number): boolean =>
        verdicts[column].role === role && verdicts[column].why === why && kindOf(column) === kindOf(first)
      while (end < this.width && isAlike(end)) end++
      const count = end - first
      if (count < SHORTEST_RUN) {
        entries.push(...range(count).map((step) => ({ name: this.nameOf(first + step), role, why })))
      } else entries.push({ name: this.nameOf(first) + RANGE_MARK + this.nameOf(end - 1), role, why, count })
    }
    return entries
  }

  private position(name: string): number {
    const named = this.named.positionOf(name)
    const column = Number(/^(?:column )?(\d+)$/i.exec(name)?.[1] ?? 0) - 1
    return named < 0 && column < this.width ? column : named
  }
}
