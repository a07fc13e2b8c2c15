// Paints one lane of a timeline on its canvas. The cost follows what is in view.
import type { Drawing } from '#shared/prediction/timeline'
import type { Block, Step } from './lanes'
import type { View } from './time-axis'

export interface Surface {
  context: CanvasRenderingContext2D
  width: number
  height: number
  view: View
  colours: Record<'text' | 'muted' | 'accent', string>
}

const LAST_BYTE = 255
const MARGIN = 3
/** Values in one column of pixels. */
const DENSE = 24
/** Black is the easier to read on all of the palette but its blue. */
const textOn = (colour: string): string => (colour === '#0072b2' ? '#ffffff' : '#000000')

const xOf = ({ view, width }: Surface, seconds: number): number =>
  (width * (seconds - view.start)) / (view.end - view.start)

const isInView = ({ start, end }: View, { onset, duration }: Block): boolean =>
  onset <= end && onset + duration >= start

/** For each column of pixels, of the bytes that fall in it. */
interface Columns {
  least: Uint8Array
  greatest: Uint8Array
  counts: Float64Array
  sums: Float64Array
  squares: Float64Array
}

/** `extremes` has two bytes for each bin of each window. */
function columnsOf(surface: Surface, { starts, ends, bins }: Drawing, extremes: Uint8Array): Columns {
  const { width, view } = surface
  const least = new Uint8Array(width).fill(LAST_BYTE)
  const greatest = new Uint8Array(width)
  const counts = new Float64Array(width)
  const sums = new Float64Array(width)
  const squares = new Float64Array(width)
  starts.forEach((start, window) => {
    if (start > view.end || ends[window] < view.start) return
    const left = xOf(surface, start)
    const step = (xOf(surface, ends[window]) - left) / bins
    for (let bin = Math.max(0, Math.floor(-left / step)); bin < bins && left + bin * step < width; bin++) {
      const low = extremes[2 * (window * bins + bin)]
      const high = extremes[2 * (window * bins + bin) + 1]
      const first = Math.max(0, Math.floor(left + bin * step))
      const end = Math.min(width, Math.max(first + 1, Math.floor(left + (bin + 1) * step)))
      for (let x = first; x < end; x++) {
        if (low < least[x]) least[x] = low
        if (high > greatest[x]) greatest[x] = high
        counts[x] += 2
        sums[x] += low + high
        squares[x] += low * low + high * high
      }
    }
  })
  return { least, greatest, counts, sums, squares }
}

/** The extremes of many values are much the same everywhere, so they are pale, around a band of one sd each way. */
export function paintSignal(surface: Surface, drawing: Drawing, extremes: Uint8Array): void {
  const { context, width, height } = surface
  const { least, greatest, counts, sums, squares } = columnsOf(surface, drawing, extremes)
  const isDense = counts.some((count) => count >= DENSE)
  const yOf = (byte: number): number => MARGIN + (1 - byte / LAST_BYTE) * (height - 2 * MARGIN)
  const fill = (x: number, bottom: number, top: number, alpha: number): void => {
    context.globalAlpha = alpha
    context.fillRect(x, yOf(top) - 0.5, 1, yOf(bottom) - yOf(top) + 1)
  }
  context.fillStyle = surface.colours.muted
  for (let x = 0; x < width; x++) {
    if (counts[x] === 0) continue
    // Reaching to the column before makes a line of single points.
    const top = counts[x - 1] > 0 ? Math.max(greatest[x], least[x - 1]) : greatest[x]
    const bottom = counts[x - 1] > 0 ? Math.min(least[x], greatest[x - 1]) : least[x]
    fill(x, bottom, top, isDense ? 0.35 : 1)
    if (!isDense) continue
    const mean = sums[x] / counts[x]
    const sd = Math.sqrt(Math.max(0, squares[x] / counts[x] - mean ** 2))
    fill(x, Math.max(bottom, mean - sd), Math.min(top, mean + sd), 1)
  }
}

export function paintBlocks(surface: Surface, blocks: readonly Block[]): void {
  const { context, width, height, view, colours } = surface
  context.textBaseline = 'middle'
  const shown = blocks.filter((block) => isInView(view, block))
  shown.forEach(({ onset, duration, label, colour }, place) => {
    const left = Math.max(0, Math.round(xOf(surface, onset)))
    const right = Math.min(width, Math.max(left + (duration > 0 ? 1 : 2), Math.round(xOf(surface, onset + duration))))
    const isPale = colour === undefined && label !== undefined && duration > 0
    context.globalAlpha = isPale ? 0.3 : 1
    context.fillStyle = colour ?? colours.muted
    context.fillRect(left, 0, right - left, height)
    context.globalAlpha = 1
    // An event has no width, so its name stands beside it.
    const end = duration > 0 ? right : Math.min(width, xOf(surface, shown.at(place + 1)?.onset ?? view.end))
    if (label === undefined || end - left < 20 || context.measureText(label).width + 10 > end - left) return
    context.fillStyle = colour !== undefined && duration > 0 ? textOn(colour) : colours.text
    context.fillText(label, left + 6, height / 2 + 1)
  })
}

export function paintSteps(surface: Surface, steps: readonly Step[], [low, high]: number[], colour: string): void {
  const { context, height, view } = surface
  const yOf = (value: number): number =>
    MARGIN + (high > low ? (high - value) / (high - low) : 0.5) * (height - 2 * MARGIN)
  const columns = new Map<number, { top: number; bottom: number }>()
  let last = { right: NaN, y: NaN }
  context.fillStyle = colour
  for (const step of steps.filter((own) => isInView(view, own))) {
    const left = Math.max(0, Math.round(xOf(surface, step.onset)))
    const right = Math.min(surface.width, Math.round(xOf(surface, step.onset + step.duration)))
    const y = yOf(step.value)
    const from = last.right === left ? last.y : y
    const { top, bottom } = columns.get(left) ?? { top: y, bottom: y }
    columns.set(left, { top: Math.min(top, from, y), bottom: Math.max(bottom, from, y) })
    if (right > left) context.fillRect(left, y - 0.75, right - left, 1.5)
    last = { right, y }
  }
  for (const [x, { top, bottom }] of columns) context.fillRect(x, top - 0.75, 1, bottom - top + 1.5)
}
