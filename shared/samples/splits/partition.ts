// Ways to divide samples into parts of given shares. Each returns the samples of every part.
import { sum } from '../../arrays'
import type { Random } from '../../random'
import { Balance, type Group } from './balance'

export type Parts = number[][]

function keyCountOf(samples: readonly number[], keys: ArrayLike<number>): number {
  let most = -1
  for (const sample of samples) if (keys[sample] > most) most = keys[sample]
  return most + 1
}

/** In the order of their first samples. Keys are whole numbers from 0. */
export function gatherBy(samples: readonly number[], keys: ArrayLike<number>): number[][] {
  const gathered: number[][] = []
  const places = new Int32Array(keyCountOf(samples, keys)).fill(-1)
  for (const sample of samples) {
    const key = keys[sample]
    if (places[key] < 0) places[key] = gathered.push([sample]) - 1
    else gathered[places[key]].push(sample)
  }
  return gathered
}

/** Gives each sample in turn to the part that is furthest behind its share, so every stretch is shared fairly too. */
function deal(ordered: readonly number[], shares: readonly number[]): Parts {
  const parts: Parts = shares.map(() => [])
  // Equal parts simply take turns, which saves a search of all of them for each sample.
  const areEqual = shares.every((share) => share === shares[0])
  const lagOf = (part: number): number => (parts[part].length + 0.5) / shares[part]
  ordered.forEach((sample, place) => {
    let next = areEqual ? place % parts.length : 0
    for (let part = 1; !areEqual && part < parts.length; part++) if (lagOf(part) < lagOf(next)) next = part
    parts[next].push(sample)
  })
  for (const empty of parts.filter((part) => part.length === 0)) {
    const largest = parts.reduce((a, b) => (b.length > a.length ? b : a))
    if (largest.length > 1) empty.push(...largest.splice(0, 1))
  }
  return parts
}

export const atRandom = (samples: readonly number[], shares: readonly number[], random: Random): Parts =>
  deal(random.shuffle([...samples]), shares)

export function stratified(
  samples: readonly number[],
  labels: Int32Array,
  shares: readonly number[],
  random: Random,
): Parts {
  const ordered: number[] = []
  for (const members of gatherBy(samples, labels)) for (const sample of random.shuffle(members)) ordered.push(sample)
  return deal(ordered, shares)
}

const IMPROVING_PASSES = 4
/** With many groups the first placement is already close, so each tries only a few swaps, or none. */
const SWAP_TRIALS = 40_000

function describeGroups(samples: readonly number[], labels: Int32Array, groups: Int32Array, classes: number): Group[] {
  const totals = new Int32Array(classes)
  for (const sample of samples) totals[labels[sample]]++
  const amounts = new Float64Array(classes)
  return gatherBy(samples, groups).map((members) => {
    const own: number[] = []
    for (const sample of members) {
      const label = labels[sample]
      if (amounts[label] === 0) own.push(label)
      amounts[label] += 1 / totals[label]
    }
    const group = { members, labels: own, amounts: own.map((label) => amounts[label]), part: 0 }
    for (const label of own) amounts[label] = 0
    return group
  })
}

/** Offers each group every other part, and a swap with each of the next `reach`. Returns whether any moved. */
function improve(all: readonly Group[], balance: Balance, reach: number): boolean {
  let hasMoved = false
  for (const [index, group] of all.entries()) {
    const before = group.part
    if (balance.sizes[before] > 1) {
      balance.remove(group)
      balance.addWhereBest(group)
      hasMoved ||= group.part !== before
    }
    const end = Math.min(all.length, index + 1 + reach)
    for (let other = index + 1; other < end; other++) {
      if (all[other].part !== group.part && balance.swapIfBetter(group, all[other])) hasMoved = true
    }
  }
  return hasMoved
}

/**
 * Never divides a group, and leaves no part empty. Groups are placed in random order and then moved and swapped while
 * that helps, so another seed gives other folds. Needs as many groups as parts.
 */
export function byGroup(
  samples: readonly number[],
  { labels, groups }: { labels: Int32Array; groups: Int32Array },
  shares: readonly number[],
  random: Random,
): Parts {
  const classes = keyCountOf(samples, labels)
  const all = random.shuffle(describeGroups(samples, labels, groups, classes))
  const balance = new Balance(shares, classes)
  all.forEach((group, index) => (index < shares.length ? balance.add(group, index) : balance.addWhereBest(group)))

  const reach = Math.floor(SWAP_TRIALS / sum(all.map((group) => Math.ceil(group.labels.length / 8))))
  for (let pass = 0; reach > 0 && pass < IMPROVING_PASSES; pass++) if (!improve(all, balance, reach)) break
  const parts: Parts = shares.map(() => [])
  for (const { part, members } of all) for (const sample of members) parts[part].push(sample)
  return parts
}

/** How many different units the samples have. */
export function countOf(samples: readonly number[], units: Int32Array): number {
  const isSeen = new Uint8Array(keyCountOf(samples, units))
  let count = 0
  for (const sample of samples) {
    count += 1 - isSeen[units[sample]]
    isSeen[units[sample]] = 1
  }
  return count
}
