// Gives each column of a table its role. Evidence counts in this order: settings, the training data, names, values.
import { InputError } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import type { RoleEntry, RoleName } from '#shared/samples/roles'
import type { FilteredSource, Source } from '../formats/reader'
import { GROUP_NAME, LABEL_NAME, SURE_TIME_NAME, TIME_NAME } from '../formats/tables/header'
import { columnsAsked } from '../labels/cells'
import type { Table } from './columns'
import { guessByNames, guessRoles } from './guess'
import { MEASURED, NOT_PICKED, Roles, type Verdict } from './roles'
import { LABEL_IN_ANY_LANGUAGE, meaningOf, plainName } from './words'

export type RoleSource = Pick<Source, 'label' | 'group' | 'ignore' | 'pick' | 'roles' | 'literal' | 'like'>

export const BY_NAME = 'By its name.'
export const SET_IN_ROLES = 'Set in data.roles.'

/** In a table of points, y is an axis of a sensor. */
const OTHER_LABEL_NAMES = {
  sample: /^y$/,
  point: /^(activity|stage|gesture|state|event|annotation|condition)$/,
  file: /(?!)/,
}
export const SAMPLE_NAMES = [
  /^(sample|series|sequence|case|instance|trial|segment|window|epoch|recording)(id|no|number)?$/,
  /^id$/,
]

export function giveSetRoles(roles: Roles, source: Pick<RoleSource, 'roles'>): void {
  // A single column goes before the run that it is part of.
  const asked = Object.entries(source.roles ?? {}).map(([name, role]) => ({ role, columns: roles.find(name) }))
  for (const { role, columns } of asked.sort((a, b) => a.columns.length - b.columns.length)) {
    for (const column of columns) roles.give(column, { role, why: SET_IN_ROLES })
  }
}

function bySettings(roles: Roles, { rowIs }: Table, source: RoleSource): void {
  const { named, place } = roles
  const labels = columnsAsked(source.label, named.names).flatMap((column) => named.take('label', column) ?? [])
  const group = source.group === undefined ? undefined : named.take('group', source.group)
  if (group !== undefined && labels.includes(group)) {
    throw new InputError(`${place}: data.label and data.group are the same column.`)
  }
  const twice = labels.find((column, index) => labels.indexOf(column) < index)
  if (twice !== undefined) throw new InputError(`${place}: data.label has the column ${named.title(twice)} twice.`)
  for (const label of labels) roles.give(label, { role: 'label', why: 'Set in data.label.' })
  roles.give(group, { role: 'subject', why: 'Set in data.group.' })
  giveSetRoles(roles, source)
  for (const column of source.ignore ?? []) {
    if (typeof column === 'string' && named.positionOf(column) >= 0) roles.give(named.positionOf(column), IGNORED)
    else roles.give(named.take('ignore', column), IGNORED)
  }
  for (const name of rowIs === 'point' ? (source.pick ?? []) : []) {
    const column = typeof name === 'string' ? named.positionOf(name) : -1
    if (column >= 0) roles.give(column, { role: 'signal', why: 'Set in data.pick.' })
  }
  for (const role of ['label', 'subject'] as const) {
    const all = roles.all(role)
    if (all.length > Math.max(1, role === 'label' ? labels.length : 0)) {
      throw new InputError(
        `${place}: the settings make each of the columns ${listSome(all.map(named.title))} the ${role}. Choose one.`,
      )
    }
  }
}

const IGNORED: Verdict = { role: 'ignored', why: 'Set in data.ignore.' }

/** Columns without names are only matched in a table that is as wide. */
export function giveKnownRoles(roles: Roles, known: readonly RoleEntry[]): void {
  const width = known.reduce((total, { count = 1 }) => total + count, 0)
  if (!roles.header && width !== roles.width) return
  const taken: RoleName[] = (['label', 'subject'] as const).filter((role) => roles.first(role) !== undefined)
  for (const { name, role, why, count = 1 } of known.filter((entry) => entry.why !== NOT_PICKED.why)) {
    const columns = roles.find(name)
    if (columns.length === count && !taken.includes(role)) {
      for (const column of columns) roles.give(column, { role, why })
    }
  }
}

