// Works out which columns of a table hold the label, the group and the signal.
import { InputError } from '#shared/errors'
import { listSome } from '#shared/format'
import type { Row } from '../../files/table'
import { channelNamesOf, familiesOf, GROUP_NAME, LABEL_NAME, SURE_TIME_NAME } from './header'
import { NamedColumns } from './named-columns'
import { digestOf, extraColumns, namesEachRow } from './new-table'
import { mayLackLabels, NO_LABELS_ADVICE, type Findings, type Source } from './reader'

export interface Columns {
  label: number | undefined
  group: number | undefined
  values: number[]
  channels: number
  rowNumbers: number[]
  /** Of new data: those that say which sample a row is. */
  ids: number[]
  /** For messages. */
  title(column: number): string
}

/** Puts the signal's columns in the order of their channels, side by side or interleaved as they may be in the file. */
function arrangeChannels(
  names: readonly string[],
  values: number[],
  asked: number | undefined,
  title: Columns['title'],
  findings: Findings,
): Pick<Columns, 'values' | 'channels'> {
  const warn = (code: string, message: string): void => void findings.warnings.push({ code, message })
  const families = familiesOf(names, values, asked)
  const longest = families.reduce((most, { columns }) => Math.max(most, columns.length), 0)
  const odd = families.filter(({ columns }) => columns.length < longest / 2).flatMap(({ columns }) => columns)
  if (odd.length > 0) {
    warn(
      'odd-columns',
      `Column ${listSome(odd.map(title))} is read as part of the signal, but is not named like the rest. If it is something else, list it in data.ignore.`,
    )
  }
  const misplaced = families.find((family) => family.misplaced !== undefined)?.misplaced
  if (misplaced !== undefined && (asked ?? families.length) === families.length) {
    warn(
      'column-order',
      `Column ${title(misplaced)} is numbered out of order. The signal is read in the order of the file's columns, not of their names.`,
    )
  }
  const areChannels = families.length > 1 && longest > 1 && families.every(({ columns }) => columns.length === longest)
  if (!areChannels) return { values, channels: asked ?? 1 }
  const shape = `${families.length} channels of ${longest} points`
  if (asked !== undefined && asked !== families.length) {
    warn(
      'channels-differ',
      `The column names suggest ${shape}, but data.channels is ${asked}, so they are read in the file's order.`,
    )
    return { values, channels: asked }
  }
  findings.notes.push(`The column names give ${shape}.`)
  findings.channelNames = channelNamesOf(families)
  return { values: families.flatMap(({ columns }) => columns), channels: families.length }
}

export function chooseColumns(
  source: Source,
  place: string,
  header: readonly string[] | null,
  width: number,
  head: readonly Row[],
  findings: Findings,
): Columns {
  const named = new NamedColumns(header, width, place)
  const { names, title } = named
  const ignored = (source.ignore ?? []).map((column) => named.take('ignore', column))
  const label = named.take('label', source.label, LABEL_NAME) ?? named.take('label', undefined, /^y$/)
  if (label === undefined && !mayLackLabels(source)) {
    const cause = header
      ? 'no column is named label, class, target or y'
      : 'there is no header that names the label column'
    throw new InputError(
      `${place}: ${cause}. Set data.label to the column's name, or its position from 1 to ${width}. ${NO_LABELS_ADVICE}`,
    )
  }
  const group = named.take('group', source.group, GROUP_NAME)
  if (group !== undefined && group === label) {
    throw new InputError(`${place}: data.label and data.group are the same column.`)
  }
  const rowNumbers = named.takeRowNumbers()
  const extra = source.forModel ? extraColumns(named.rest(), header, head, source.forModel) : []
  const keys = [group, ...ignored]
    .filter((column) => column !== undefined)
    .filter((column) => namesEachRow(head, column, names[column]))
  const ids = source.forModel ? [...new Set([...rowNumbers, ...extra, ...keys])].sort((a, b) => a - b) : []
  const signal = named.rest().filter((column) => !extra.includes(column))
  if (signal.length === 0) throw new InputError(`${place}: no column is left for the signal.`)

  findings.notes.push(
    `${label === undefined ? 'There are no labels' : `Labels are in column ${title(label)}`}${group === undefined ? '' : `, groups in column ${title(group)}`}.`,
  )
  if (rowNumbers.length > 0) findings.notes.push(`Left out as a row number: column ${listSome(rowNumbers.map(title))}.`)

  if (extra.length > 0) findings.notes.push(`Not part of the model's signal: column ${listSome(extra.map(title))}.`)

  const times = named.matching(SURE_TIME_NAME).filter((column) => !extra.includes(column))
  if (times.length > 0) {
    const message = `Column ${listSome(times.map(title))} is read as part of the signal, with a sample in each row. If a row is a point in time, set data.layout to long or data.window. Otherwise list it in data.ignore.`
    findings.warnings.push({ code: 'time-in-signal', message })
  }

  const { values, channels } = header
    ? arrangeChannels(names, signal, source.channels, title, findings)
    : { values: signal, channels: source.channels ?? 1 }
  const ordered = header && values.map((column) => names[column].toLowerCase())
  findings.columns = ordered && { set: digestOf(ordered.toSorted()), order: digestOf(ordered) }
  if (values.length % channels !== 0) {
    throw new InputError(
      `${place}: ${values.length} signal columns cannot be shared among ${channels} channels (data.channels).`,
    )
  }
  return { label, group, values, channels, rowNumbers, ids, title }
}
