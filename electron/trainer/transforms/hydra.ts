// Hydra (Dempster and others, 2023): groups of random kernels, and how often each has the largest or the smallest output.
import { range, sum } from '#shared/arrays'
import { randomFor, type Random } from '#shared/random'
import { clip, divide, max, min, multiply, plus, reduce, sqrt, subtract } from '../engine/arithmetic'
import type { Node } from '../engine/ir'
import { concat, relu, reshape } from '../engine/ops'
import { RIVALS, TAPS, type Kernels, type Series } from '../kernels/kernels'
import { dilatedConv } from './dilated'
import { FINEST, joined, type Transform } from './transform'
import { firstOf, magnitudeOf } from './views'

type Job = Omit<Parameters<Kernels['hydra']>[0], 'series' | 'into'>

/** At each dilation, for the series and again for its difference. */
const GROUPS = 32
const MOST_CHANNELS = 8
/** The ramp's width, as a share of the usual step between two taps; and the soft count's knee, in such widths. */
const RAMP = 0.002
const KNEE = 20
const MEASURED_CASES = 32
const HUGE = 3e38

const dilationsOf = (length: number): number[] =>
  range(1 + Math.floor(Math.log2((length - 1) / (TAPS - 1)))).map((level) => 2 ** level)

function drawKernel(random: Random): Float32Array {
  const draws = range(TAPS).map(() => random.normal())
  const mean = sum(draws) / TAPS
  const size = sum(draws.map((draw) => Math.abs(draw - mean)))
  return Float32Array.from(draws, (draw) => (draw - mean) / size)
}

function usualStep({ values, count, channels, length }: Series, dilation: number): number {
  let total = 0
  for (let start = 0; start < count * channels * length; start += length) {
    for (let at = start + dilation; at < start + length; at++) total += Math.abs(values[at] - values[at - dilation])
  }
  return total / (count * channels * (length - dilation))
}

function hydraGraph(signal: Node, { weights, channels, dilation, groups, width, knee }: Job): Node {
  const [, inputs, length] = signal.shape
  const filters = groups * RIVALS
  const dense = new Float32Array(TAPS * inputs * filters)
  channels.forEach((channel, drawn) => {
    const first = Math.floor((drawn * groups) / channels.length) * RIVALS
    for (let filter = first; filter < first + RIVALS; filter++) {
      for (const tap of range(TAPS)) {
        dense[(tap * inputs + channel) * filters + filter] += weights[filter * TAPS + tap] / width
      }
    }
  })
  const outputs = reshape(dilatedConv(signal, dilation, dense), [length, groups, RIVALS])
  const largest = max(outputs)
  const soft = multiply(relu(subtract(outputs, subtract(largest, 1))), multiply(largest, width))
  const hard = relu(subtract(plus(min(outputs), 1), outputs))
  function rootOfTotal(shares: Node, own: number): Node {
    const counts = relu(reshape(reduce('sum', shares, 1), [filters]))
    return divide(counts, sqrt(clip(counts, own, HUGE)))
  }
  return concat([rootOfTotal(soft, knee), rootOfTotal(hard, 1)])
}

/** The series must have nine points. */
export const hydra: Transform = {
  fit(cases, { channels, length }, key, most) {
    const random = randomFor(...key)
    const dilations = dilationsOf(length)
    const groups = Math.max(1, Math.min(GROUPS, Math.floor(most / (2 * RIVALS * dilations.length))))
    const perGroup = channels === 1 ? 1 : Math.min(MOST_CHANNELS, Math.max(2, channels >> 1))
    const measured = firstOf(cases, MEASURED_CASES)
    const finest = FINEST * magnitudeOf(cases)
    return {
      weights: joined(range(dilations.length * groups * RIVALS).map(() => drawKernel(random))),
      channels: new Float32Array(dilations.length * groups * perGroup).map(() =>
        Math.floor(random.uniform() * channels),
      ),
      widths: Float32Array.from(dilations, (dilation) => Math.max(finest, RAMP * usualStep(measured, dilation))),
    }
  },

  blocks({ weights, channels, widths }, { kernels }) {
    const groups = weights.length / widths.length / RIVALS / TAPS
    const partOf = (all: Float32Array, level: number): Float32Array =>
      all.subarray((level * all.length) / widths.length, ((level + 1) * all.length) / widths.length)
    return Array.from(widths, (width, level) => {
      const job = {
        weights: partOf(weights, level),
        channels: new Int32Array(partOf(channels, level)),
        dilation: 2 ** level,
        groups,
        width,
        knee: KNEE * width,
      }
      // The root of a count that is at its knee.
      const knees = new Float32Array(2 * groups * RIVALS).fill(1).fill(Math.sqrt(job.knee), 0, groups * RIVALS)
      return {
        floors: knees.map((knee) => knee / 20),
        gates: knees.map((knee) => 1 / knee),
        write: (series, into) => kernels.hydra({ ...job, series, into }),
        graph: (signal) => hydraGraph(signal, job),
      }
    })
  },
}
