// Long form: a row for each point of each sample, with a column for each channel or with a channel and a value.
import { InputError } from '#shared/errors'
import { formatCount, listSome, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { Row } from '../../files/table'
import { canonicalName } from '../names'
import { pickChannels } from './channels'
import { NumberReader } from './numbers'
import { takePointColumns } from './point-columns'
import { checkSampleSize, mayLackLabels, NO_LABELS_ADVICE, type Findings, type RawSample, type Source } from './reader'
import { checkWidth, type Sheet } from './sheet'
import { readTime } from './times'

export const ID_NAMES = [
  /^(sample|series|sequence|case|instance|trial|segment|window|epoch|recording)(id|no|number)?$/,
  /^id$/,
]
const [CHANNEL_NAME, VALUE_NAME] = [
  /^(channel|variable|sensor|dim|dimension|feature|electrode|kind)(id|name)?$/,
  /^value$/,
]
const MOST_CHANNELS = 65_536

interface Gathering {
  first: Row
  rowsLeft: number
  /** By time: the values of the channels. */
  points: Map<number, (number | undefined)[]>
}

/** The first time after which a row seems to be missing. */
function beforeJump(times: readonly number[]): number | undefined {
  const steps = times.slice(1).map((moment, row) => moment - times[row])
  const usual = steps.toSorted((a, b) => a - b)[(steps.length - 1) >> 1]
  return times.find((_, row) => steps[row] > 1.75 * usual)
}

export function* readLong(sheet: Sheet, source: Source, findings: Findings): Generator<RawSample> {
  const { at, first } = sheet
  const { named, label, group, time } = takePointColumns(sheet, source)
  const id = named.takeFirst(...ID_NAMES) ?? group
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
  const channel = named.matching(VALUE_NAME).length > 0 ? named.takeFirst(CHANNEL_NAME) : undefined
  const leftOut = named.takeRowNumbers()
  const valueColumns = channel === undefined ? named.rest() : named.matching(VALUE_NAME).slice(0, 1)
  leftOut.push(...named.rest().filter((column) => !valueColumns.includes(column)))
  if (valueColumns.length === 0) throw new InputError(`${at(first.line)}: no column is left for the signal.`)

  // A trial's number may start again for each subject.
  const keyOf = (row: Row): string =>
    JSON.stringify([group, id].map((column) => canonicalName(sheet.nameIn(row, column) ?? '')))
  const samples = new Map<string, Gathering>()
  const channels = new Map(channel === undefined ? valueColumns.map((column, index) => [`${column}`, index]) : [])
  for (const row of sheet.rows()) {
    checkWidth(sheet, row)
    if (!row.cells.at(id)) throw new InputError(`${at(row.line)}: column ${named.title(id)} names no sample.`)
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
  Object.assign(findings, { format: 'CSV, long form', channelNames: picked.map((index) => names[index]) })
  const roles = { Samples: id, times: time, labels: label, groups: group, channels: channel }
  findings.notes.push(
    `In long form. ${Object.entries(roles)
      .flatMap(([role, column]) => (column === undefined ? [] : `${role} in column ${named.title(column)}`))
      .join(', ')}.`,
    ...(leftOut.length > 0 ? [`Left out: column ${listSome(leftOut.map(named.title))}.`] : []),
  )

  const person = leftOut.find((column) => /^id$/i.test(named.names[column]))
  if (person !== undefined && group === undefined) {
    const message = `Column ${named.title(person)} is left out. If it names the subject, give it as data.group.`
    findings.warnings.push({ code: 'possible-group', message })
  }

  const constant = new Set(picked)
  let uneven: string | undefined
  function finish({ first: row, points }: Gathering): RawSample {
    const [place, times] = [
      `${at(row.line)}, sample ${quote(sheet.nameIn(row, id) ?? '')}`,
      [...points.keys()].sort((a, b) => a - b),
    ]
    checkSampleSize(picked.length * times.length, place)
    const values = new Float32Array(picked.length * times.length).map(
      (_, index) => points.get(times[index % times.length])?.[picked[Math.floor(index / times.length)]] ?? NaN,
    )
    for (const index of constant) {
      if (times.some((moment) => points.get(moment)?.[index] !== points.get(times[0])?.[index])) constant.delete(index)
    }
    const after = beforeJump(times)
    if (after !== undefined) uneven ??= `${place}, after the time ${after}`
    points.clear()
    const ids = [...new Set([group, id])].flatMap((column): [string, string][] =>
      column === undefined ? [] : [[named.names[column], row.cells.at(column) ?? '']],
    )
    return {
      values,
      channels: picked.length,
      label: sheet.nameIn(row, label),
      group: sheet.nameIn(row, group),
      place,
      ids,
    }
  }

  // Samples come out in the order of their first rows, each as soon as it is whole.
  const [numbers, waiting] = [
    new NumberReader(source, '. If the column is not a channel, list it in data.ignore'),
    samples.values(),
  ]
  let next = waiting.next().value
  for (const row of sheet.rows()) {
    const sample = samples.get(keyOf(row))
    if (!sample) throw new InputError(`${sheet.path}: the file changed while it was read.`)
    const [own, original] = [row, sample.first].map((one) => canonicalName(sheet.nameIn(one, label) ?? ''))
    if (own !== original) {
      throw new InputError(
        `${at(row.line)}: the label is ${quote(own)}, but the same sample has ${quote(original)} in line ${sample.first.line}. For a recording whose label changes, set data.window.`,
      )
    }
    const moment = readTime(row.cells.at(time), () => `${at(row.line)}, column ${named.title(time)}`)
    const point = sample.points.get(moment) ?? []
    sample.points.set(moment, point)
    for (const column of valueColumns) {
      const index = channels.get(sheet.nameIn(row, channel) ?? `${column}`) ?? 0
      if (point[index] !== undefined) {
        throw new InputError(`${at(row.line)}: this sample already has a value at the time ${row.cells[time]}.`)
      }
      point[index] = numbers.read(row.cells.at(column) ?? '', () => `${at(row.line)}, column ${named.title(column)}`)
    }
    sample.rowsLeft--
    for (; next?.rowsLeft === 0; next = waiting.next().value) yield finish(next)
  }
  if (numbers.finish()) findings.notes.push('Commas in numbers are read as decimal marks.')
  if (uneven) {
    const message = `The times jump, first in ${uneven}. Points are read as evenly spaced; for a gap, add rows with empty values.`
    findings.warnings.push({ code: 'uneven-times', message })
  }
  if (constant.size > 0 && constant.size < picked.length) {
    const message = `${listSome([...constant].map((index) => quote(names[index])))} is read as a channel, but never changes within a sample. If it is something else, give it as data.group, or list it in data.ignore.`
    findings.warnings.push({ code: 'odd-columns', message })
  }
}
