// QUANT (Dempster and others, 2024): quantiles of fixed intervals of a signal, its differences and its spectrum.
import { range, sum } from '#shared/arrays'
import { constant, largest, mean, multiply, plus, subtract } from '../engine/arithmetic'
import type { Node } from '../engine/ir'
import { concat, gather, reshape } from '../engine/ops'
import { quantileCount } from '../kernels/kernels'
import { magnitudes } from './fourier'
import { FINEST, type Transform } from './transform'
import { asItIs, atLeast, difference, inTurn, magnitudeOf, onView, smoothed, type View } from './views'

const DEPTH = 6

export interface Interval {
  start: number
  width: number
}

/** Halves, quarters and so on, and the same moved along by half of one. */
export const intervalsOf = (length: number): Interval[] =>
  range(Math.min(DEPTH, Math.floor(Math.log2(length)) + 1)).flatMap((level) => {
    const count = 2 ** level
    const edges = range(count + 1).map((index) => Math.floor((index * length) / count))
    const plain = range(count).map((index) => ({ start: edges[index], width: edges[index + 1] - edges[index] }))
    const lowerMedian = plain.map(({ width }) => width).sort((a, b) => a - b)[(count - 1) >> 1]
    const shift = Math.ceil(length / (2 * count))
    const moved = lowerMedian > 1 ? plain.slice(0, -1) : []
    return [...plain, ...moved.map(({ start, width }) => ({ start: start + shift, width }))]
  })

/** Of intervals of one width, as [batch, channels, features]. */
function quantilesGraph(signal: Node, starts: readonly number[], width: number): Node {
  const channels = signal.shape[1]
  const points = starts.flatMap((start) => range(width).map((offset) => start + offset))
  const values = reshape(gather(signal, 2, points), [channels * starts.length, width])
  const falling = largest(values, width)
  const count = quantileCount(width)
  const places = range(count).map((index) => (width - 1) * (count === 1 ? 0.5 : index / (count - 1)))
  const [low, high] = [Math.floor, Math.ceil].map((round) =>
    gather(
      falling,
      2,
      places.map((place) => width - 1 - round(place)),
    ),
  )
  const each = (valueOf: (place: number, index: number) => number): Node => constant([1, 1, count], places.map(valueOf))
  const quantiles = plus(
    low,
    multiply(
      subtract(high, low),
      each((place) => place % 1),
    ),
  )
  const roughly = mean(values)
  const means = multiply(
    plus(roughly, mean(subtract(values, roughly))),
    each((_, index) => index % 2),
  )
  return reshape(subtract(quantiles, means), [channels, starts.length * count])
}

/** `floor` is in the units of the signal, times `gain` for what the view does to its rounding. */
const quantilesOf = (view: View, gain: number): Transform =>
  onView(view, {
    fit: () => ({}),
    blocks({ floor: [floor] }, { kernels, channels, length }) {
      // By width, so that an export sorts all of one width at once.
      const intervals = intervalsOf(length).sort((a, b) => b.width - a.width)
      const starts = Int32Array.from(intervals, ({ start }) => start)
      const widths = Int32Array.from(intervals, ({ width }) => width)
      const features = channels * sum(widths.map(quantileCount))
      const graph = (signal: Node): Node => {
        const parts = [...new Set(widths)].map((width) =>
          quantilesGraph(signal, [...starts.filter((_, index) => widths[index] === width)], width),
        )
        return reshape(concat(parts), [features])
      }
      return [
        {
          floors: new Float32Array(features).fill(floor * gain),
          write: (series, into) => kernels.quantiles({ series, starts, widths, into }),
          graph,
        },
      ]
    },
  })

export const quant = onView(atLeast(3), {
  fit: (cases) => ({ floor: Float32Array.of(FINEST * magnitudeOf(cases)) }),
  blocks: (fitted, bench) =>
    [
      quantilesOf(asItIs, 1),
      quantilesOf(inTurn(difference, smoothed), 0.5),
      quantilesOf(inTurn(difference, difference), 1),
      quantilesOf(magnitudes, Math.sqrt(bench.length)),
    ].flatMap((transform) => transform.blocks(fitted, bench)),
})
