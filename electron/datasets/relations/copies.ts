// Finds samples that are the same but for rounding or a little noise. Two count as copies only if they are far closer
// than each is to its other neighbours, so neither tight classes nor a table of a few small integers are taken for any.
import { median, range, spreadOver, tally } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { DisjointSets } from '#shared/samples/splits/sets'
import { MOST_PROBES, type Probes } from './probes'
import type { Values } from './values'

/** Neighbours are looked for among this many samples. The third nearest counts, since the first two may be copies. */
const REFERENCES = 256
const NEIGHBOUR = 3
/** A copy is at most this share of that neighbour's distance away. */
const NEAR = 0.15
/** One whose values are exactly another's, rounded, may be this far. */
const NEAR_IF_ROUNDED = 0.5
/** With fewer values, all may end in 0 by chance. */
const FEWEST_ROUNDED = 6
/** The pairs that may come so close by chance, in a whole dataset. */
const CHANCE_PAIRS = 0.05
/** Samples are sorted this many times, by random projections, and each is held against the last few before it. */
const SORTS = 6
const LOOK_BACK = 3

/** One value that is far off counts for little, since rounding may have erased a small feature. */
function distanceIn({ rows, width }: Probes, a: number, b: number): number {
  let total = 0
  for (let at = 0; at < width; at++) total += Math.min(2, Math.abs(rows[a * width + at] - rows[b * width + at]))
  return total / width
}

function meanGap(a: Float32Array, b: Float32Array): number {
  let total = 0
  for (let at = 0; at < a.length; at++) total += Math.abs(a[at] - b[at])
  return total / a.length
}

interface Neighbour {
  sample: number
  distance: number
}

class Neighbourhood {
  /** The share of a sample's distance from its neighbour below which another is its copy. */
  readonly near: number
  /** About the furthest that any sample is from its neighbour. */
  readonly widest: number
  private last: { of: number; neighbour: Neighbour } | undefined
  private readonly references: number[]

  constructor(
    private readonly probes: Probes,
    distinct: readonly number[],
  ) {
    this.references = spreadOver(distinct.length, Math.min(distinct.length, REFERENCES)).map((at) => distinct[at])
    const around = this.references
      .slice(0, 64)
      .map((sample) => this.nearest(sample, 16).map(({ distance }) => distance))
    // How fast the neighbours grow in number with distance gives the dimension that the data really has.
    const growth = median(around.map((own) => Math.log((own.at(-1) ?? 0) / own[NEIGHBOUR - 1]) || 0))
    const dimension = Math.max(1, Math.log(around[0].length / NEIGHBOUR) / growth || probes.width)
    const pairsWithin = ((distinct.length ** 2 / 2) * NEIGHBOUR) / this.references.length
    this.near = Math.min(NEAR, (CHANCE_PAIRS / pairsWithin) ** (1 / dimension))
    this.widest = Math.max(...around.map((own) => own.at(NEIGHBOUR - 1) ?? own[0]))
  }

  neighbourOf(sample: number): Neighbour {
    if (this.last?.of !== sample) {
      this.last = { of: sample, neighbour: this.nearest(sample, NEIGHBOUR).reduce((_, further) => further) }
    }
    return this.last.neighbour
  }

  private nearest(sample: number, count: number): Neighbour[] {
    const found: Neighbour[] = []
    for (const other of this.references) {
      const distance = distanceIn(this.probes, sample, other)
      if (other === sample || distance >= (found.at(count - 1)?.distance ?? Infinity)) continue
      found.push({ sample: other, distance })
      found.sort((a, b) => a.distance - b.distance).splice(count)
    }
    return found
  }
}

/** The signs of random projections, then one projection itself. Copies have keys that lie together. */
function sortKeys({ rows, width }: Probes, samples: readonly number[], round: number): Float64Array {
  const random = randomFor('copies', round)
  const weights = range(width).map(() => random.normal())
  const bits = Math.min(MOST_PROBES - 1, Math.ceil(Math.log2(samples.length)) + 2)
  const mixed = new Float64Array(MOST_PROBES)
  return Float64Array.from(samples, (sample) => {
    for (let at = 0; at < MOST_PROBES; at++) mixed[at] = at < width ? weights[at] * rows[sample * width + at] : 0
    // The Walsh-Hadamard transform gives as many projections as it takes values.
    for (let span = 1; span < MOST_PROBES; span *= 2) {
      for (let at = 0; at < MOST_PROBES; at++) {
        if (at & span) continue
        const other = mixed[at + span]
        mixed[at + span] = mixed[at] - other
        mixed[at] += other
      }
    }
    let key = 0
    for (let bit = 1; bit <= bits; bit++) key = 2 * key + Number(mixed[bit] > 0)
    return key + 0.5 + Math.atan(mixed[0]) / 4
  })
}