function findLabel(roles: Roles, { rowIs }: Table, isLiteral = false): void {
  if (roles.first('label') !== undefined) return
  const { named, place } = roles
  const translated = isLiteral
    ? []
    : named.rest().filter((column) => LABEL_IN_ANY_LANGUAGE.test(plainName(named.names[column] ?? '')))
  const found =
    [named.matching(LABEL_NAME), translated, named.matching(OTHER_LABEL_NAMES[rowIs])].find(
      ({ length }) => length > 0,
    ) ?? []
  if (found.length > 1) {
    throw new InputError(
      `${place}: columns ${listSome(found.map(named.title))} could each be the label. Choose with data.label.`,
    )
  }
  roles.give(found.at(0), { role: 'label', why: BY_NAME })
}

/** For the columns that the file itself shows to be no signal, and that have no role yet. */
function keepFromSignal(roles: Roles, { noSignals, rowIs }: Table, hasGuessed: boolean): void {
  for (const [column, { why, mayHaveRole, isRefused }] of noSignals ?? []) {
    if (roles.verdictOn(column) !== MEASURED || (mayHaveRole && !hasGuessed)) continue
    if (isRefused && rowIs !== 'file') {
      throw new InputError(
        `${roles.place}: column ${roles.named.title(column)} cannot be a signal. ${why} Fill them to one length, or list the column in data.ignore.`,
      )
    }
    roles.overrule(column, { role: 'ignored', why })
  }
}

/** pandas gives its index no name, even if that is the clock. */
const hasIndexOfTimes = ({ header, head }: Table): boolean =>
  header?.[0] === '' &&
  head.length > 0 &&
  head.every((cells) => /^\d{4}-\d\d-\d\d([T ]\d\d:|$)/.test(cells.at(0) ?? ''))

export function assignRoles(table: Table, source: RoleSource): Roles {
  const roles = new Roles(table.header, table.width, table.place)
  const { named } = roles
  bySettings(roles, table, source)
  if (source.like) giveKnownRoles(roles, source.like.roles)
  table.byFormat?.(roles)
  findLabel(roles, table, source.literal)
  for (const column of table.signals ?? []) roles.give(column, { role: 'signal', why: 'It is stored as a series.' })
  keepFromSignal(roles, table, false)
  if (table.rowIs === 'point' && roles.first('time') === undefined) {
    roles.give(named.takeFirst(SURE_TIME_NAME, TIME_NAME), { role: 'time', why: BY_NAME })
    if (roles.first('time') === undefined && hasIndexOfTimes(table)) {
      roles.give(0, { role: 'time', why: 'It holds times.' })
    }
  }
  if (source.literal) {
    if (roles.first('subject') === undefined) {
      roles.give(named.take('group', undefined, GROUP_NAME), { role: 'subject', why: BY_NAME })
    }
  } else {
    // Whether the others repeat has yet to be seen.
    const rowNumbers = named.rowNumbers().filter((column) => meaningOf(named.names[column]) === undefined)
    for (const column of rowNumbers) roles.give(column, { role: 'id', why: BY_NAME })
    const guess = source.like ? guessByNames : guessRoles
    guess(roles, table)
  }
  const ids = table.rowIs === 'point' ? [...SAMPLE_NAMES, SURE_TIME_NAME].flatMap((name) => named.matching(name)) : []
  for (const column of [...ids, ...named.rowNumbers()]) roles.give(column, { role: 'id', why: BY_NAME })
  keepFromSignal(roles, table, true)
  if (table.rowIs === 'file') {
    for (const column of named.rest()) roles.give(column, { role: 'ignored', why: 'Not needed.' })
  }
  return roles
}

/** Call once all of a dataset has been read. A name in data.roles that nothing has would do nothing. */
export function refuseUnusedRoles({ path, roles = {}, like }: FilteredSource, entries: readonly RoleEntry[]): void {
  const asked = Object.keys(roles)
  const used = entries.filter(({ why }) => why === SET_IN_ROLES)
  const names = new Set(used.flatMap(({ name }) => [name, ...name.split('…')].map(plainName)))
  const hasRuns = used.some(({ count }) => count !== undefined)
  const absent = asked.find(
    (name) => !names.has(plainName(name)) && !hasRuns && !(/…|\.\./.test(name) && used.length > 1),
  )
  if (absent === undefined || like) return
  throw new InputError(
    `${path}: nothing is named ${quote(absent)} (data.roles), or its role cannot be set. There are ${listSome(
      entries.map(({ name }) => quote(name)),
      12,
    )}.`,
  )
}
