// How evenly whole groups spread the classes over some parts.

/** A group as what it adds to a part: for each of its classes, its share of all that class's samples. */
export interface Group {
  members: number[]
  labels: number[]
  amounts: number[]
  part: number
}

/** Costs that differ by less are equal. */
const TOLERANCE = 1e-12

/** Keeps Σ (a part's share of a class − the part's due)² / its due low, over parts and classes. */
export class Balance {
  readonly sizes: number[]
  private readonly held: Float64Array[]
  /** By class, and all 0 between calls. */
  private readonly scratch: Float64Array

  constructor(
    private readonly shares: readonly number[],
    classes: number,
  ) {
    this.sizes = shares.map(() => 0)
    this.held = shares.map(() => new Float64Array(classes))
    this.scratch = new Float64Array(classes)
  }

  add(group: Group, part: number): void {
    const { labels, amounts } = group
    const held = this.held[part]
    for (let at = 0; at < labels.length; at++) held[labels[at]] += amounts[at]
    this.sizes[part]++
    group.part = part
  }

  remove({ labels, amounts, part }: Group): void {
    const held = this.held[part]
    for (let at = 0; at < labels.length; at++) held[labels[at]] -= amounts[at]
    this.sizes[part]--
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

  /** Returns whether it did. */
  swapIfBetter(a: Group, b: Group): boolean {
    if (this.costOfSwapping(a, b) > -TOLERANCE) return false
    const partOfA = a.part
    this.remove(a)
    this.remove(b)
    this.add(a, b.part)
    this.add(b, partOfA)
    return true
  }

  private costOfAdding({ labels, amounts }: Group, part: number): number {
    const due = this.shares[part]
    const held = this.held[part]
    let cost = 0
    for (let at = 0; at < labels.length; at++) {
      cost += (amounts[at] * (2 * (held[labels[at]] - due) + amounts[at])) / due
    }
    return cost
  }

  /** Nearly every swap that is tried is no better, so this changes nothing. */
  private costOfSwapping(a: Group, b: Group): number {
    const gains = this.scratch
    for (let at = 0; at < b.labels.length; at++) gains[b.labels[at]] = b.amounts[at]
    for (let at = 0; at < a.labels.length; at++) gains[a.labels[at]] -= a.amounts[at]
    return this.takeGains(a.labels, a.part, b.part) + this.takeGains(b.labels, a.part, b.part)
  }

  /** The cost of moving the scratch's amounts of these classes between two parts. Clears them, so that none counts twice. */
  private takeGains(labels: readonly number[], to: number, from: number): number {
    const gains = this.scratch
    const gaining = this.held[to]
    const losing = this.held[from]
    const perGained = 1 / this.shares[to]
    const perLost = 1 / this.shares[from]
    let cost = 0
    for (let at = 0; at < labels.length; at++) {
      const label = labels[at]
      const gain = gains[label]
      cost += gain * ((2 * gaining[label] + gain) * perGained - (2 * losing[label] - gain) * perLost)
      gains[label] = 0
    }
    return cost
  }
}
