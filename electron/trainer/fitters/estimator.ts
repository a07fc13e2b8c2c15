// An estimator learns targets from a transform's features, without gradients.
import type { RandomKey } from '#shared/random'
import type { Node } from '../engine/ir'
import type { Arrays, Later } from '../engine/learner'
import type { Kernels, Series } from '../kernels/kernels'
import type { Matrix } from '../kernels/matrix'
import type { Block } from '../transforms/transform'

/** Preprocessed samples, which are addressed by their rows. */
export interface Source {
  count: number
  /** Of one sample. */
  values: number
  read(rows: readonly number[]): Series
}

export interface TrainingSet extends Source {
  /** The classes, targets or labels. */
  outputs: number
  /** Where each sample has one. */
  classes?: Int32Array
  /** The rows of each subject, or of whatever else must be left out as a whole. */
  units: number[][]
  /** The inner split: the rows of a few parts, each of whole units. */
  parts: number[][]
  /** For each part, the rows that are predicted without it. In a large set they are only some. */
  probes: number[][]
  targetsOf(rows: readonly number[]): Matrix
}

export interface Work {
  kernels: Kernels
  key: RandomKey
  /** To be awaited between pieces of the work, with the share that is done. It throws if the work must end. */
  goOn: (share: number) => Promise<void>
}

export interface Scorer {
  score(series: Series): Later<Matrix>
  /** The same for an export. */
  graph(signal: Node): Node
}

export interface Estimator {
  /** Its scores are means of the targets, so for classes they are probabilities already. */
  givesMeans: boolean
  /** The features that it can use with so many samples. */
  mostFeatures(samples: number): number
  /** `inner` has a row for each probe, part by part, predicted without that probe's unit. */
  fit(blocks: readonly Block[], set: TrainingSet, work: Work): Promise<{ arrays: Arrays; inner: Matrix }>
  open(arrays: Arrays, blocks: readonly Block[], kernels: Kernels): Scorer
}

/** The features that are held at once, in 128 MiB. */
export const MOST_HELD = 2 ** 25

const BATCH = { values: 2 ** 21, fewest: 8, most: 1024 }

/** The same work, whose shares are of the stretch between these two. */
export const between = (work: Work, from: number, to: number): Work => ({
  ...work,
  goOn: (share) => work.goOn(from + share * (to - from)),
})

/** Reads the rows batch by batch. `width` is what is made of each sample. */
export async function eachBatch(
  source: Source,
  rows: readonly number[],
  width: number,
  { goOn }: Pick<Work, 'goOn'>,
  visit: (series: Series, first: number) => Later<void>,
): Promise<void> {
  const size = batchFor(source, width)
  for (let first = 0; first < rows.length; first += size) {
    await visit(source.read(rows.slice(first, first + size)), first)
    await goOn(Math.min(1, (first + size) / rows.length))
  }
}

/** A multiple of the kernels' lanes. */
export function batchFor({ values }: Pick<Source, 'values'>, width: number): number {
  const fits = BATCH.fewest * Math.floor(BATCH.values / Math.max(values, width) / BATCH.fewest)
  return Math.min(BATCH.most, Math.max(BATCH.fewest, fits))
}

/** Calls `visit` with a few samples at a time, where what is made of them all would be large. */
export function inPieces(series: Series, width: number, visit: (piece: Series, first: number) => void): void {
  const values = series.channels * series.length
  const size = batchFor({ values }, width)
  for (let first = 0; first < series.count; first += size) {
    const count = Math.min(size, series.count - first)
    visit({ ...series, count, values: series.values.subarray(first * values, (first + count) * values) }, first)
  }
}
