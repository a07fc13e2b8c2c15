// Long form: a row for each point of each sample, with a column for each channel or with a channel and a value.
import { InputError } from '#shared/errors'
import { formatCount, listSome, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { cellIn, type Row } from '../../../files/table'
import { attributeColumnsOf, cellReader } from '../../attributes/columns'
import { canonicalLabel, shownLabel } from '../../labels/cells'
import { canonicalName, foldedName, idName } from '../../names'
import type { Table } from '../../roles/columns'
import { groupingColumnsIn } from '../../roles/guess'
import type { Roles } from '../../roles/roles'
import { BY_NAME, SAMPLE_NAMES } from '../../roles/table'
import { pickChannels } from '../channels'
import { checkSampleSize, mayLackLabels, NO_LABELS_ADVICE, type Findings, type RawSample, type Source } from '../reader'
import { simplify } from './header'
import { LabelColumns, labelNamesIn } from './label-columns'
import { NumberReader } from './numbers'
import { assignPointRoles } from './point-columns'
import { checkWidth, tableOf, type Sheet } from './sheet'
import { evenRateOf, timeIn } from './times'
import { UnitColumn } from './unit-column'

const CHANNEL_NAME = /^(channel|variable|sensor|dim|dimension|feature|electrode|kind)(id|name)?$/
const VALUE_NAME = /^value$/
const MOST_CHANNELS = 65_536

interface Gathering {
  first: Row
  rowsLeft: number
  lastTime?: number
  /** By time: the values of the channels. */
  points: Map<number, (number | undefined)[]>
}

/** The first time after which a row seems to be missing. */
function beforeJump(times: readonly number[]): number | undefined {
  const steps = times.slice(1).map((moment, row) => moment - times[row])
  const usual = steps.toSorted((a, b) => a - b)[(steps.length - 1) >> 1]
  return times.find((_, row) => steps[row] > 1.75 * usual)
}

const withName = (roles: Roles, columns: readonly number[], ...names: RegExp[]): number | undefined =>
  names.flatMap((name) => columns.filter((column) => name.test(simplify(roles.nameOf(column))))).at(0)

function giveOwnRoles(roles: Roles): void {
  const { named } = roles
  if (withName(roles, roles.all('id'), ...SAMPLE_NAMES) === undefined) {
    roles.give(named.takeFirst(...SAMPLE_NAMES), { role: 'id', why: 'It names the sample.' })
  }
  if (named.matching(VALUE_NAME).length === 0 || named.matching(CHANNEL_NAME).length === 0) return
  roles.give(named.takeFirst(CHANNEL_NAME), { role: 'signal', why: 'It names the channel.' })
  roles.give(named.takeFirst(VALUE_NAME), { role: 'signal', why: BY_NAME })
}

export function* readLong(sheet: Sheet, source: Source, findings: Findings, format: string): Generator<RawSample> {
  const { at, atCell, first, rowWord } = sheet
  const table: Table = { ...tableOf(sheet, 'point'), byFormat: giveOwnRoles }
  const roles = assignPointRoles(table, source)
  const { named } = roles
  const labels = new LabelColumns(sheet, roles, source)
  const label = roles.first('label')
  const group = roles.first('subject')
  const time = roles.first('time')
  const id = withName(roles, roles.all('id'), ...SAMPLE_NAMES) ?? groupingColumnsIn(roles, table).at(-1)
  if (id === undefined || time === undefined) {
    throw new InputError(
      `${at(first.line)}: the long form needs a header with a column named sample or id, and one named time.`,
    )
  }
  if (label === undefined && !mayLackLabels(source)) {
    throw new InputError(
      `${at(first.line)}: no column is named label, class or target. Set data.label. ${NO_LABELS_ADVICE}`,
    )
  }
  const value = withName(roles, roles.signal(), VALUE_NAME)
  const channel = value === undefined ? undefined : withName(roles, roles.signal(), CHANNEL_NAME)
  const valueColumns = value === undefined || channel === undefined ? roles.signal() : [value]
  for (const column of channel === undefined ? [] : named.rest()) {
    roles.give(column, { role: 'ignored', why: 'Another column has the values.' })
  }
  const leftOut = roles.all('session', 'recording', 'id', 'ignored').filter((column) => column !== id)
  if (valueColumns.length === 0) throw new InputError(`${at(first.line)}: no column is left for the signal.`)

  // A trial's number may start again for each subject, session or run. Ids are text, in which 1.1 is not 1.10.
  const keyColumns = [...new Set([...groupingColumnsIn(roles, table), id])]
  const keyOf = (row: Row): string =>
    JSON.stringify(
      keyColumns.map((column) =>
        column === group
          ? foldedName(canonicalName(sheet.nameIn(row, column) ?? ''))
          : idName(sheet.nameIn(row, column) ?? ''),
      ),
    )
  const namesIn = (row: Row, columns: readonly number[]): string | undefined =>
    columns.map((column) => sheet.nameIn(row, column)).join('/') || undefined
  const samples = new Map<string, Gathering>()
  const channels = new Map(channel === undefined ? valueColumns.map((column, index) => [`${column}`, index]) : [])
  for (const row of sheet.rows()) {
    checkWidth(sheet, row)
    if (!cellIn(row, id)) throw new InputError(`${at(row.line)}: column ${named.title(id)} names no sample.`)
    const key = keyOf(row)
    const sample = samples.get(key) ?? { first: row, rowsLeft: 0, points: new Map<number, number[]>() }
    samples.set(key, sample)
    sample.rowsLeft++
    const name = sheet.nameIn(row, channel)
    if (name !== null && !channels.has(name)) channels.set(name, channels.size)
    if (samples.size > LIMITS.samples || channels.size > MOST_CHANNELS) {
      throw new InputError(
        `${at(row.line)}: there may be up to ${formatCount(LIMITS.samples)} samples and ${formatCount(MOST_CHANNELS)} channels.`,
      )
    }
  }
  const names = channel === undefined ? valueColumns.map((column) => named.names[column]) : [...channels.keys()]
  const picked = pickChannels(names, source.pick, sheet.path)
  Object.assign(findings, { format: `${format}, long form`, channelNames: picked.map((index) => names[index]) })
  findings.roles = roles.entries()
  findings.labelNames = labelNamesIn(roles)
  const listed = { Samples: id, times: time, labels: label, groups: group, channels: channel }
  findings.notes.push(
    `In long form. ${Object.entries(listed)
      .flatMap(([role, column]) => (column === undefined ? [] : `${role} in column ${named.title(column)}`))
      .join(', ')}.`,
    ...(leftOut.length > 0 ? [`Left out: column ${listSome(leftOut.map(named.title))}.`] : []),
  )

  const cellsOf = cellReader(
    roles,
    attributeColumnsOf(roles).filter((column) => column !== id),
  )
  let uneven: string | undefined
  function finish({ first: row, points }: Gathering): RawSample {
    const place = `${at(row.line)}, sample ${quote(sheet.nameIn(row, id) ?? '')}`
    const times = [...points.keys()].sort((a, b) => a - b)
    checkSampleSize(picked.length * times.length, place)
    const values = new Float32Array(picked.length * times.length).map(
      (_, index) => points.get(times[index % times.length])?.[picked[Math.floor(index / times.length)]] ?? NaN,
    )
    const after = beforeJump(times)
    if (after !== undefined) uneven ??= `${place}, after the time ${after}`
    points.clear()
    const ids = [...new Set([group, id])].flatMap((column): [string, string][] =>
      column === undefined ? [] : [[named.names[column], row.cells.at(column) ?? '']],
    )
    return {
      values,
      channels: picked.length,
      label: labels.read(row),
      group: sheet.nameIn(row, group),
      id: sheet.nameIn(row, id) ?? undefined,
      session: namesIn(row, roles.all('session')),
      recording: namesIn(row, roles.all('session', 'recording')),
      cells: cellsOf((column) => sheet.nameIn(row, column) ?? ''),
      rate: evenRateOf(times),
      place,
      ids,
    }
  }

  // Samples come out in the order of their first rows, each as soon as it is whole.
  const numbers = new NumberReader(source, sheet.separator)
  const waiting = samples.values()
  const unitColumn = new UnitColumn(sheet, roles, source)
  let next = waiting.next().value
  for (const row of sheet.rows()) {
    const sample = samples.get(keyOf(row))
    if (!sample) throw new InputError(`${sheet.path}: the file changed while it was read.`)
    const own = canonicalLabel(labels.read(row) ?? '')
    const original = canonicalLabel(labels.read(sample.first) ?? '')
    if (foldedName(own) !== foldedName(original)) {
      throw new InputError(
        `${at(row.line)}: the label is ${quote(shownLabel(own))}, but the same sample has ${quote(shownLabel(original))} in ${rowWord} ${sample.first.line}. For a recording whose label changes, set data.window.`,
      )
    }
    const moment = (sample.lastTime = timeIn(row, time, sample.lastTime, atCell))
    const point = sample.points.get(moment) ?? []
    sample.points.set(moment, point)
    for (const column of valueColumns) {
      const index = channels.get(sheet.nameIn(row, channel) ?? `${column}`) ?? 0
      if (point[index] !== undefined) {
        throw new InputError(`${at(row.line)}: this sample already has a value at the time ${row.cells[time]}.`)
      }
      point[index] = unitColumn.factorFor(row, index) * numbers.readCell(row, column, atCell)
    }
    sample.rowsLeft--
    for (; next?.rowsLeft === 0; next = waiting.next().value) yield finish(next)
  }
  findings.units = Array.from(unitColumn.units.settled, (unit?: string) => unit ?? '')
  findings.notes.push(...unitColumn.units.notes)
  const hasDecimalCommas = numbers.finish()
  Object.assign(findings, labels.finish(hasDecimalCommas))
  if (hasDecimalCommas) findings.notes.push('Commas in numbers are read as decimal marks.')
  if (uneven) {
    const message = `The times jump, first in ${uneven}. Points are read as evenly spaced; for a gap, add rows with empty values.`
    findings.warnings.push({ code: 'uneven-times', message })
  }
}
