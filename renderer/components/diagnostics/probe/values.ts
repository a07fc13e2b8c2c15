// A probed layer's values, as the window draws them.
import { product, range, spreadOver } from '#shared/arrays'
import { INPUT_CHANNEL, type LayerAxis, type LayerValues } from '#shared/runs/diagnostics'
import { fromBase64 } from '../../../composables/display'

export interface Axis extends LayerAxis {
  size: number
}

/** From `low` to `high` is told apart by colour. What lies beyond has the colour of the nearer end. */
export interface Scale {
  low: number
  high: number
}

export interface Tensor {
  axes: Axis[]
  values: Float32Array
  /** Of the finite values. */
  least: number
  most: number
  notFinite: number
}

/** One plane of a tensor. */
export interface Grid {
  rows: number
  columns: number
  at: (row: number, column: number) => number
}

const MOST_SORTED = 20_000
/** A few extreme values, which gradients often have, would leave all the others pale. */
const SHARE_IN_SCALE = 0.95

/** Axes of size 1 say nothing, and are dropped where a simpler drawing then fits. */
function telling(axes: Axis[]): Axis[] {
  const [first, ...rest] = axes
  const sides = rest.filter(({ size }) => size > 1)
  return first.title === INPUT_CHANNEL && first.size === 1 && sides.length === 1 && sides[0].title !== 'Time'
    ? sides
    : [first, ...sides]
}

export function tensorOf({ shape, axes, npy }: LayerValues): Tensor {
  const { buffer } = fromBase64(npy)
  const values = new Float32Array(buffer.slice(-Float32Array.BYTES_PER_ELEMENT * product(shape)))
  const finite = values.filter(Number.isFinite)
  return {
    axes: telling(axes.map((axis, place) => ({ ...axis, size: shape[place] }))),
    values,
    least: finite.reduce((a, b) => Math.min(a, b), Infinity),
    most: finite.reduce((a, b) => Math.max(a, b), -Infinity),
    notFinite: values.length - finite.length,
  }
}

/** The same reach on both sides of 0, for each side that has values. */
export function scaleOf({ values, least, most }: Tensor): Scale {
  const sizes = values.filter((value) => value !== 0 && Number.isFinite(value))
  const some = spreadOver(sizes.length, Math.min(sizes.length, MOST_SORTED)).map((index) => Math.abs(sizes[index]))
  const reach = some.sort((a, b) => a - b).at(Math.ceil(SHARE_IN_SCALE * some.length) - 1) ?? 0
  return { low: least < 0 ? -reach : 0, high: most > 0 ? reach : 0 }
}

/** Along two axes, at the given places on the others. */
export function gridOf({ axes, values }: Tensor, down: number, across: number, places: readonly number[]): Grid {
  const strides = axes.map((_, axis) => product(axes.slice(axis + 1).map(({ size }) => size)))
  const start = places.reduce((total, place, axis) => total + place * strides[axis], 0)
  return {
    rows: axes[down].size,
    columns: axes[across].size,
    at: (row, column) => values[start + row * strides[down] + column * strides[across]],
  }
}

/** With no more than `most` cells a side. Each keeps the largest in size of those that it stands for, so no peak is lost. */
export function reduced(grid: Grid, most: number): Grid {
  const rows = Math.min(most, grid.rows)
  const columns = Math.min(most, grid.columns)
  const edge = (place: number, count: number, size: number): number => Math.floor((place * size) / count)
  function at(row: number, column: number): number {
    let peak = 0
    for (let y = edge(row, rows, grid.rows); y < edge(row + 1, rows, grid.rows); y++) {
      for (let x = edge(column, columns, grid.columns); x < edge(column + 1, columns, grid.columns); x++) {
        if (Math.abs(grid.at(y, x)) > Math.abs(peak)) peak = grid.at(y, x)
      }
    }
    return peak
  }
  return { rows, columns, at }
}

export const nameAt = ({ names }: Axis, place: number): string => names?.at(place) ?? String(place)

/** How many places of the first axis are drawn at once. */
function pageSizeOf({ axes }: Tensor): number {
  const [{ names, size }] = axes
  if (axes.length > 2) return 16
  if (names) return 32
  return axes.length === 2 ? 64 : Math.max(256, Math.ceil(size / 100))
}

/** Where volumes are sliced. Layers differ in size, so the place is a share of the way along the axis. */
export interface Cut {
  axis: number
  share: number
}

export const sliceAt = ({ axes }: Tensor, { axis, share }: Cut): number => Math.floor(share * axes[axis].size)

/** The places of the first axis, a page at a time. */
export function pagesOf(tensor: Tensor): number[][] {
  const places = range(tensor.axes[0].size)
  const size = pageSizeOf(tensor)
  return range(Math.ceil(places.length / size)).map((page) => places.slice(page * size, (page + 1) * size))
}