function joinNearCopies(
  values: Values,
  probes: Probes,
  distinct: readonly number[],
  around: Neighbourhood,
  sets: DisjointSets,
): void {
  function isRounding(a: number, b: number): boolean {
    const step = 10 ** -Math.min(probes.decimals[a], probes.decimals[b])
    const other = values.read(b)
    // A little over half a step, since the finer one may itself have been rounded.
    return values.read(a).every((value, at) => Math.abs(value - other[at]) <= 0.56 * step)
  }
  function areCopies(a: number, b: number): boolean {
    const distance = distanceIn(probes, a, b)
    const mayBeRounded = probes.decimals[a] !== probes.decimals[b] && probes.width >= FEWEST_ROUNDED
    if (distance > (mayBeRounded ? NEAR_IF_ROUNDED : around.near) * around.widest) return false
    const neighbour = around.neighbourOf(a)
    if (mayBeRounded && distance <= NEAR_IF_ROUNDED * neighbour.distance && isRounding(a, b)) return true
    if (Math.max(distance, probes.resolution / probes.width / 2) > around.near * neighbour.distance) return false
    const own = values.read(a)
    const gap = meanGap(own, values.read(b))
    // Two samples may be close only because both are faint.
    const level = new Float32Array(own.length).fill(own.reduce((total, value) => total + value) / own.length)
    return gap <= NEAR * meanGap(own, values.read(neighbour.sample)) && gap <= NEAR * meanGap(own, level)
  }
  for (const round of range(SORTS)) {
    const keys = sortKeys(probes, distinct, round)
    const order = range(distinct.length).sort((a, b) => keys[a] - keys[b])
    order.forEach((at, place) => {
      for (let back = Math.max(0, place - LOOK_BACK); back < place; back++) {
        const a = distinct[at]
        const b = distinct[order[back]]
        if (keys[at] - keys[order[back]] < 1 && sets.find(a) !== sets.find(b) && areCopies(a, b)) sets.join(a, b)
      }
    })
  }
}

/** A value that this many samples have, and this share of all, is a common reading and no copy. */
const COMMON_COUNT = 10
const COMMON_SHARE = 0.1

/** For each sample, the first of its copies. Undefined if there are none. Without values, only exact ones are found. */
export function findCopies(hashes: Float64Array, seen?: { values: Values; probes: Probes }): Int32Array | undefined {
  const firsts = new Map<number, number>()
  const exact = Int32Array.from(hashes, (hash, sample) => firsts.get(hash) ?? (firsts.set(hash, sample), sample))
  const distinct = [...firsts.values()].filter((sample) => !seen?.probes.isFlat[sample])
  const around =
    seen && distinct.length > NEIGHBOUR && seen.probes.width > 0 ? new Neighbourhood(seen.probes, distinct) : undefined
  const sets = new DisjointSets(hashes.length)
  const byChance = new Map<number, boolean>()
  function couldBeChance(sample: number): boolean {
    if (!seen || seen.probes.isFlat[sample]) return seen !== undefined
    const step = seen.probes.resolution / (seen.values.channels * seen.values.length) / 2
    return around
      ? step > around.near * around.neighbourOf(sample).distance
      : seen.values.channels * seen.values.length < 8
  }
  exact.forEach((first, sample) => {
    if (first === sample) return
    byChance.set(first, byChance.get(first) ?? couldBeChance(first))
    if (!byChance.get(first)) sets.join(first, sample)
  })
  if (seen && around) joinNearCopies(seen.values, seen.probes, distinct, around, sets)

  const roots = sets.roots()
  const sizes = tally(roots, roots.length)
  const copies = roots.map((root, sample) =>
    sizes[root] > Math.max(COMMON_COUNT, COMMON_SHARE * roots.length) ? sample : root,
  )
  return copies.some((first, sample) => first !== sample) ? copies : undefined
}
