// How labels are shuffled, once it is known where they live.
import type { Random } from '../random'

/** `time` is for targets that change from sample to sample, which are shifted and not shuffled. */
export const SHUFFLE_LEVELS = ['subject', 'session', 'recording', 'episode', 'time', 'related', 'sample'] as const
export type ShuffleLevel = (typeof SHUFFLE_LEVELS)[number]

/** Samples that have one label, in their order. */
export type Piece = number[]

export interface Shuffling {
  level: ShuffleLevel
  within: 'subject' | 'session' | null
  /** No label leaves its stratum. */
  strata: Piece[][]
  move: keyof typeof MOVES
}

/** Each gives, for a stratum's samples in their order, the samples whose labels they take. */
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

/** For each of `count` samples, the one whose label it takes. */
export function donorsFor({ strata, move }: Shuffling, count: number, random: Random): number[] {
  const donors = new Array<number>(count)
  for (const pieces of strata) {
    const own = MOVES[move](pieces, random)
    pieces.flat().forEach((sample, place) => (donors[sample] = own[place]))
  }
  return donors
}
