// What the order of samples shows of their labels: whether they come in runs, or drift.
import { mean, range, sum } from '../arrays'
import type { Relations, Timeline } from '../samples/dataset'
import { gatherBy } from '../samples/splits/partition'
import { DisjointSets } from '../samples/splits/sets'
import { rowsByKey } from '../scores/predictions'
import type { Piece } from './shuffling'

/** Standard deviations from what chance gives, from which a pattern counts. */
const CLEAR = 2.5
/** A step this many times the usual one is a pause, which ends a trial. */
const PAUSE = 1.5

/** Samples in their order, for each subject or session. */
export type Sequences = readonly number[][]

const neighboursIn = <Item>(sequence: readonly Item[]): [Item, Item][] =>
  sequence.slice(1).map((item, place) => [sequence[place], item])

/** One that places most of the samples. */
export function mainTimeline({ stated, found }: Relations = {}): Timeline | undefined {
  return [stated, found].find((own) => own && 2 * own.lines.filter((line) => line >= 0).length >= own.lines.length)
}

/** Whether neighbours share a label more often than they would in a random order. */
export function comeInRuns(sequences: Sequences, kinds: Int32Array): boolean {
  let excess = 0
  let variance = 0
  for (const samples of sequences.filter(({ length }) => length > 1)) {
    const counts = [...rowsByKey(samples.map((sample) => kinds[sample])).values()].map(({ length }) => length)
    const pairs = samples.length - 1
    const chance = sum(counts.map((count) => count * (count - 1))) / (samples.length * pairs)
    excess += neighboursIn(samples).filter(([a, b]) => kinds[a] === kinds[b]).length - pairs * chance
    // That of the number of runs, which is least where one label is rare.
    variance += pairs * Math.min(chance, 1 - chance) * (1 - chance)
  }
  return excess > CLEAR * Math.sqrt(variance)
}

function followsOn(timeline: Timeline, sequences: Sequences, bridgesSteps: boolean): (a: number, b: number) => boolean {
  const { lines, starts, ends } = timeline
  const areOnOneLine = (a: number, b: number): boolean => lines[a] >= 0 && lines[a] === lines[b]
  const pairs = sequences.flatMap(neighboursIn).filter(([a, b]) => areOnOneLine(a, b))
  const steps = Float64Array.from(pairs, ([a, b]) => starts[b] - starts[a]).sort()
  const longest = bridgesSteps ? PAUSE * steps[(steps.length - 1) >> 1] : -Infinity
  return (a, b) => areOnOneLine(a, b) && (starts[b] < ends[a] || starts[b] - starts[a] <= longest)
}

/** Joins samples of one label that overlap or are copies and, with `joinsRuns`, those that follow each other. */
export function piecesOf(
  sequences: Sequences,
  kinds: Int32Array,
  relations: Relations | undefined,
  joinsRuns: boolean,
): Piece[][] {
  const timeline = mainTimeline(relations)
  const goesOn = timeline ? followsOn(timeline, sequences, joinsRuns) : () => joinsRuns
  const sets = new DisjointSets(kinds.length)
  for (const [a, b] of sequences.flatMap(neighboursIn)) if (kinds[a] === kinds[b] && goesOn(a, b)) sets.join(a, b)
  relations?.copies?.forEach((first, sample) => {
    if (kinds[first] === kinds[sample]) sets.join(first, sample)
  })
  const roots = sets.roots()
  return sequences.map((samples) =>
    [...rowsByKey(samples.map((sample) => roots[sample])).values()]
      .sort(([a], [b]) => a - b)
      .map((places) => places.map((place) => samples[place])),
  )
}

/** For each target, its value in each piece of each subject or session. */
function seriesOf(strata: readonly Piece[][], targets: Float64Array, width: number): number[][][] {
  return range(width).map((target) => strata.map((pieces) => pieces.map(([first]) => targets[first * width + target])))
}

function isCorrelated(series: readonly number[][]): boolean {
  const centred = series.map((values) => {
    const centre = mean(values)
    return values.map((value) => value - centre)
  })
  const pairs = centred.flatMap(neighboursIn)
  const products = sum(pairs.map(([a, b]) => a * b))
  return products > (CLEAR / Math.sqrt(pairs.length)) * sum(centred.flat().map((value) => value * value))
}

const isSorted = (values: readonly number[]): boolean =>
  [1, -1].some((sign) => neighboursIn(values).every(([a, b]) => sign * (b - a) >= 0))

/** Whether a piece's targets are like those of the one before. Without times, that may only be a sorted file. */
export function doTargetsDrift(
  strata: readonly Piece[][],
  targets: Float64Array,
  samples: number,
  hasTimes: boolean,
): boolean {
  const all = seriesOf(strata, targets, targets.length / samples)
  return (hasTimes || !all.some((series) => series.every(isSorted))) && all.some(isCorrelated)
}

/**
 * Whether the commonest label has longer or shorter pieces than the others, as rest has beside short events. Swapping
 * labels would then change how common it is, and with that the score of a model that has learnt nothing.
 */
export function doLengthsTell(strata: readonly Piece[][], kinds: Int32Array): boolean {
  const [commonest] = gatherBy(range(kinds.length), kinds).reduce((a, b) => (b.length > a.length ? b : a))
  let excess = 0
  let variance = 0
  for (const pieces of strata.filter(({ length }) => length > 1)) {
    const usual = mean(pieces.map(({ length }) => length))
    const own = pieces.filter(([first]) => kinds[first] === kinds[commonest])
    const share = own.length / pieces.length
    const squares = sum(pieces.map(({ length }) => (length - usual) ** 2))
    excess += sum(own.map(({ length }) => length - usual))
    variance += (squares * share * (1 - share) * pieces.length) / (pieces.length - 1)
  }
  return variance > 0 && Math.abs(excess) > CLEAR * Math.sqrt(variance)
}
