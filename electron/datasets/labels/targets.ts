// Labels as numbers. Those that can be classes are not stored as numbers too, but follow from the classes' names.
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { listSome, quoterFor } from '#shared/format'
import { ALL_SAMPLES, UNLABELLED, type DatasetInfo, type SampleIndex, type TargetColumn } from '#shared/samples/dataset'
import { readIndex, type Labelling } from '../cache'
import { numberIn, numberOrFlagIn, splitCells } from './cells'
import { EMPTY_SET, finderAmong, namesInSet } from './sets'

/** From a canonical label to a value for each target, with NaN for one that it does not give. */
export type TargetReader = (label: string) => number[]

export function setReader(names: readonly string[], separators: string): TargetReader {
  const placeOf = finderAmong(names)
  return (label) => {
    const row = names.map(() => 0)
    for (const place of namesInSet(label, separators).map(placeOf)) if (place >= 0) row[place] = 1
    return row
  }
}

export function cellReader(columns: number, decimal: DataSource['decimal']): TargetReader {
  if (columns === 1) return (label) => [numberIn(label, decimal)]
  return (label) => splitCells(label).map((cell) => numberOrFlagIn(cell, decimal))
}

/** Where each of the `wanted` targets is among the `given`, or −1. A lone target may go by any name. */
export function placesAmong(given: readonly string[], wanted: readonly string[]): number[] {
  return given.length === 1 && wanted.length === 1 ? [0] : wanted.map(finderAmong(given))
}

/** A row for each sample, from one for each of the different labels. */
export function spreadRows(rows: readonly ArrayLike<number>[], codes: Int32Array, width: number): Float64Array {
  const values = new Float64Array(codes.length * width)
  codes.forEach((code, sample) => values.set(rows[code], sample * width))
  return values
}

type Labelled = Pick<DatasetInfo, 'classes' | 'targets' | 'conventions' | 'source'>

function targetsOfClasses({ classes, targets = [], conventions, source }: Labelled, labels: Int32Array): Float64Array {
  const names = targets.map(({ name }) => name)
  const separators = conventions?.setSeparators
  const read = separators ? setReader(names, separators) : cellReader(1, source.decimal)
  const rows = classes.map(({ name }) => (source.unlabelled && name === UNLABELLED ? names.map(() => NaN) : read(name)))
  return spreadRows(rows, labels, names.length)
}

function rearranged(values: Float64Array, samples: number, info: Labelled, wanted: readonly string[]): Float64Array {
  const given = info.targets?.map(({ name }) => name) ?? []
  // A name that no sample's set has is 0 throughout.
  const areSets = info.conventions?.setSeparators !== undefined
  const places = areSets ? wanted.map(finderAmong(given)) : placesAmong(given, wanted)
  const absent = wanted.filter((_, target) => places[target] < 0)
  if (absent.length > 0 && !areSets) {
    const own =
      given.length > 0 ? `Its targets are ${listSome(given.map(quoterFor(given)))}.` : 'Its labels are not all numbers.'
    throw new InputError(`${info.source.path} has no target ${listSome(absent.map(quoterFor(absent)))}. ${own}`)
  }
  return new Float64Array(samples * wanted.length).map((_, at) => {
    const place = places[at % wanted.length]
    return place < 0 ? 0 : values[Math.floor(at / wanted.length) * given.length + place]
  })
}

/**
 * The index of the converted copy in `folder`, with targets if the dataset has them; NaN are those of unlabelled samples.
 * With `wanted`, such as the training data's names for its test set, the targets are those, in that order.
 */
export function readSampleIndex(folder: string, info: Labelled, wanted?: readonly string[]): SampleIndex {
  const index = readIndex(folder)
  if (!info.targets && !wanted) return index
  const own = index.targets ?? (info.targets ? targetsOfClasses(info, index.labels) : new Float64Array())
  return { ...index, targets: wanted ? rearranged(own, index.labels.length, info, wanted) : own }
}

export interface LabelNames {
  classes: readonly string[]
  targets?: readonly TargetColumn[]
}

export const labelNamesOf = ({ classes, targets }: Pick<DatasetInfo, 'classes' | 'targets'>): LabelNames => ({
  classes: classes.map(({ name }) => name),
  targets,
})

/** A sample's class or, where the labels cannot be classes, its targets. */
export function labelText({ labels, targets }: Labelling, names: LabelNames, sample: number): string {
  const name = names.classes[labels[sample]]
  if (name !== ALL_SAMPLES || !targets) return name
  const width = targets.length / labels.length
  const row = [...targets.subarray(sample * width, (sample + 1) * width)]
  if (width === 1 || !names.targets?.every(({ isBinary }) => isBinary)) return row.join('; ')
  return names.targets.flatMap((target, place) => (row[place] === 1 ? target.name : [])).join(';') || EMPTY_SET
}
