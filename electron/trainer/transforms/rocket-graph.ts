// The kernel `rocket` as a graph. Its tensors are [batch, time, biases].
import { range } from '#shared/arrays'
import { clip, constant, divide, multiply, plus, reduce, subtract } from '../engine/arithmetic'
import type { Node } from '../engine/ir'
import { concat, gather, reshape, slice } from '../engine/ops'
import { ROCKET, TAPS, type Kernels } from '../kernels/kernels'
import { dilatedConv } from './dilated'

type Job = Omit<Parameters<Kernels['rocket']>[0], 'series' | 'into'>

/** An output that is not pooled gets this added, which puts it below every bias. */
const SUNK = -1e30
const HUGE = 3e38

/** Kernels of one dilation and one margin, by their places in the table. */
interface Family {
  dilation: number
  margin: number
  kernels: number[]
}

function familiesOf({ table, slopes }: Job): Family[] {
  const families = new Map<string, Family>()
  for (const kernel of range(slopes.length)) {
    const dilation = table[kernel * ROCKET.width + ROCKET.dilation]
    const margin = table[kernel * ROCKET.width + ROCKET.margin]
    const family = families.get(`${dilation} ${margin}`) ?? { dilation, margin, kernels: [] }
    families.set(`${dilation} ${margin}`, family)
    family.kernels.push(kernel)
  }
  return [...families.values()]
}

function weightsOf({ table }: Job, kernels: readonly number[], channels: number): Float32Array {
  const weights = new Float32Array(TAPS * channels * kernels.length)
  kernels.forEach((kernel, filter) => {
    const row = table.subarray(kernel * ROCKET.width)
    for (const channel of row.subarray(ROCKET.channels, ROCKET.channels + row[ROCKET.channelCount])) {
      for (const tap of range(TAPS)) {
        const isDouble = row.subarray(ROCKET.taps, ROCKET.taps + 3).includes(tap)
        weights[(tap * channels + channel) * kernels.length + filter] = isDouble ? 2 : -1
      }
    }
  })
  return weights
}

/** y[t] = added[t] + kept[t] × y[t − 1], where kept[0] is 0. Each round joins neighbours, so the work is linear. */
function recur(kept: Node, added: Node): Node {
  const [, count, width] = kept.shape
  if (count === 1) return added
  const half = Math.ceil(count / 2)
  const every = (x: Node, first: number): Node =>
    gather(
      x,
      1,
      range(half).map((index) => Math.min(count - 1, Math.max(0, 2 * index + first))),
    )
  const keptAtEven = every(kept, 0)
  const keptAtOdd = every(kept, 1)
  const addedAtEven = added === kept ? keptAtEven : every(added, 0)
  const addedAtOdd = added === kept ? keptAtOdd : every(added, 1)
  const odd = recur(multiply(keptAtOdd, keptAtEven), plus(addedAtOdd, multiply(keptAtOdd, addedAtEven)))
  const before = gather(
    odd,
    1,
    range(half).map((index) => Math.max(0, index - 1)),
  )
  const both = reshape(concat([plus(addedAtEven, multiply(keptAtEven, before)), odd]), [2 * half, width])
  return 2 * half > count ? slice(both, 1, 0, count) : both
}

export function rocketGraph(signal: Node, job: Job): Node {
  const [, channels, length] = signal.shape
  const { table, biases, slopes } = job
  const families = familiesOf(job)
  const kernelOf = range(slopes.length).flatMap((kernel) =>
    new Array<number>(table[kernel * ROCKET.width + ROCKET.biases]).fill(kernel),
  )
  const columns = new Map(families.flatMap(({ kernels }) => kernels).map((kernel, column) => [kernel, column]))
  const byBias = (valueOf: (kernel: number, bias: number) => number): Node =>
    constant([1, 1, biases.length], kernelOf.map(valueOf))
  const byTime = (valueOf: (t: number) => number): Node => constant([1, length, 1], range(length).map(valueOf))
  const marginOf = (kernel: number): number => table[kernel * ROCKET.width + ROCKET.margin]

  const convolved = families.map(({ dilation, kernels }) =>
    dilatedConv(signal, dilation, weightsOf(job, kernels, channels)),
  )
  function outputsWithout(ends: number): Node {
    const sunk = families.map(({ margin }, family) =>
      margin + ends === 0
        ? convolved[family]
        : plus(
            convolved[family],
            byTime((t) => (Math.min(t, length - 1 - t) < margin + ends ? SUNK : 0)),
          ),
    )
    return gather(
      concat(sunk),
      2,
      kernelOf.map((kernel) => columns.get(kernel) ?? 0),
    )
  }
  const feet = byBias((kernel, bias) => biases[bias] * slopes[kernel] - 0.5)
  const slope = byBias((kernel) => slopes[kernel])
  const shareAbove = (outputs: Node): Node => clip(subtract(multiply(outputs, slope), feet), 0, 1)

  const outputs = outputsWithout(0)
  const above = shareAbove(outputs)
  const count = reduce('sum', above, 1)
  const ppv = divide(
    count,
    byBias((kernel) => length - 2 * marginOf(kernel)),
  )
  if (job.statistics === 1) return reshape(ppv, [biases.length])

  const divisor = clip(count, 1, HUGE)
  const meanOf = (values: Node, shift: Node): Node =>
    divide(plus(reduce('sum', multiply(above, values), 1), multiply(count, shift)), divisor)
  const mpv = meanOf(
    outputs,
    byBias((_, bias) => biases[bias]),
  )
  const places = meanOf(
    byTime((t) => t + 1),
    byBias((kernel) => -marginOf(kernel)),
  )
  const inside = shareAbove(outputsWithout(1))
  const lspv = plus(reduce('max', recur(inside, inside), 1), 1)
  const all = [ppv, mpv, subtract(places, 1), lspv].map((own) => reshape(own, [biases.length, 1]))
  return reshape(concat(all), [4 * biases.length])
}
