// Smaller training parts for a learning curve: of whole subjects or other units, nested, and with the mix of labels kept.
import { argMax, mean, range, tally } from '../arrays'
import type { Random } from '../random'
import { inBlocks } from '../samples/splits/blocks'
import { classesOf, inFileOrder, timelineOf, type Samples } from '../samples/splits/layout'
import { gatherBy } from '../samples/splits/partition'
import { Role, samplesIn, type FoldSplit } from '../samples/splits/roles'
import { rowsByKey } from '../scores/predictions'
import { SHARES, type StoredCurve } from './learning-curve'
import type { Shuffling } from './shuffling'

/** An inner split needs a class on both of its sides. */
const FEWEST_OF_CLASS = 2
const FEWEST = { subjects: 2, others: 4 }
const BLOCKS = 16
/** Folds whose training parts are within this ratio get the same numbers of units, and others the same shares. */
const ALIKE = 1.25

type Counts = StoredCurve['counts']

/** What one fold may learn from. */
export interface Pool {
  fold: FoldSplit
  units: Unit[]
  /** The fewest units that it can be trained on. */
  fewest: number
}

interface Unit {
  samples: number[]
  /** Those of one stratum are taken at an even rate. */
  stratum: number
  /** If all its samples are of one class. */
  label?: number
}

export const trainingOf = ({ roles }: FoldSplit): number[] =>
  range(roles.length).filter((sample) => roles[sample] === Role.train || roles[sample] === Role.validation)

function poolOf(fold: FoldSplit, parts: readonly number[][], index: Samples, counts: Counts): Pool {
  const { labels, groups, areStrata } = index
  const kinds = 1 + labels.reduce((a, b) => Math.max(a, b))
  const units = parts.map((samples): Unit => {
    const own = tally(
      samples.map((sample) => labels[sample]),
      kinds,
    )
    const commonest = argMax(own)
    const subject = counts === 'subject' ? 0 : (groups?.[samples[0]] ?? 0)
    const isOfOneClass = !areStrata && own[commonest] === samples.length
    return { samples, stratum: subject * kinds + commonest, label: isOfOneClass ? commonest : undefined }
  })
  const fewest = Math.max(counts === 'subject' ? FEWEST.subjects : FEWEST.others, firstOfEachClass(units).size)
  return { fold, units, fewest }
}

function firstOfEachClass(units: readonly Unit[]): Set<Unit> {
  const pure = units.filter(({ label }) => label !== undefined)
  const byClass = [...rowsByKey(pure.map(({ label }) => label ?? 0)).values()]
  return new Set(byClass.flatMap((places) => places.slice(0, FEWEST_OF_CLASS).map((place) => pure[place])))
}

function holdsOutSubjects(fold: FoldSplit, groups: Int32Array): boolean {
  const heldOut = new Set(samplesIn(fold.roles, 'test').map((sample) => groups[sample]))
  return !trainingOf(fold).some((sample) => heldOut.has(groups[sample]))
}

/** The ways to cut a training part into units, the best first. */
function cutsOf(
  index: Samples,
  { level, strata }: Shuffling,
  folds: readonly FoldSplit[],
): [Counts, (samples: number[]) => number[][]][] {
  const { groups, labels } = index
  const cuts: ReturnType<typeof cutsOf> = []
  if (groups && (level === 'subject' || folds.every((fold) => holdsOutSubjects(fold, groups)))) {
    cuts.push(['subject', (samples) => gatherBy(samples, groups)])
  }
  if (level === 'subject') return cuts
  if (level !== 'time') {
    const pieceOf = new Int32Array(labels.length)
    for (const piece of strata.flatMap(({ pieces }) => pieces)) for (const sample of piece) pieceOf[sample] = piece[0]
    cuts.push([level, (samples) => gatherBy(samples, pieceOf)])
  }
  const timeline = timelineOf(index) ?? inFileOrder(groups ?? new Int32Array(labels.length))
  const shares = range(BLOCKS).map(() => 1 / BLOCKS)
  const blocksOf = (samples: number[]): number[][] => inBlocks(samples, classesOf(index), timeline, shares)
  if (level === 'time' || level === 'episode') {
    cuts.push(['block', (samples) => blocksOf(samples).filter(({ length }) => length > 0)])
  }
  return cuts
}

/** By the coarsest units of which every fold has some to spare. Undefined if there are none. */
export function poolsOf(
  folds: readonly FoldSplit[],
  index: Samples,
  shuffling: Shuffling,
): { counts: Counts; pools: Pool[] } | undefined {
  for (const [counts, cut] of cutsOf(index, shuffling, folds)) {
    const pools = folds.map((fold) => poolOf(fold, cut(trainingOf(fold)), index, counts))
    if (pools.every(({ units, fewest }) => units.length > fewest)) return { counts, pools }
  }
  return undefined
}

/** For each point of the curve, how many units each fold gets. */
export function sizesOf(pools: readonly Pool[]): number[][] {
  const wholes = pools.map(({ units }) => units.length)
  const areAlike = Math.max(...wholes) <= ALIKE * Math.min(...wholes)
  const sizeAt = (share: number, { units, fewest }: Pool): number =>
    Math.min(units.length - 1, Math.max(fewest, Math.round(share * (areAlike ? mean(wholes) : units.length))))
  const all = SHARES.map((share) => pools.map((pool) => sizeAt(share, pool)))
  return all.filter((sizes, point) => point === 0 || sizes.join() !== all[point - 1].join())
}

/** An order whose every beginning has about the mix of the whole, and starts with some of every class. */
function inBalancedOrder(units: readonly Unit[], random: Random): Unit[] {
  const shuffled = random.shuffle([...units])
  const placed = [...rowsByKey(shuffled.map(({ stratum }) => stratum)).values()].flatMap((places) => {
    const offset = random.uniform()
    return places.map((place, rank) => ({ unit: shuffled[place], due: (rank + offset) / places.length }))
  })
  const ordered = placed.sort((a, b) => a.due - b.due).map(({ unit }) => unit)
  const first = firstOfEachClass(ordered)
  return [...first, ...ordered.filter((unit) => !first.has(unit))]
}

/** The fold with `size` units to learn from, and no inner split. With the same draws, a larger one has all of a smaller. */
export function subsetOf({ fold, units }: Pool, size: number, random: Random): FoldSplit {
  const roles = fold.roles.map((role) => (role === Role.test ? role : Role.unused))
  for (const { samples } of inBalancedOrder(units, random).slice(0, size)) {
    for (const sample of samples) roles[sample] = Role.train
  }
  return { ...fold, roles }
}
