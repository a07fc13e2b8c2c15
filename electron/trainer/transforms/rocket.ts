// MiniRocket (Dempster and others, 2021), and MultiRocket's wider pooling of the same kernels (Tan and others, 2022).
import { mean, range } from '#shared/arrays'
import { randomFor, type Random } from '#shared/random'
import { ROCKET, TAPS } from '../kernels/kernels'
import { rocketGraph } from './rocket-graph'
import { FINEST, type Block, type Transform } from './transform'
import { magnitudeOf } from './views'

const TRIPLES = range(TAPS).flatMap((a) =>
  range(TAPS).flatMap((b) => range(TAPS).flatMap((c) => (a < b && b < c ? [[a, b, c]] : []))),
)
const MOST_DILATIONS = 32
const MOST_CHANNELS = 9
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2

/** The ramp's width, as a share of how far the outputs at a dilation spread. */
const RAMP = 0.01

/** An export holds each of a block's biases beside every point. */
const BLOCK = { mostBiases: 2048, mostValues: 2 ** 21 }

/** Each dilation, with the biases that every kernel gets at it. */
export function dilationsFor(length: number, perKernel: number): { dilation: number; biases: number }[] {
  const listed = Math.min(perKernel, MOST_DILATIONS)
  const all = range(listed).map((index) =>
    Math.floor(((length - 1) / (TAPS - 1)) ** (index / Math.max(1, listed - 1)) + 1e-9),
  )
  const shares = [...new Set(all)].map((dilation) => ({
    dilation,
    biases: Math.floor((all.filter((own) => own === dilation).length * perKernel) / listed),
  }))
  const left = shares.reduce((rest, { biases }) => rest - biases, perKernel)
  for (const index of range(left)) shares[index % shares.length].biases++
  return shares
}

function drawChannels(order: number[], random: Random): number[] {
  const count = Math.floor(2 ** (random.uniform() * Math.log2(Math.min(order.length, MOST_CHANNELS) + 1)))
  for (let at = 0; at < count; at++) {
    const other = at + Math.floor(random.uniform() * (order.length - at))
    const drawn = order[other]
    order[other] = order[at]
    order[at] = drawn
  }
  return order.slice(0, count)
}

function tableFor(channels: number, length: number, perKernel: number, random: Random): Int32Array {
  const dilations = dilationsFor(length, perKernel)
  const table = new Int32Array(dilations.length * TRIPLES.length * ROCKET.width)
  const order = range(channels)
  dilations.forEach(({ dilation, biases }, level) =>
    TRIPLES.forEach((taps, kernel) => {
      const row = (level * TRIPLES.length + kernel) * ROCKET.width
      const drawn = drawChannels(order, random)
      table[row + ROCKET.dilation] = dilation
      table.set(taps, row + ROCKET.taps)
      table[row + ROCKET.margin] = ((level + kernel) % 2) * 4 * dilation
      table[row + ROCKET.biases] = biases
      table[row + ROCKET.channelCount] = drawn.length
      table.set(drawn, row + ROCKET.channels)
    }),
  )
  return table
}

/** A tenth of the least step that a count or a position could take. */
function floorsFor(
  table: Int32Array,
  slopes: Float32Array,
  length: number,
  statistics: number,
  biases: number,
): Float32Array {
  const floors = new Float32Array(biases * statistics).fill(0.1)
  let at = 0
  slopes.forEach((slope, kernel) => {
    const pooled = length - 2 * table[kernel * ROCKET.width + ROCKET.margin]
    for (let bias = table[kernel * ROCKET.width + ROCKET.biases]; bias > 0; bias--, at += statistics) {
      floors[at] /= pooled
      if (statistics > 1) floors[at + 1] = 1 / slope
    }
  })
  return floors
}

/** `features` is what the paper asks for with one statistic. The series must have nine points. */
export const rocket = (features: number, statistics: 1 | 4): Transform => ({
  fit(series, { kernels, channels, length }, key, most) {
    const random = randomFor(...key)
    const perKernel = Math.max(1, Math.floor(Math.min(features, most / statistics) / TRIPLES.length))
    const table = tableFor(channels, length, perKernel, random)
    const cases = new Int32Array(table.length / ROCKET.width).map(() => random.uniform() * series.count)
    const biases = new Float32Array(perKernel * TRIPLES.length)
    const shares = biases.map((_, index) => ((index + 1) * GOLDEN_RATIO) % 1)
    const slopes = new Float32Array(cases.length)
    kernels.rocketQuantiles({ series, table, cases, shares, biases, spreads: slopes })
    const finest = FINEST * magnitudeOf(series)
    for (let first = 0; first < slopes.length; first += TRIPLES.length) {
      const ofDilation = slopes.subarray(first, first + TRIPLES.length)
      ofDilation.fill(1 / Math.max(finest, RAMP * mean([...ofDilation])))
    }
    return { table: Float32Array.from(table), biases, slopes }
  },

  blocks(fitted, { kernels, length }) {
    const all = new Int32Array(fitted.table)
    const mostBiases = Math.min(BLOCK.mostBiases, Math.max(TRIPLES.length, BLOCK.mostValues / length))
    const blocks: Block[] = []
    for (let kernel = 0, bias = 0; kernel < fitted.slopes.length;) {
      const from = { kernel, bias }
      while (kernel < fitted.slopes.length && bias - from.bias < mostBiases) {
        bias += all[kernel++ * ROCKET.width + ROCKET.biases]
      }
      const own = {
        table: all.subarray(from.kernel * ROCKET.width, kernel * ROCKET.width),
        biases: fitted.biases.subarray(from.bias, bias),
        slopes: fitted.slopes.subarray(from.kernel, kernel),
        statistics,
      }
      blocks.push({
        floors: floorsFor(own.table, own.slopes, length, statistics, own.biases.length),
        write: (series, into) => kernels.rocket({ ...own, series, into }),
        graph: (signal) => rocketGraph(signal, own),
      })
    }
    return blocks
  },
})
