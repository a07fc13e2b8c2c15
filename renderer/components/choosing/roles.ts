// What giving a column another role does to the settings of `data`.
import type { DataSource } from '#shared/experiment/schema'
import { valueFromText, valueToText } from '#shared/experiment/settings'
import { listSome } from '#shared/format'
import { IDLE_IN_PATH, RANGE_MARK, type RoleEntry, type RoleName } from '#shared/samples/roles'

type Changes = Partial<Pick<DataSource, 'roles' | 'label' | 'group' | 'subject' | 'ignore'>>
type Column = string | number

/** Empty unless the label has several columns. They are given by name wherever the entries name each. */
function labelColumnsOf({ label }: DataSource, entries: readonly RoleEntry[]): Column[] {
  const labels = entries.filter(({ role }) => role === 'label')
  const hasRun = labels.some(({ count }) => count !== undefined)
  if (label === undefined || (labels.length < 2 && !hasRun)) return []
  const listed = Array.isArray(label) ? label : (valueFromText('list', valueToText(label)) as Column[])
  const isEachNamed = listed.every((column) => labels.some(({ name }) => name === column))
  return hasRun || isEachNamed ? listed : labels.map(({ name }) => name)
}

/** `name` may stand for a run of columns. */
function without(columns: readonly Column[], name: string): Column[] {
  const ends = name.split(RANGE_MARK).map((end) => columns.map(String).indexOf(end))
  if (ends.includes(-1)) return [...columns]
  return columns.filter((_, place) => place < Math.min(...ends) || place > Math.max(...ends))
}

/**
 * Undefined drops a setting that said otherwise. There is one subject, and a new label replaces the old, unless that has
 * several columns: then it joins them.
 */
export function settingsForRole(
  source: DataSource,
  entries: readonly RoleEntry[],
  name: string,
  role: RoleName,
): Changes {
  const { roles = {}, label, group, ignore } = source
  const isSingle = role === 'label' || role === 'subject'
  const others = Object.entries(roles).filter(([other, own]) => other !== name && !(isSingle && own === role))
  const changes: Changes = { roles: { ...Object.fromEntries(others), [name]: role } }

  const columns = labelColumnsOf(source, entries)
  const kept = without(columns, name)
  if (columns.length > 0 && role === 'label' && !name.includes(RANGE_MARK)) {
    changes.label = [...kept, name]
    changes.roles = others.length > 0 ? Object.fromEntries(others) : undefined
  } else if (kept.length < columns.length) changes.label = kept.length > 0 ? kept : undefined
  else if (role === 'label' || String(label) === name) changes.label = undefined

  if (role === 'subject' || String(group) === name) changes.group = undefined
  if (role === 'subject') changes.subject = undefined
  if (ignore?.includes(name)) changes.ignore = ignore.filter((column) => column !== name)
  return changes
}

/** The reason names a setting wherever the user has asked for it. */
const isLeftOutUnasked = ({ role, why }: RoleEntry): boolean =>
  role === 'ignored' && why !== IDLE_IN_PATH && !/\bdata\.\w/.test(why)

/** Undefined unless the reader, by its own judgement, keeps something from the model. */
export function describeLeftOut(entries: readonly RoleEntry[]): string | undefined {
  const names = entries.filter(isLeftOutUnasked).map(({ name }) => name)
  return names.length > 0 ? `Left out: ${listSome(names)}` : undefined
}
