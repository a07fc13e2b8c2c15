// Headers of several rows, which become one.
import { filledIn, isNumber } from './bounds'
import { spellAsExcel, type SheetRow, type Value } from './cells'

/** pandas's header may be this far down, under a title. */
const SEARCHED_ROWS = 20

const textOf = (value: Value): string => (typeof value === 'number' ? spellAsExcel(value, 0) : String(value ?? ''))

const isUnique = (values: readonly Value[]): boolean => new Set(values).size === values.length

/** Under "x" and "y", each over its own t0, t1 …, the names are x_t0 and y_t0. */
export function joinedHeader(upper: SheetRow, lower: SheetRow, columns: readonly number[]): Value[] | undefined {
  const own = filledIn(lower, columns)
  if (isUnique(own) || upper.line !== lower.line - 1 || filledIn(upper, columns).length < 2) return undefined
  const joined = [...lower.values]
  let group: Value
  for (const column of columns) {
    group = upper.values[column] ?? group
    const name = lower.values[column]
    const isShared = own.indexOf(name) !== own.lastIndexOf(name)
    joined[column] =
      isShared && group !== undefined ? `${textOf(group)}_${textOf(name)}` : (name ?? upper.values[column])
  }
  return isUnique(filledIn({ ...lower, values: joined }, columns)) ? joined : undefined
}

const columnsOf = ({ values }: SheetRow): number[] =>
  values.flatMap((value, column) => (value === undefined ? [] : column))

/**
 * Under two rows of names, pandas gives the names of its index a row of their own. The three become one, in the place
 * of the last. Undefined if the sheet's first rows have no such header.
 */
export function withPandasHeader(rows: readonly SheetRow[]): SheetRow[] | undefined {
  for (let place = 2; place < Math.min(rows.length, SEARCHED_ROWS); place++) {
    const [upper, lower, index] = rows.slice(place - 2, place + 1)
    const last = columnsOf(index).at(-1)
    if (last === undefined || index.line !== lower.line + 1 || index.values.some(isNumber)) continue
    // Above the last of the index's names may stand the names of the two levels.
    if ([upper, lower].some((row) => columnsOf(row)[0] < last)) continue
    const columns = columnsOf(lower).filter((column) => column > last)
    const joined = joinedHeader(upper, lower, columns)
    if (!joined) continue
    const values = joined.map((name, column) => (column > last ? name : index.values[column]))
    for (const column of columnsOf(index)) values[column] = index.values[column]
    return rows.toSpliced(place - 2, 3, { ...index, values })
  }
  return undefined
}
