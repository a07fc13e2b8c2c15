// What a run's samples are made of, by name.
import { range, sum } from '#shared/arrays'
import { SHORTEST_SIGNAL, type Input } from '#shared/explain/parts'
import type { DataRecord, RunRecord } from '#shared/runs/record'
import { shapeOf } from '#shared/samples/dataset'
import { RANGE_MARK, type RoleEntry } from '#shared/samples/roles'
import { familiesOf } from '../../datasets/formats/tables/header'
import { digestOf } from '../../datasets/formats/tables/new-table'

const NUMBERED = /^(.*?)(\d+)(\D*)$/s

/** A run of like columns is recorded by its ends alone, as `f1 … f20`. Where those do not tell the rest, places do. */
function namesIn({ name, count }: RoleEntry, place: number): string[] {
  if (count === undefined) return [name]
  const [first, last] = name.split(RANGE_MARK)
  const [, prefix = '', digits = '', suffix = ''] = NUMBERED.exec(first) ?? []
  const width = digits.startsWith('0') ? digits.length : 0
  const countedBy = (step: number): string[] =>
    range(count).map((at) => prefix + String(Number(digits) + step * at).padStart(width, '0') + suffix)
  const counted = [countedBy(1), countedBy(-1)].find((names) => names[count - 1] === last)
  return counted ?? [first, ...range(count - 2).map((at) => `column ${place + at + 2}`), last]
}

function signalNamesIn(entries: readonly RoleEntry[]): string[] {
  let end = 0
  return entries.flatMap((entry) => {
    const place = end
    end += entry.count ?? 1
    return entry.role === 'signal' ? namesIn(entry, place) : []
  })
}

/** The reader may have put numbered columns in the order of their numbers. The record's hash tells whether it has. */
function inOrderRead(names: string[], { columns }: DataRecord): string[] {
  const sorted = [...names]
  for (const family of familiesOf(names, range(names.length), undefined)) {
    if (family.columns.length <= names.length / 2) continue
    family.columns.forEach((column, place) => (sorted[column] = names[family.ordered[place]]))
  }
  return digestOf(sorted.map((name) => name.toLowerCase())) === columns?.order ? sorted : names
}

/** Unnamed channels go by their positions in the file, from 1, as `data.pick` and `data.roles` take them. */
function positionsOf(channels: number, roles: readonly RoleEntry[]): string[] {
  const leftOut = new Set(roles.flatMap(({ name, role }) => (role === 'signal' ? [] : name)))
  return range(channels + leftOut.size)
    .map((index) => String(index + 1))
    .filter((position) => !leftOut.has(`channel ${position}`))
    .slice(0, channels)
}

export function inputOf({ data, settings }: RunRecord): Input {
  const { channels, length, image, rate } = data
  const roles = data.conventions?.roles ?? []
  const entries = roles.filter(({ role }) => role === 'signal')
  const hasColumns = sum(entries.map(({ count = 1 }) => count)) === length
  const areFeatures = (hasColumns && entries.length > 1) || (length < SHORTEST_SIGNAL && rate === undefined)
  const isTable = !image && channels === 1 && (settings.preprocess.normalize === 'per-feature' || areFeatures)
  const ofColumns = (): string[] =>
    hasColumns ? inOrderRead(signalNamesIn(roles), data) : range(length).map((at) => `feature ${at + 1}`)
  const names = isTable ? ofColumns() : (data.channelNames ?? positionsOf(channels, roles))
  return {
    ...shapeOf(data),
    rate,
    offset: settings.data.window === undefined ? undefined : settings.data.offset,
    names,
    isTable,
  }
}
