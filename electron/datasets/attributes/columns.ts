// The cells of a table's row, and the parts of a file's path, that may become attributes of its samples.
import { ATTRIBUTE_LIMITS } from '#shared/samples/attributes'
import type { RoleName } from '#shared/samples/roles'
import { patternOf } from '../formats/tables/header'
import { NOT_PICKED, type Roles } from '../roles/roles'
import { meaningOf, type Meaning } from '../roles/words'
import type { Cell } from './cell'
import { isPersonal } from './privacy'

/** A second label or a trigger would predict the label by definition, and a second name of the subject is the subject. */
const NO_ATTRIBUTES: (Meaning | undefined)[] = ['outcome', 'trigger', 'subject', 'id']

/** More columns than this with one name and a number are the points of a signal. */
const LONGEST_FAMILY = 4

/** Those that are known to describe subjects or occasions come first, in case there are too many. */
export function attributeColumnsOf(roles: Roles, ...others: RoleName[]): number[] {
  const meaningAt = (column: number): Meaning | undefined => meaningOf(roles.nameOf(column))
  const ids = roles.all('id').filter((column) => meaningAt(column) === 'key')
  const left = [...roles.all('ignored', 'session', 'recording', ...others), ...ids]
  const sizes = new Map<string, number>()
  const patternAt = (column: number): string => (roles.header ? patternOf(roles.nameOf(column)) : String(column))
  for (const column of left) sizes.set(patternAt(column), (sizes.get(patternAt(column)) ?? 0) + 1)
  return left
    .filter(
      (column) =>
        (sizes.get(patternAt(column)) ?? 0) <= LONGEST_FAMILY && roles.verdictOn(column).why !== NOT_PICKED.why,
    )
    .filter((column) => !NO_ATTRIBUTES.includes(meaningAt(column)) && !isPersonal(roles.nameOf(column)))
    .sort((a, b) => Number(meaningAt(a) === undefined) - Number(meaningAt(b) === undefined) || a - b)
    .slice(0, ATTRIBUTE_LIMITS.columns)
}

export type CellReader = (textIn: (column: number) => string) => Cell[]

export function cellReader(roles: Roles, columns = attributeColumnsOf(roles, 'time')): CellReader {
  const named = columns.map((column) => ({
    column,
    name: roles.nameOf(column),
    isTime: roles.verdictOn(column).role === 'time' || meaningOf(roles.nameOf(column)) === 'time',
  }))
  return (textIn) => named.map(({ column, name, isTime }) => ({ name, text: textIn(column), isTime }))
}

/** BIDS's entities, and a run as other names give it. */
const IN_NAMES = /(?<![\p{L}\d])(?:(task|acq|rec|run|site)-([\p{L}\d]+)|(run|site)[_ ]?(\d+))/giu

export const cellsInName = (stem: string): Cell[] =>
  Array.from(stem.matchAll(IN_NAMES), ([, entity, value, word, number]: (string | undefined)[]) => ({
    name: (entity ?? word ?? '').toLowerCase(),
    text: value ?? number ?? '',
  }))
