// It rounds to float32 wherever the C++ does, so that both grow the very same trees.
import { range, sum } from '#shared/arrays'
import { BUNDLE, CUT, NODE, type Kernels, type TreeJob } from '../kernels'

const { fround, imul } = Math

interface Split {
  feature: number
  cost: number
  threshold: number
  range: number
}

/** The cost of a split, from which of the node's samples go left. */
type Criterion = (goesLeft: Uint8Array) => number

function scramble(bits: number): number {
  const once = imul(bits ^ (bits >>> 16), 0x85ebca6b)
  const twice = imul(once ^ (once >>> 13), 0xc2b2ae35)
  return (twice ^ (twice >>> 16)) >>> 0
}

const entropyOf = (count: number): number => (count > 0 ? fround(count * Math.log(count)) : 0)
const entropiesOf = (left: number, all: number): number => fround(entropyOf(left) + entropyOf(all - left))

/** Undefined for a pure node, as is the next. */
function byEntropy(classes: Int32Array, rows: Int32Array): Criterion | undefined {
  const ends = range(rows.length)
    .filter((at) => at + 1 === rows.length || classes[rows[at]] !== classes[rows[at + 1]])
    .map((at) => at + 1)
  if (ends.length <= 1) return undefined
  return (goesLeft) => {
    let cost = 0
    let left = 0
    let at = 0
    for (const end of ends) {
      const all = end - at
      let own = 0
      while (at < end) own += goesLeft[at++]
      left += own
      cost = fround(cost - entropiesOf(own, all))
    }
    return fround(cost + entropiesOf(left, rows.length))
  }
}

function byVariance({ targets = new Float32Array(), outputs }: TreeJob, rows: Int32Array): Criterion | undefined {
  const centred = range(outputs).flatMap((output) => {
    const own = Float32Array.from(rows, (row) => targets[row * outputs + output])
    const mean = sum(own) / own.length
    return own.some((value) => value !== own[0]) ? [own.map((value) => value - mean)] : []
  })
  if (centred.length === 0) return undefined
  return (goesLeft) => {
    let squares = 0
    for (const own of centred) {
      const total = own.reduce((before, value, at) => fround(before + goesLeft[at] * value), 0)
      squares = fround(squares + fround(total * total))
    }
    const left = sum(goesLeft)
    return -fround(squares / Math.max(fround(left * (rows.length - left)), 1))
  }
}

function valuesOf({ features, samples }: TreeJob, feature: number, rows: Int32Array, into: Float32Array): Float32Array {
  const first = Math.floor(feature / BUNDLE) * samples * BUNDLE + (feature % BUNDLE)
  for (let at = 0; at < rows.length; at++) into[at] = features[first + rows[at] * BUNDLE]
  return into
}

/** Draws on beyond its share while nothing varies. `bundles` stays shuffled from one node to the next. */
function search(job: TreeJob, rows: Int32Array, key: number, bundles: number[]): Split | undefined {
  const costOf = job.classes ? byEntropy(job.classes, rows) : byVariance(job, rows)
  if (!costOf) return undefined
  const values = new Float32Array(rows.length)
  const goesLeft = new Uint8Array(rows.length)
  let best: Split | undefined
  for (let drawn = 0; drawn < bundles.length && (drawn < job.draws || !best); drawn++) {
    const other = drawn + Math.floor((scramble(key + drawn) * (bundles.length - drawn)) / 2 ** 32)
    const bundle = bundles[other]
    bundles[other] = bundles[drawn]
    bundles[drawn] = bundle
    for (let lane = 0; lane < BUNDLE; lane++) {
      const feature = bundle * BUNDLE + lane
      let low = Infinity
      let high = -Infinity
      for (const value of valuesOf(job, feature, rows, values)) {
        low = Math.min(low, value)
        high = Math.max(high, value)
      }
      const span = fround(high - low)
      const share = (scramble(scramble(~key + drawn) + lane) >>> 8) / 2 ** 24
      const threshold = fround(low + fround(share * span))
      if (span <= job.floors[feature] || threshold >= high) continue
      for (let at = 0; at < rows.length; at++) goesLeft[at] = Number(values[at] <= threshold)
      const cost = costOf(goesLeft)
      if (cost < (best?.cost ?? Infinity)) best = { feature, cost, threshold, range: span }
    }
  }
  return best
}

function growTree(job: TreeJob, tree: number): void {
  const order = job.orders.subarray(tree * job.samples)
  const nodes = job.nodes.subarray(tree * 2 * job.samples * NODE.width)
  const cuts = job.cuts.subarray(tree * 2 * job.samples * CUT.width)
  const bundles = range(job.floors.length / BUNDLE)
  let count = 1
  nodes.set([-1, 0, 0, job.sizes[tree]])
  for (let index = 0; index < count; index++) {
    const start = nodes[index * NODE.width + NODE.start]
    const end = nodes[index * NODE.width + NODE.end]
    const rows = order.subarray(start, end)
    const key = scramble(job.seeds[tree] + imul(0x9e3779b9, index + 1))
    const split = rows.length < job.fewest ? undefined : search(job, rows, key, bundles)
    if (!split) continue
    const values = valuesOf(job, split.feature, rows, new Float32Array(rows.length))
    const left = rows.filter((_, at) => values[at] <= split.threshold)
    rows.set([...left, ...rows.filter((_, at) => values[at] > split.threshold)])
    nodes.set([split.feature, count], index * NODE.width)
    cuts.set([split.threshold, split.range], index * CUT.width)
    nodes.set([-1, 0, start, start + left.length, -1, 0, start + left.length, end], count * NODE.width)
    count += 2
  }
  job.counts[tree] = count
}

export const growTrees: Kernels['growTrees'] = (job) => job.seeds.forEach((_, tree) => growTree(job, tree))
