// The columns whose names or first rows suggest that they are no measurements.
import { GROUP_NAME, patternOf, simplify } from '../formats/tables/header'
import { isUnit } from '../recordings/units'
import type { Table } from './columns'
import { changesIn, comesInRuns, countsUp, startsAsNumbering } from './evidence'
import { labelEvidenceOf, repeatsTarget } from './label-evidence'
import type { Roles } from './roles'
import { encode, glanceAt, type Surveyed } from './survey'
import { isAmbiguous, meaningOf, type Meaning } from './words'

export interface Suspect extends ReturnType<typeof glanceAt> {
  column: number
  meaning: Meaning | undefined
  /** The columns that are numbered like it, itself included. */
  family: number[]
  /** Its name leaves no doubt, whatever its values. */
  isSure: boolean
}

/** More columns than this with one name and a number are the points of a signal. */
const LONGEST_FEATURE_FAMILY = 16
const MOST_SUSPECTS = 1000
const MOST_LABEL_VALUES = 64
/** A channel that changes at fewer of its points than this moves in steps. */
export const STEPWISE_SHARE = 0.1

const isStepwise = (values: Surveyed): boolean => changesIn(values) <= STEPWISE_SHARE * values.codes.length

/** A name counts only where the values could be what it says: `run` may be a speed, and `age` a feature. */
export function fitsItsName({ column, meaning, isSure, isText, isWhole, ...values }: Suspect, table: Table): boolean {
  const { rowIs } = table
  if (isSure) return true
  if (meaning === 'key') return rowIs === 'sample' && isWhole
  if (rowIs === 'sample' && !isText && isAmbiguous(table.header?.[column] ?? '')) {
    return startsAsNumbering(values) || comesInRuns(values, undefined)
  }
  if (meaning === 'fact') return rowIs === 'point' && isStepwise(values)
  if (meaning === 'outcome') return isText || (isWhole && values.distinct <= MOST_LABEL_VALUES)
  if (meaning === 'trigger') return rowIs === 'point' || isText || (isWhole && values.distinct <= MOST_LABEL_VALUES)
  if (meaning === 'unit') return isText && table.head.some((cells) => isUnit(cells.at(column) ?? ''))
  if (meaning === 'time' || meaning === 'id') return true
  return meaning !== undefined && (isText || isWhole || values.distinct <= values.codes.length / 2)
}

function looksOdd(suspect: Suspect, { rowIs }: Table): boolean {
  if (suspect.isText || rowIs === 'file' || countsUp(suspect)) return true
  if (rowIs === 'point') return changesIn(suspect) <= suspect.codes.length / 3
  return suspect.isWhole || suspect.distinct <= 0.6 * suspect.codes.length
}

/** The open columns whose first rows leave a doubt. Most tables have none but those that are named for what they are. */
export function suspectsIn(roles: Roles, table: Table): Suspect[] {
  const families = new Map<string, number[]>()
  for (const column of roles.named.rest()) {
    const pattern = patternOf(roles.nameOf(column))
    if (!families.get(pattern)?.push(column)) families.set(pattern, [column])
  }
  // In a table of features age is one of them, but it is no point of a series.
  const hasSeries = [...families.values()].some(({ length }) => length > LONGEST_FEATURE_FAMILY)
  const cellsOf = (column: number): string[] => table.head.map((cells) => cells.at(column) ?? '')
  const label = labelEvidenceOf(table.rowIs === 'sample' ? roles.labels().map((column) => encode(cellsOf(column))) : [])
  function look(column: number, family: number[]): Suspect {
    const name = roles.header?.[column] ?? ''
    const meaning = family.length > 2 ? undefined : meaningOf(name)
    const isSure = GROUP_NAME.test(simplify(name)) || (meaning === 'fact' && hasSeries)
    return { ...glanceAt(cellsOf(column)), column, family, meaning, isSure }
  }
  const suspects = [...families.values()].flatMap((family) => {
    if (family.length <= LONGEST_FEATURE_FAMILY) return family.map((column) => look(column, family))
    // Something else may stand at either end of a signal, as in a table without a header.
    const middle = look(family[family.length >> 1], family)
    const ends = [...family.slice(0, 4), ...family.slice(-4)].map((column) => look(column, family))
    const mayMarkNames = middle.distinct <= 2 && family.length <= MOST_SUSPECTS && Boolean(label?.memberships.size)
    const isOdd = ({ isWhole, isText }: Suspect): boolean => (isWhole || isText) && !middle.isWhole && !middle.isText
    const looked = mayMarkNames ? family.map((column) => look(column, family)) : ends
    return looked.filter((suspect) => isOdd(suspect) || repeatsTarget(suspect, label))
  })
  return suspects
    .filter((suspect) => fitsItsName(suspect, table) || looksOdd(suspect, table) || repeatsTarget(suspect, label))
    .sort((a, b) => a.column - b.column)
    .slice(0, MOST_SUSPECTS)
}
