// Where values lie along an axis, and its line and ticks.
import { range } from '../arrays'
import { INK, type Axis } from './figure'
import { markup, type Markup } from './markup'
import { textAt, titleAt, TO_BASELINE, TYPE, widthOf } from './text'

export const MARGIN = 3
const TICK = 2.5
/** What the ticks, their labels and the title take under a horizontal axis. */
export const BELOW_AXIS = 24
const TITLE_ROOM = 13

export interface Scale {
  ticks: { value: number; label: string }[]
  /** From 0 at the axis's start to 1 at its end. */
  shareOf: (value: number) => number
}

/** The part of a figure that lies within its axes. */
export interface Frame {
  left: number
  right: number
  top: number
  bottom: number
}

function roundTicks(low: number, high: number, most: number, isWhole = false): number[] {
  const power = 10 ** Math.floor(Math.log10((high - low) / most))
  const round = power * ([1, 2, 5].find((times) => (high - low) / (times * power) <= most) ?? 10)
  const stride = isWhole ? Math.max(1, round) : round
  const first = Math.ceil(low / stride - 1e-9)
  return range(Math.floor(high / stride + 1e-9) - first + 1).map((index) =>
    Number(((first + index) * stride).toPrecision(12)),
  )
}

/** Powers of ten, with round values between them where there is room. */
export function logTicks(min: number, max: number, most: number): number[] {
  const first = Math.floor(Math.log10(min))
  const last = Math.ceil(Math.log10(max))
  const stride = Math.ceil((last - first + 1) / (most + 1))
  const powers = range(last - first + 1).map((index) => first + index)
  const ticksAt = (digits: number[]): number[] =>
    powers
      .flatMap((power) => (power % stride === 0 ? digits.map((digit) => Number(`${digit}e${power}`)) : []))
      .filter((value) => value >= min && value <= max)
  const finer = [
    [1, 1.5, 2, 3, 5, 7],
    [1, 2, 5],
    [1, 3],
  ]
  return finer.map(ticksAt).find(({ length }) => length <= most && stride === 1) ?? ticksAt([1])
}

/** With as many decimals each, as journals print them. */
function labellerFor(ticks: readonly number[], isLog = false): (value: number) => string {
  if (ticks.some((value) => value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e7))) {
    return (value) => (value === 0 ? '0' : value.toExponential())
  }
  const decimals = isLog ? 0 : Math.max(0, ...ticks.map((value) => String(value).split('.').at(1)?.length ?? 0))
  return (value) => value.toLocaleString('en-US', { minimumFractionDigits: decimals, maximumFractionDigits: 20 })
}

/** `most` is how many gaps between ticks there is room for. */
export function scaleFor({ min, max, isLog, isWhole, format }: Axis, values: readonly number[], most: number): Scale {
  const along = isLog ? Math.log10 : Number
  const placed = values.map((value) => along(value)).filter(Number.isFinite)
  const least = placed.length > 0 ? placed.reduce((a, b) => Math.min(a, b)) : 0
  const greatest = placed.reduce((a, b) => Math.max(a, b), least)
  const isFlat = greatest - least <= 1e-9 * Math.abs(greatest)
  const pad = isFlat ? Math.abs(greatest) / 20 || 1 : (greatest - least) / 20
  const low = min === undefined ? least - pad : along(min)
  const wanted = max === undefined ? greatest + pad : along(max)
  const high = wanted > low ? wanted : low + 1

  const ticks = isLog ? logTicks(10 ** low, 10 ** high, most) : roundTicks(low, high, most, isWhole)
  const labelOf = format ?? labellerFor(ticks, isLog)
  return {
    ticks: ticks.map((value) => ({ value, label: labelOf(value + 0).replace(/^-/, '−') })),
    shareOf: (value) => (along(value) - low) / (high - low),
  }
}

export const across = ({ left, right }: Frame, { shareOf }: Scale, value: number): number =>
  left + (right - left) * shareOf(value)

export const up = ({ top, bottom }: Frame, { shareOf }: Scale, value: number): number =>
  bottom - (bottom - top) * shareOf(value)

const widestLabel = ({ ticks }: Scale): number => Math.max(0, ...ticks.map(({ label }) => widthOf(label)))

/** The last label of a horizontal axis may reach so far past its end. */
export const overhangOf = (scale: Scale): number => MARGIN + widestLabel(scale) / 2

export const roomBeside = (scale: Scale): number => MARGIN + TITLE_ROOM + widestLabel(scale) + 2 * TICK

const ruled = (steps: Markup): Markup =>
  markup`<path d="${steps}" fill="none" stroke="${INK}" stroke-width="0.5" stroke-linecap="square"/>`

/** `width` is the figure's, within which the title has to stay. */
export function bottomAxis(frame: Frame, scale: Scale, title: string, width: number): Markup {
  const { left, right, bottom } = frame
  const ticks = scale.ticks.map(({ value, label }) => ({ label, x: across(frame, scale, value) }))
  const room = width - 2 * MARGIN
  const middle = Math.min((left + right) / 2, width - MARGIN - Math.min(room, widthOf(title, TYPE.title)) / 2)
  return markup`${[
    ruled(markup`M${left} ${bottom}H${right}${ticks.map(({ x }) => markup`M${x} ${bottom}v${TICK}`)}`),
    ticks.map(({ x, label }) => textAt(x, bottom + 10, label, { anchor: 'middle' })),
    titleAt(middle, bottom + BELOW_AXIS - 3, title, room),
  ]}`
}

export function leftAxis(frame: Frame, scale: Scale, title: string): Markup {
  const { left, top, bottom } = frame
  const ticks = scale.ticks.map(({ value, label }) => ({ label, y: up(frame, scale, value) }))
  const titleLeft = left - roomBeside(scale) + MARGIN + 7
  return markup`${[
    ruled(markup`M${left} ${top}V${bottom}${ticks.map(({ y }) => markup`M${left} ${y}h${-TICK}`)}`),
    ticks.map(({ y, label }) => textAt(left - 2 * TICK, y + TO_BASELINE, label, { anchor: 'end' })),
    titleAt(titleLeft, (top + bottom) / 2, title, bottom - top + 2 * MARGIN, 90),
  ]}`
}
