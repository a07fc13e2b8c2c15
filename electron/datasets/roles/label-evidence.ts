// The label as something to hold other columns against, whether it is a class, measurements or a set of names.
import { range, sum, tally } from '#shared/arrays'
import { numberOrFlagIn, splitCells } from '../labels/cells'
import { bandsOf, mayBeMeasured } from '../labels/measured'
import { namesInSet, separatorsOf } from '../labels/sets'
import { foldedName } from '../names'
import { determines, FEWEST_ROWS } from './evidence'
import { combined, encode, type Surveyed } from './survey'

export interface LabelEvidence {
  /** The different labels. */
  exact: Surveyed
  /** The same, or for measurements, bands of neighbouring values. */
  classes: Surveyed
  isMeasured: boolean
  /** The label's columns that are scales of numbers. */
  scales: Surveyed[]
  /** For each name of the sets, the codes of the labels that have it, with commas between. */
  memberships: Set<string>
}

const FEWEST_LEVELS = 8
/** On a coarser scale, a feature may really put every level in order. */
const FINE_LEVELS = 20
/** How seldom chance may put a column in the label's order. */
const LEAST_ODDS = 1e4

/** An array of [samples, targets] comes as one column. */
function partsOf(columns: readonly Surveyed[]): readonly Surveyed[] {
  const cells = columns[0].names.map(splitCells)
  if (columns.length > 1 || (cells.at(0)?.length ?? 0) < 2) return columns
  return cells[0].map((_, part) => encode(columns[0].codes.map((code) => cells[code].at(part) ?? '')))
}

function membershipsIn(exact: Surveyed, parts: readonly Surveyed[]): Set<string> {
  const members = new Map<string | number, number[]>()
  const add = (name: string | number, code: number): unknown =>
    members.get(name)?.push(code) ?? members.set(name, [code])
  if (parts.length > 1) {
    const rowOf = new Map(exact.codes.map((code, row) => [code, row]))
    parts.forEach(({ names, codes }, part) => {
      const flags = names.map((name) => numberOrFlagIn(name))
      if (flags.some((flag) => flag !== 0 && flag !== 1)) return
      for (const [code, row] of rowOf) if (flags[codes[row]] === 1) add(part, code)
    })
  } else {
    const separators = exact.numbers.some(Number.isNaN) ? separatorsOf(exact.names) : undefined
    for (const [code, cell] of separators ? exact.names.entries() : []) {
      for (const name of new Set(namesInSet(cell, separators ?? '').map(foldedName))) add(name, code)
    }
  }
  return new Set([...members.values()].map((codes) => codes.join()))
}

/** `columns` are the label's. Undefined if there are none. */
export function labelEvidenceOf(columns: readonly Surveyed[]): LabelEvidence | undefined {
  if (columns.length === 0) return undefined
  const exact = columns.length > 1 ? combined(columns) : columns[0]
  const parts = partsOf(columns)
  const fewest = parts.length > 1 ? 3 : FEWEST_LEVELS
  const scales = parts.filter(({ numbers }) => numbers.filter(Number.isFinite).length >= fewest)
  const measured = scales.find(({ numbers, codes, distinct }) => {
    const levels = tally(codes, distinct).map((samples, code) => ({ value: numbers[code], samples }))
    return parts.length > 1 || mayBeMeasured(levels.filter(({ value }) => Number.isFinite(value)))
  })
  const bands = measured && bandsOf(measured.numbers.map((number) => number || 0))
  return {
    exact,
    classes: measured && bands ? encode(measured.codes.map((code) => String(bands[code]))) : exact,
    isMeasured: measured !== undefined,
    scales,
    memberships: membershipsIn(exact, parts),
  }
}

const logFactorial = (count: number): number => sum(range(count).map((factor) => Math.log(factor + 1)))

/** Whether it never goes against the scale, as the same number does in any unit, rounded or cut into bands. */
function followsScale(column: Surveyed, scale: Surveyed, mayBeFiner: boolean): boolean {
  const isText = column.numbers.every(Number.isNaN)
  const isFiner = !determines(scale, column)
  // Names in any order follow a scale that has one value for each.
  if (isText ? isFiner || column.distinct > scale.distinct / 2 : isFiner && !mayBeFiner) return false
  const pairs = new Map<number, [level: number, code: number]>()
  column.codes.forEach((code, row) => {
    const level = scale.numbers[scale.codes[row]]
    const isGiven = !Number.isNaN(level) && (isText || !Number.isNaN(column.numbers[code]))
    if (isGiven) pairs.set(scale.codes[row] * column.distinct + code, [level, code])
  })
  const rising = [...pairs.values()].sort((a, b) => a[0] - b[0])
  function isInOrder(sign: number): boolean {
    const valueOf = (code: number): number => sign * column.numbers[code]
    const ordered = rising.toSorted((a, b) => a[0] - b[0] || valueOf(a[1]) - valueOf(b[1]))
    return ordered.every(([, code], place) => place === 0 || valueOf(code) >= valueOf(ordered[place - 1][1]))
  }
  const stretches = rising.filter(([, code], place) => place === 0 || code !== rising[place - 1][1]).length
  const follows = isText ? stretches === column.distinct : isInOrder(1) || isInOrder(-1)
  if (!follows) return false
  const counts = tally(
    rising.map(([, code]) => code),
    column.distinct,
  )
  const logOrders = logFactorial(rising.length) - sum(counts.map(logFactorial))
  return logOrders >= Math.log(Math.max(LEAST_ODDS, rising.length ** 2))
}

/** Whether it says, in any two words, which labels have one of the names. */
function marksOneName(column: Surveyed, { exact, memberships }: LabelEvidence): boolean {
  if (column.distinct !== 2 || memberships.size === 0 || !determines(exact, column)) return false
  const sideOf = new Map(exact.codes.map((code, row) => [code, column.codes[row]]))
  return [0, 1].some((side) =>
    memberships.has(
      range(exact.distinct)
        .filter((code) => sideOf.get(code) === side)
        .join(),
    ),
  )
}

/** Whether the column is a target again. Classes under other names are `recodesLabel`'s to find. */
export function repeatsTarget(column: Surveyed, label: LabelEvidence | undefined): boolean {
  if (!label || column.distinct < 2 || column.codes.length < FEWEST_ROWS) return false
  return (
    marksOneName(column, label) ||
    label.scales.some((scale) => followsScale(column, scale, label.isMeasured && scale.distinct >= FINE_LEVELS))
  )
}
