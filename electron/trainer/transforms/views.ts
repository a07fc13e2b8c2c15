// Simple views of a signal that transforms are applied to, each in plain form and as a graph.
import { range } from '#shared/arrays'
import { mean, multiply, plus, subtract } from '../engine/arithmetic'
import type { Node } from '../engine/ir'
import { concat, gather, slice } from '../engine/ops'
import type { Kernels, Series } from '../kernels/kernels'
import type { Transform } from './transform'

export interface View {
  lengthOf(length: number): number
  of(series: Series, kernels: Kernels): Series
  graph(signal: Node): Node
}

/** Many blocks read one view of the same batch, or of the same node. */
export function once<From extends object, Rest extends unknown[], To>(
  make: (from: From, ...rest: Rest) => To,
): (from: From, ...rest: Rest) => To {
  const made = new WeakMap<From, To>()
  return (from, ...rest) => {
    const own = made.get(from) ?? make(from, ...rest)
    made.set(from, own)
    return own
  }
}

/** `write` fills one row from another: the `length` values of `from` at `start` go to `to` at `at`. */
export function byRows(
  lengthOf: View['lengthOf'],
  write: (from: Float32Array, start: number, length: number, to: Float32Array, at: number) => void,
  graph: View['graph'],
): View {
  return {
    lengthOf,
    of: once((series: Series) => {
      const length = lengthOf(series.length)
      const rows = series.count * series.channels
      const values = new Float32Array(rows * length)
      for (let row = 0; row < rows; row++) {
        write(series.values, row * series.length, series.length, values, row * length)
      }
      return { ...series, values, length }
    }),
    graph: once(graph),
  }
}

export const asItIs: View = { lengthOf: (length) => length, of: (series) => series, graph: (signal) => signal }

export const inTurn = (...views: readonly View[]): View => ({
  lengthOf: (length) => views.reduce((own, view) => view.lengthOf(own), length),
  of: (series, kernels) => views.reduce((own, view) => view.of(own, kernels), series),
  graph: (signal) => views.reduce((own, view) => view.graph(own), signal),
})

export function withZerosTo(signal: Node, length: number): Node {
  const missing = length - signal.shape[2]
  if (missing <= 0) return signal
  return concat([signal, multiply(gather(signal, 2, new Array<number>(missing).fill(0)), 0)])
}

/** A shorter signal gets zeros at its end. */
export function atLeast(least: number): View {
  const padded = byRows(
    (length) => Math.max(least, length),
    (from, start, length, to, at) => to.set(from.subarray(start, start + length), at),
    (signal) => withZerosTo(signal, least),
  )
  return { ...padded, of: (series, kernels) => (series.length < least ? padded.of(series, kernels) : series) }
}

export const difference = byRows(
  (length) => length - 1,
  (from, start, length, to, at) => {
    for (let t = 0; t + 1 < length; t++) to[at + t] = from[start + t + 1] - from[start + t]
  },
  (signal) => subtract(slice(signal, 2, 1, signal.shape[2] - 1), slice(signal, 2, 0, signal.shape[2] - 1)),
)

export const centred = byRows(
  (length) => length,
  (from, start, length, to, at) => {
    let total = 0
    for (let t = 0; t < length; t++) total += from[start + t]
    for (let t = 0; t < length; t++) to[at + t] = from[start + t] - total / length
  },
  (signal) => {
    // Twice, since one float32 sum leaves some of a large offset behind.
    const nearly = subtract(signal, mean(signal))
    return subtract(nearly, mean(nearly))
  },
)

const SMOOTHED = 5

/** The mean of five points, with each end repeated. */
export const smoothed = byRows(
  (length) => length,
  (from, start, length, to, at) => {
    for (let t = 0; t < length; t++) {
      let total = 0
      for (let near = t - 2; near <= t + 2; near++) total += from[start + Math.min(length - 1, Math.max(0, near))]
      to[at + t] = total / SMOOTHED
    }
  },
  (signal) => {
    const length = signal.shape[2]
    const first = slice(signal, 2, 0, 1)
    const last = slice(signal, 2, length - 1, 1)
    const extended = concat([first, first, signal, last, last])
    const shifts = range(SMOOTHED).map((shift) => slice(extended, 2, shift, length))
    return multiply(
      shifts.reduce((total, own) => plus(total, own)),
      1 / SMOOTHED,
    )
  },
)

export const onView = (view: View, transform: Transform): Transform => ({
  fit: (cases, bench, ...rest) =>
    transform.fit(view.of(cases, bench.kernels), { ...bench, length: view.lengthOf(bench.length) }, ...rest),
  blocks: (fitted, bench) =>
    transform.blocks(fitted, { ...bench, length: view.lengthOf(bench.length) }).map((block) => ({
      ...block,
      write: (series, into) => block.write(view.of(series, bench.kernels), into),
      graph: (signal) => block.graph(view.graph(signal)),
    })),
})

/** The root mean square, or 1 where there are only zeros. */
export function magnitudeOf({ values, count, channels, length }: Series): number {
  let squares = 0
  for (let at = 0; at < count * channels * length; at++) squares += values[at] * values[at]
  return Math.sqrt(squares / (count * channels * length)) || 1
}

export const firstOf = (series: Series, most: number): Series => ({ ...series, count: Math.min(most, series.count) })
