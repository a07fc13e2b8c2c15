// What a run's samples are made of, by name.
import { range, sum } from '#shared/arrays'
import { SHORTEST_SIGNAL, type Input } from '#shared/explain/parts'
import type { DataRecord, RunRecord } from '#shared/runs/record'
import { shapeOf } from '#shared/samples/dataset'
import { RANGE_MARK, type RoleEntry } from '#shared/samples/roles'
import { familiesOf } from '../../datasets/formats/tables/header'
import { digestOf } from '../../datasets/formats/tables/new-table'

const NUMBERED = /^(.*?)(\d+)(\D*)$/s

/** A run of like columns is recorded by its ends alone, as `f1 … f20`. */
function namesIn({ name, count }: RoleEntry): string[] {
  if (count === undefined) return [name]
  const [first, last] = name.split(RANGE_MARK)
  const [, prefix = '', digits = '', suffix = ''] = NUMBERED.exec(first) ?? []
  const counted = range(count).map((step) => prefix + String(Number(digits) + step).padStart(digits.length, '0') + suffix)
  if (counted[count - 1] === last) return counted
  return [first, ...range(count - 2).map((step) => `${first} + ${step + 1}`), last]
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

export function inputOf({ data, settings }: RunRecord): Input {
  const { channels, length, image, rate } = data
  const entries = data.conventions?.roles.filter(({ role }) => role === 'signal') ?? []
  const hasColumns = sum(entries.map(({ count = 1 }) => count)) === length
  const areFeatures = (hasColumns && entries.length > 1) || (length < SHORTEST_SIGNAL && rate === undefined)
  const isTable = !image && channels === 1 && (settings.preprocess.normalize === 'per-feature' || areFeatures)
  const ofColumns = (): string[] => (hasColumns ? inOrderRead(entries.flatMap(namesIn), data) : range(length).map(String))
  const names = isTable ? ofColumns() : (data.channelNames ?? range(channels).map(String))
  return { ...shapeOf(data), rate, names, isTable }
}
