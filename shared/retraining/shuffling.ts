// How labels are shuffled, once it is known where they live.
import { range, sum } from '../arrays'
import type { Random } from '../random'
import { rowsByKey, selectFrom } from '../scores/predictions'

/** `time` is for targets that change from sample to sample, which are shifted and not shuffled. */
export const SHUFFLE_LEVELS = ['subject', 'session', 'recording', 'episode', 'time', 'related', 'sample'] as const
export type ShuffleLevel = (typeof SHUFFLE_LEVELS)[number]

/** Samples that have one label, in their order. */
export type Piece = number[]

/** Each gives, for the pieces' samples in their order, the samples whose labels they take. */
const MOVES = {
  /** Each piece takes the label of another. */
  swap(pieces: readonly Piece[], random: Random): number[] {
    const donors = random.shuffle(pieces.map(([first]) => first))
    return pieces.flatMap((piece, place) => piece.map(() => donors[place]))
  },
  /** The labels keep their lengths, in another order, so each is as common as it was. */
  reorder: (pieces: readonly Piece[], random: Random): number[] => random.shuffle([...pieces]).flat(),
  /** What falls off the end comes in at the start, so neighbours stay as alike as they were. */
  rotate(pieces: readonly Piece[], random: Random): number[] {
    const samples = pieces.flat()
    const shift = Math.floor(random.uniform() * samples.length)
    return samples.map((_, place) => samples[(place + shift) % samples.length])
  },
}

/** No label leaves its stratum. */
export interface Stratum {
  pieces: Piece[]
  move: keyof typeof MOVES
}

export interface Shuffling {
  level: ShuffleLevel
  within: 'subject' | 'session' | null
  strata: Stratum[]
  /** What a reader should know of this choice. */
  notes: string[]
}

/** For each of `count` samples, the one whose label it takes. */
export function donorsFor({ strata }: Shuffling, count: number, random: Random): number[] {
  const donors = range(count)
  for (const { pieces, move } of strata) {
    const own = MOVES[move](pieces, random)
    pieces.flat().forEach((sample, place) => (donors[sample] = own[place]))
  }
  return donors
}

export interface Labels {
  labels: Int32Array
  targets?: Float64Array
}

/** A sample's targets move together. */
export const relabelled = <Own extends Labels>(own: Own, donors: readonly number[]): Own => ({
  ...own,
  labels: selectFrom(own.labels, donors.length, donors),
  targets: own.targets && selectFrom(own.targets, donors.length, donors),
})

/** A number for each sample, which those with the same class, or the same targets, share. */
export function kindsOf({ labels, targets }: Labels): Int32Array {
  if (!targets) return labels
  const width = targets.length / labels.length
  const firsts = new Map<string, number>()
  return labels.map((_, sample) => {
    const key = targets.subarray(sample * width, (sample + 1) * width).join()
    if (!firsts.has(key)) firsts.set(key, sample)
    return firsts.get(key) ?? sample
  })
}

const logFactorial = (count: number): number => sum(range(count).map((below) => Math.log(below + 1)))

function logArrangements({ pieces, move }: Stratum, kinds: Int32Array): number {
  const byKind = [...rowsByKey(pieces.map(([first]) => kinds[first])).values()]
  if (move === 'rotate' && byKind.length > 1) return Math.log(sum(pieces.map(({ length }) => length)))
  return logFactorial(pieces.length) - sum(byKind.map(({ length }) => logFactorial(length)))
}

/** In how many ways the labels can be dealt out. Infinity if they are past counting. */
export const arrangementsOf = (strata: readonly Stratum[], kinds: Int32Array): number =>
  Math.round(Math.exp(sum(strata.map((stratum) => logArrangements(stratum, kinds)))))
