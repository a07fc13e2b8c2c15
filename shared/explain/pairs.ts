// Which held-out samples are used, and which other sample lends its parts to each.
import { range } from '../arrays'
import { InputError } from '../errors'
import { randomFor, type RandomKey } from '../random'

export interface Truths {
  labels: Int32Array
  /** A row for each sample. */
  targets?: Float64Array
}

export interface Donors {
  /** In the order of their truths. */
  pool: number[]
  /** The held-out part was too uniform, so they come from all the data. */
  areFromAll: boolean
}

/** Steps of this share of a list stay evenly spread over it, however many are taken. */
const GOLDEN_STEP = (Math.sqrt(5) - 1) / 2
const ENOUGH_TRUTHS = 3

function compareTruths({ labels, targets }: Truths, a: number, b: number): number {
  if (!targets) return labels[a] - labels[b]
  const width = targets.length / labels.length
  for (let at = 0; at < width; at++) {
    const gap = targets[a * width + at] - targets[b * width + at]
    if (gap) return gap
  }
  return 0
}

/** Samples with the same truth are in a random order. */
export const byTruth = (truths: Truths, samples: readonly number[], key: RandomKey): number[] =>
  randomFor(...key, 'order')
    .shuffle([...samples])
    .sort((a, b) => compareTruths(truths, a, b))

function countTruths(truths: Truths, samples: Iterable<number>): number {
  const different: number[] = []
  for (const sample of samples) {
    if (different.every((other) => compareTruths(truths, other, sample) !== 0)) different.push(sample)
    if (different.length === ENOUGH_TRUTHS) break
  }
  return different.length
}

/** Among one patient's samples every part has the same diagnosis, so a swap there would take nothing away. `known` are those that the model is for. */
export function donorsFor(
  truths: Truths,
  heldOut: readonly number[],
  key: RandomKey,
  known: readonly number[] = range(truths.labels.length),
): Donors {
  if (known.length < 2) throw new InputError('There is only one sample, so there is no other to take its parts from.')
  const areFromAll = heldOut.length < 2 || countTruths(truths, heldOut) < countTruths(truths, known)
  return { pool: byTruth(truths, areFromAll ? known : heldOut, key), areFromAll }
}

/** `count` of a list that is in the order of its truths, so that each truth keeps its share. */
export const evenlyFrom = (ordered: readonly number[], count: number): number[] =>
  range(count).map((place) => ordered[Math.floor(((place + 0.5) * ordered.length) / count)])

/**
 * A donor for each of `samples`, which are in the order of their truths. Every truth gets donors of every truth in their
 * shares, as independent draws would give only on average.
 */
export function pairUp(samples: readonly number[], pool: readonly number[], key: RandomKey): number[] {
  const start = randomFor(...key, 'donors').uniform()
  return samples.map((sample, place) => {
    const at = Math.floor(((start + place * GOLDEN_STEP) % 1) * pool.length)
    return pool[at] === sample ? pool[(at + 1) % pool.length] : pool[at]
  })
}
