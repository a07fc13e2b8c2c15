// Ways to divide samples into parts of given shares. Each returns the samples of every part.
import { sum } from '../../arrays'
import type { Random } from '../../random'

export type Parts = number[][]

export function gatherBy(samples: readonly number[], keys: ArrayLike<number>): number[][] {
  const gathered = new Map<number, number[]>()
  for (const sample of samples) {
    const members = gathered.get(keys[sample])
    if (members) members.push(sample)
    else gathered.set(keys[sample], [sample])
  }
  return [...gathered.values()]
}

/** Gives each sample in turn to the part that is furthest behind its share, so every stretch is shared fairly too. */
function deal(ordered: readonly number[], shares: readonly number[]): Parts {
  const parts: Parts = shares.map(() => [])
  for (const sample of ordered) {
    let next = 0
    for (let part = 1; part < parts.length; part++) {
      if ((parts[part].length + 0.5) / shares[part] < (parts[next].length + 0.5) / shares[next]) next = part
    }
    parts[next].push(sample)
  }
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
  return deal(
    gatherBy(samples, labels).flatMap((members) => random.shuffle(members)),
    shares,
  )
}

/** A group as what it adds to a part: for each of its classes, its share of all that class's samples. */
interface Group {
  members: number[]
  profile: Map<number, number>
  part: number
}

/** Keeps Σ (a part's share of a class − the part's due)² / its due low, over parts and classes. */
class Balance {
  readonly sizes: number[]
  private readonly held: Float64Array[]

  constructor(
    private readonly shares: readonly number[],
    classes: number,
  ) {
    this.sizes = shares.map(() => 0)
    this.held = shares.map(() => new Float64Array(classes))
  }

  costOfAdding({ profile }: Group, part: number): number {
    const due = this.shares[part]
    let cost = 0
    for (const [label, amount] of profile) cost += (amount * (2 * (this.held[part][label] - due) + amount)) / due
    return cost
  }

  /** Returns the change in cost, as `remove` does. */
  add(group: Group, part: number): number {
    const cost = this.costOfAdding(group, part)
    for (const [label, amount] of group.profile) this.held[part][label] += amount
    this.sizes[part]++
    group.part = part
    return cost
  }

  remove(group: Group): number {
    for (const [label, amount] of group.profile) this.held[group.part][label] -= amount
    this.sizes[group.part]--
    return -this.costOfAdding(group, group.part)
  }

  /** Of parts that are equally good, the one with the fewest groups for its share. */
  addWhereBest(group: Group): void {
    const { shares, sizes } = this
    let best = 0
    let least = this.costOfAdding(group, 0)
    for (let part = 1; part < shares.length; part++) {
      const cost = this.costOfAdding(group, part)
      const isEmptier = sizes[part] / shares[part] < sizes[best] / shares[best]
      if (cost < least - TOLERANCE || (cost <= least + TOLERANCE && isEmptier)) {
        best = part
        least = cost
      }
    }
    this.add(group, best)
  }

  swap(a: Group, b: Group): number {
    const partOfA = a.part
    const partOfB = b.part
    return this.remove(a) + this.remove(b) + this.add(a, partOfB) + this.add(b, partOfA)
  }
}

const TOLERANCE = 1e-12
const IMPROVING_PASSES = 4
/** With many groups the first placement is already close, so each tries only a few swaps, or none. */
const SWAP_TRIALS = 40_000

function describeGroups(samples: readonly number[], labels: Int32Array, groups: Int32Array): Group[] {
  const totals: number[] = []
  for (const sample of samples) totals[labels[sample]] = (totals[labels[sample]] ?? 0) + 1
  return gatherBy(samples, groups).map((members) => {
    const profile = new Map<number, number>()
    for (const sample of members) {
      profile.set(labels[sample], (profile.get(labels[sample]) ?? 0) + 1 / totals[labels[sample]])
    }
    return { members, profile, part: 0 }
  })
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
  const all = random.shuffle(describeGroups(samples, labels, groups))
  const balance = new Balance(shares, 1 + labels.reduce((a, b) => Math.max(a, b), 0))
  all.forEach((group, index) => (index < shares.length ? balance.add(group, index) : balance.addWhereBest(group)))

  const reach = Math.floor(SWAP_TRIALS / sum(all.map(({ profile }) => Math.ceil(profile.size / 8))))
  for (let pass = 0; reach > 0 && pass < IMPROVING_PASSES; pass++) {
    for (const [index, group] of all.entries()) {
      if (balance.sizes[group.part] > 1) {
        balance.remove(group)
        balance.addWhereBest(group)
      }
      for (const other of all.slice(index + 1, index + 1 + reach)) {
        if (other.part !== group.part && balance.swap(group, other) > -TOLERANCE) balance.swap(group, other)
      }
    }
  }
  return shares.map((_, part) => all.filter((group) => group.part === part).flatMap(({ members }) => members))
}
