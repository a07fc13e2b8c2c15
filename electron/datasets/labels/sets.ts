// Labels that are sets of names, as in `AF;LBBB`.
import { canonicalName, compareNames, foldedName } from '../names'
import { numberIn } from './cells'

/** The class of samples whose set is empty. */
export const EMPTY_SET = 'none'

/** A comma only separates where the others do not, since a name may well have one. */
const SEPARATORS = [';|', ',']

/** The names in a cell. Python's `['AF', 'LBBB']` has two as well. */
export function namesInSet(cell: string, separators: string): string[] {
  const isList = /^\[.*\]$/.test(cell)
  const parts = (isList ? cell.slice(1, -1) : cell).split(new RegExp(`[${separators}]`))
  const names = parts.map((part) => canonicalName(isList ? part.replace(/^\s*['"]|['"]\s*$/g, '') : part))
  return names.filter((name) => name !== '' && name !== '-' && foldedName(name) !== EMPTY_SET)
}

function combinationsIn(cells: readonly string[], separators: string): string[][] {
  const sets = cells.map((cell) => [...new Set(namesInSet(cell, separators).map(foldedName))])
  return [...new Map(sets.map((names) => [JSON.stringify(names.toSorted()), names])).values()]
}

/** Most labels of several parts must share a part with another label. Otherwise the sign is part of their names. */
function areSets(combinations: readonly string[][]): boolean {
  const uses = new Map<string, number>()
  for (const name of combinations.flat()) uses.set(name, (uses.get(name) ?? 0) + 1)
  const several = combinations.filter(({ length }) => length > 1)
  const sharing = several.filter((names) => names.some((name) => (uses.get(name) ?? 0) > 1))
  return several.length > 0 && sharing.length >= several.length / 2
}

/** What separates the names in these different cells, or undefined if they are no sets. */
export function separatorsOf(cells: readonly string[]): string | undefined {
  // Among numbers, a comma is a decimal mark.
  const numbers = cells.filter((cell) => /[.,]/.test(cell) && Number.isFinite(numberIn(cell)))
  const hasFractions = numbers.some((cell) => cell.includes('.') || /,0\d/.test(cell))
  return SEPARATORS.find((separators) => {
    const sign = new RegExp(`[${separators}]`)
    if (!cells.some((cell) => sign.test(cell)) || (separators === ',' && hasFractions)) return false
    return areSets(combinationsIn(cells, separators))
  })
}

/** As in `walk, fast` and `run, slow`: every label has one name from each of some lists, so it is a class. */
export function isFactorial(cells: readonly string[], separators: string): boolean {
  const sets = cells.map((cell) => namesInSet(cell, separators).map(foldedName))
  const places = new Map(sets.flatMap((names) => names.map((name, place) => [name, place] as const)))
  return sets.every(
    (names) =>
      names.length > 1 && names.length === sets[0].length && names.every((name, place) => places.get(name) === place),
  )
}

/** Every name in sorted order, each in the spelling that most samples have. */
export function vocabularyOf(
  cells: readonly { name: string; count: number }[],
  separators: string,
  keepsCase: boolean,
): string[] {
  const counts = new Map<string, number>()
  for (const { name: cell, count } of cells) {
    for (const name of namesInSet(cell, separators)) counts.set(name, (counts.get(name) ?? 0) + count)
  }
  const commonestLast = [...counts].sort((a, b) => a[1] - b[1] || compareNames(b[0], a[0]))
  const spellings = new Map(commonestLast.map(([name]) => [keepsCase ? name : foldedName(name), name]))
  return [...spellings.values()].sort(compareNames)
}

/** Finds a name among these, in any letter case; or gives −1. */
export function finderAmong(names: readonly string[]): (name: string) => number {
  const exact = new Map(names.map((name, place) => [name, place]))
  const folded = new Map(names.map((name, place) => [foldedName(name), place]))
  return (name) => exact.get(name) ?? folded.get(foldedName(name)) ?? -1
}
