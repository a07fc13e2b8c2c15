// A stored series, reduced to what a chart can show.
import { range } from '#shared/arrays'
import type { Curve, Point, Trend } from '#shared/runs/curves'
import { decodePoints, extremesOf, PointView } from '../../files/points'
import type { Db } from '../database'
import { OF_SERIES, readEncoded, type SeriesKey } from './series'

export interface Reduction {
  width: number
  within?: { of: 'step' | 'seconds'; from: number; to: number }
  /** The share of the visible points that a moving mean takes in. */
  smoothing?: number
}

type Reduced = Omit<Curve, 'fold' | 'stepsPerEpoch'>

/** With one more on each side, so that a line runs to the edges of the chart. */
function slice<Item>(
  items: Item[],
  startOf: (item: Item) => number,
  endOf: (item: Item) => number,
  { from, to }: Record<'from' | 'to', number>,
): Item[] {
  const first = items.findIndex((item) => endOf(item) >= from)
  const last = items.findLastIndex((item) => startOf(item) <= to)
  return first < 0 || last < 0 ? [] : items.slice(Math.max(0, first - 1), last + 2)
}

function reduce(points: readonly Point[], width: number): Point[] {
  // The ends may lie far outside a zoomed chart, and must not widen its buckets.
  const inner = points.slice(1, -1)
  const first = inner[0].step
  const span = inner[inner.length - 1].step - inner[0].step + 1
  const buckets = Array.from({ length: width }, (): Point[] => [])
  for (const point of inner) buckets[Math.floor(((point.step - first) * width) / span)].push(point)
  return [points[0], ...buckets.flatMap((bucket) => extremesOf(bucket, false)), points[points.length - 1]]
}

/** Each mean is placed at the mean step of its window, so the line neither lags nor bends at the ends. */
function smooth(view: PointView, { width, within, smoothing = 0 }: Reduction): Trend {
  const isShown = (index: number): boolean =>
    !within || (view[within.of](index) >= within.from && view[within.of](index) <= within.to)
  let start = 0
  let end = view.length
  while (start < end && !isShown(start)) start++
  while (end > start && !isShown(end - 1)) end--

  const size = end - start
  const blocks = Math.min(size, width)
  const sums = range(blocks).map((block) => {
    const total = { count: 0, step: 0, seconds: 0, value: 0 }
    const last = start + Math.floor(((block + 1) * size) / blocks)
    for (let index = start + Math.floor((block * size) / blocks); index < last; index++) {
      if (!Number.isFinite(view.value(index))) continue
      total.count++
      total.step += view.step(index)
      total.seconds += view.seconds(index)
      total.value += view.value(index)
    }
    return total
  })
  const reach = Math.round((smoothing * blocks) / 2)
  const windows = sums
    .map((_, block) => sums.slice(Math.max(0, block - reach), block + reach + 1))
    .filter((window) => window.some(({ count }) => count > 0))
  const meansOf = (key: 'step' | 'seconds' | 'value'): number[] =>
    windows.map((window) => window.reduce((a, b) => a + b[key], 0) / window.reduce((a, b) => a + b.count, 0))
  return { steps: meansOf('step'), seconds: meansOf('seconds'), values: meansOf('value') }
}

/** At most a few points for each of `width` buckets. A spike of one step is always among them. */
export function readCurve(db: Db, key: SeriesKey, reduction: Reduction): Reduced {
  const { width, within, smoothing } = reduction
  const sql = `SELECT extremes FROM series_chunk WHERE ${OF_SERIES} ORDER BY first_step`
  let chunks = db.all<{ extremes: Buffer }>(sql, key).map(({ extremes }) => decodePoints(extremes))
  if (within) {
    chunks = slice(
      chunks,
      (chunk) => chunk[0][within.of],
      (chunk) => chunk[chunk.length - 1][within.of],
      within,
    )
  }
  if (chunks.length === 0) return { steps: [], seconds: [], values: [], nonFinite: [] }

  const isCoarse = chunks.length >= width
  const encoded =
    !isCoarse || smoothing ? readEncoded(db, key, chunks[0][0].step, chunks[chunks.length - 1][0].step) : undefined
  let points = encoded && !isCoarse ? decodePoints(encoded) : chunks.flat()
  if (within) {
    points = slice(
      points,
      (point) => point[within.of],
      (point) => point[within.of],
      within,
    )
  }
  if (points.length > 2 * width) points = reduce(points, width)

  const finite = points.filter(({ value }) => Number.isFinite(value))
  return {
    steps: finite.map(({ step }) => step),
    seconds: finite.map(({ seconds }) => seconds),
    values: finite.map(({ value }) => value),
    nonFinite: points.filter(({ value }) => !Number.isFinite(value)).map(({ step }) => step),
    ...(encoded && smoothing && { smoothed: smooth(new PointView(encoded), reduction) }),
  }
}
