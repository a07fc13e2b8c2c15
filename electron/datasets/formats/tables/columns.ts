// Works out which columns of a table with a sample in each row are the signal, and in which order.
import { InputError } from '#shared/errors'
import { listSome } from '#shared/format'
import { cellReader } from '../../attributes/columns'
import type { Table } from '../../roles/columns'
import type { Roles } from '../../roles/roles'
import { assignRoles } from '../../roles/table'
import { meaningOf } from '../../roles/words'
import { mayLackLabels, NO_LABELS_ADVICE, type Findings, type RawSample, type Source } from '../reader'
import { channelNamesOf, familiesOf } from './header'
import { labelNamesIn } from './label-columns'
import { digestOf, extraColumns, namesEachRow } from './new-table'

export interface Columns {
  roles: Roles
  values: number[]
  channels: number
  /** Of new data: those that say which sample a row is. */
  ids: number[]
  /** Where a row comes from. `nameIn` reads one of its cells as a name. */
  originOf(nameIn: (column: number) => string): Pick<RawSample, 'group' | 'id' | 'session' | 'recording' | 'cells'>
}

/** Puts the signal's columns in the order of their channels and numbers, however they stand in the file. */
function arrangeChannels(
  names: readonly string[],
  values: number[],
  { channels: asked, literal }: Source,
  findings: Findings,
): Pick<Columns, 'values' | 'channels'> {
  const families = familiesOf(names, values, asked)
  const longest = families.reduce((most, { columns }) => Math.max(most, columns.length), 0)
  const areChannels = families.length > 1 && longest > 1 && families.every(({ columns }) => columns.length === longest)
  const shape = `${families.length} channels of ${longest} points`
  if (asked !== undefined && asked !== families.length) {
    const message = `The column names suggest ${shape}, but data.channels is ${asked}, so they are read in the file's order.`
    if (areChannels) findings.warnings.push({ code: 'channels-differ', message })
    return { values, channels: asked }
  }
  // Among other names, F7 and F3 are electrodes and no points in time.
  const series = literal ? [] : families.filter(({ columns }) => areChannels || columns.length > values.length / 2)
  const moved = new Map(
    series.flatMap(({ columns, ordered }) => columns.map((column, place) => [column, ordered[place]])),
  )
  const inOrder = (columns: readonly number[]): number[] => columns.map((column) => moved.get(column) ?? column)
  if ([...moved].some(([from, to]) => from !== to)) {
    findings.notes.push('The columns are read in the order of their numbers.')
  }
  if (!areChannels) return { values: inOrder(values), channels: asked ?? 1 }
  findings.notes.push(`The column names give ${shape}.`)
  findings.channelNames = channelNamesOf(families)
  return { values: families.flatMap(({ columns }) => inOrder(columns)), channels: families.length }
}

export function originReader(roles: Roles): Columns['originOf'] {
  const group = roles.first('subject')
  const id = roles.first('id')
  const sessions = roles.all('session')
  const recordings = roles.all('session', 'recording')
  const cellsOf = cellReader(roles)
  return (nameIn) => ({
    group: group === undefined ? null : nameIn(group),
    id: id === undefined ? undefined : nameIn(id),
    session: sessions.map(nameIn).join('/') || undefined,
    recording: recordings.map(nameIn).join('/') || undefined,
    cells: cellsOf(nameIn),
  })
}

/** Takes out the columns that the model has no place for, and returns those that are carried into the predictions. */
function idsOfNewData(roles: Roles, { header, head }: Table, { forModel, ignore = [] }: Source): number[] {
  if (!forModel) return []
  const leftOut = new Set([roles.first('subject'), ...ignore.flatMap((column) => roles.find(String(column)))])
  const signal = roles.signal()
  const extra = new Set(extraColumns(signal, header, head, forModel))
  for (const column of extra) roles.overrule(column, { role: 'ignored', why: "It is not part of the model's signal." })
  return roles
    .all('subject', 'session', 'recording', 'time', 'id', 'ignored')
    .filter((column) => !leftOut.has(column) || namesEachRow(head, column, header?.[column]))
}

/** The user may leave it out, or group by something that cuts across it, but the run is then marked. */
function checkIgnoredSubject(roles: Roles, { head }: Table, { warnings }: Findings): void {
  const chosen = roles.first('subject')
  const isChosenByUser = chosen !== undefined && roles.isSet(chosen) && meaningOf(roles.nameOf(chosen)) !== 'subject'
  const isSplit = (column: number): boolean => {
    const persons = new Set(head.map((cells) => cells[column])).size
    const parts = new Set(
      head.map((cells, row) => JSON.stringify([cells[column], chosen === undefined ? row : cells[chosen]])),
    )
    return parts.size > persons && (chosen === undefined || (isChosenByUser && persons > 1))
  }
  const ignored = roles
    .all('ignored')
    .find((column) => meaningOf(roles.nameOf(column)) === 'subject' && isSplit(column))
  if (ignored === undefined) return
  const cause = chosen === undefined ? 'is set to be ignored' : `folds go by ${roles.named.title(chosen)}`
  const message = `Column ${roles.named.title(ignored)} names the subject and ${cause}, so subjects are both trained on and scored.`
  warnings.push({ code: 'subject-ignored', message })
}

export function chooseColumns(source: Source, table: Table, findings: Findings): Columns {
  const { header, width, place } = table
  const roles = assignRoles(table, source)
  const { names, title } = roles.named
  const labels = roles.labels()
  const group = roles.first('subject')
  if (labels.length === 0 && !mayLackLabels(source)) {
    const cause = header
      ? 'no column is named label, class, target or y'
      : 'there is no header that names the label column'
    throw new InputError(
      `${place}: ${cause}. Set data.label to the column's name, or its position from 1 to ${width}. ${NO_LABELS_ADVICE}`,
    )
  }
  const ids = idsOfNewData(roles, table, source)
  const signal = roles.signal()
  if (signal.length === 0) {
    throw new InputError(`${place}: no column is left for the signal. Choose some with data.roles.`)
  }
  if (!source.forModel) checkIgnoredSubject(roles, table, findings)

  findings.roles = roles.entries()
  findings.labelNames = labelNamesIn(roles)
  findings.notes.push(
    `${labels.length === 0 ? 'There are no labels' : `Labels are in column ${listSome(labels.map(title))}`}${group === undefined ? '' : `, groups in column ${title(group)}`}.`,
  )
  const others = roles.all('session', 'recording', 'time', 'id', 'ignored')
  if (others.length > 0) findings.notes.push(`Not part of the signal: column ${listSome(others.map(title))}.`)

  const { values, channels } = header
    ? arrangeChannels(names, signal, source, findings)
    : { values: signal, channels: source.channels ?? 1 }
  const ordered = header && values.map((column) => names[column].toLowerCase())
  findings.columns = ordered && { set: digestOf(ordered.toSorted()), order: digestOf(ordered) }
  if (values.length % channels !== 0) {
    throw new InputError(
      `${place}: ${values.length} signal columns cannot be shared among ${channels} channels (data.channels).`,
    )
  }
  return { roles, values, channels, ids, originOf: originReader(roles) }
}
