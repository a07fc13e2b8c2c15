// Series whose points are written as (stamp,value), brought onto even steps of time.
import { InputError } from '#shared/errors'
import { formatCount, plural, quote } from '#shared/format'
import { checkSampleSize, type Findings } from '../reader'
import type { NumberReader } from '../tables/numbers'
import { pastMidnight, readTime } from '../tables/times'

/** One channel of one sample, in the order of time. */
export interface Series {
  times: number[]
  values: number[]
  /** The file has its points in another order. */
  wasSorted: boolean
}

/** Calendar months differ by about this much, and so do the ticks of a busy recorder. */
const JITTER = 0.15
/** A moment that is this many of a channel's steps from its nearest point is in a gap. */
const REACH = 0.8
/** A sample may have this many even steps for each point that is given. */
const MOST_STRETCH = 100
/** As pandas writes a duration. */
const DAYS = /^(-?\d+) days?,? \+?(.+)$/

/** At the colons that are in no stamp. */
export function splitStamped(text: string): string[] {
  const parts: string[] = []
  let start = 0
  let isInside = false
  for (let at = 0; at < text.length; at++) {
    const sign = text[at]
    if (sign === '(' || sign === ')') isInside = sign === '('
    if (sign !== ':' || isInside) continue
    parts.push(text.slice(start, at))
    start = at + 1
  }
  return [...parts, text.slice(start)]
}

function stampOf(text: string, place: () => string): number {
  const stamp = text.trim().replace(/^(["'])(.*)\1$/, '$2')
  const [, days = '0', time = stamp]: (string | undefined)[] = DAYS.exec(stamp) ?? []
  return 86_400 * Number(days) + readTime(time, place)
}

export function readSeries(text: string, place: string, numbers: NumberReader): Series {
  const inside = text.trim()
  const isEmpty = inside === '' || inside === '?'
  if (!isEmpty && !(inside.startsWith('(') && inside.endsWith(')'))) {
    throw new InputError(
      `${place}: under "@timeStamps true", points are written as (stamp,value), not ${quote(inside)}.`,
    )
  }
  let before: number | undefined
  const points = (isEmpty ? [] : inside.slice(1, -1).split(/\)\s*,\s*\(/)).map((pair, point) => {
    const at = (): string => `${place}, point ${point + 1}`
    const comma = pair.lastIndexOf(',')
    if (comma < 0) throw new InputError(`${at()}: expected (stamp,value), found ${quote(`(${pair})`)}.`)
    const stamp = pair.slice(0, comma)
    before = pastMidnight(stampOf(stamp, at), stamp.trim(), before)
    return { stamp, time: before, value: numbers.read(pair.slice(comma + 1).trim(), at) }
  })
  const wasSorted = points.some(({ time }, point) => point > 0 && time < points[point - 1].time)
  if (wasSorted) points.sort((a, b) => a.time - b.time)
  const series: Series = { times: [], values: [], wasSorted }
  for (const { stamp, time, value } of points) {
    if (time !== series.times.at(-1)) {
      series.times.push(time)
      series.values.push(value)
    } else if (!Object.is(value, series.values.at(-1))) {
      throw new InputError(`${place}: there are two values at the time ${quote(stamp.trim())}.`)
    }
  }
  return series
}

/** The lower of two middle values, so that it is a step that occurs. NaN if there are none. */
const middleOf = (values: readonly number[]): number =>
  Float64Array.from(values)
    .sort()
    .at((values.length - 1) >> 1) ?? NaN

const usualStepOf = ({ times }: Series): number => middleOf(times.slice(1).map((time, point) => time - times[point]))

/** That of a sample's fastest channel. Infinite if it has no two points. */
const finestStepOf = (channels: readonly Series[]): number =>
  channels.map(usualStepOf).reduce((finest, step) => (step < finest ? step : finest), Infinity)

/** Of a dataset. */
export function commonStepOf(samples: Iterable<readonly Series[]>): number {
  return middleOf(Array.from(samples, finestStepOf).filter(Number.isFinite)) || 1
}

/** Undefined unless all channels have the same stamps, and those are even. */
function evenStepOf(channels: readonly Series[]): number | undefined {
  const [{ times }] = channels
  const step = (times[times.length - 1] - times[0]) / (times.length - 1)
  const isEven = (time: number, point: number): boolean =>
    Math.abs(time - times[0] - point * step) <= step / 2 &&
    (point === 0 || Math.abs(time - times[point - 1] - step) <= JITTER * step)
  const isAlike = ({ times: own }: Series): boolean =>
    own.length === times.length && own.every((time, point) => Math.abs(time - times[point]) <= JITTER * step)
  return step > 0 && times.every(isEven) && channels.every(isAlike) ? step : undefined
}

/** NaN in the gaps, and where the channel has not begun or is over. */
function onSteps(series: Series, start: number, step: number, length: number): Float32Array {
  const { times, values } = series
  const reach = REACH * Math.max(step, usualStepOf(series) || step)
  let next = 0
  return Float32Array.from({ length }, (_, point) => {
    const time = start + point * step
    while (next < times.length && times[next] < time) next++
    const behind = next > 0 ? time - times[next - 1] : Infinity
    const ahead = next < times.length ? times[next] - time : Infinity
    const nearest = Math.min(behind, ahead)
    if (nearest > reach) return NaN
    if (nearest < 1e-3 * step || !Number.isFinite(behind + ahead)) return values[behind < ahead ? next - 1 : next]
    return values[next - 1] + ((values[next] - values[next - 1]) * behind) / (behind + ahead)
  })
}

export class EvenSteps {
  private sorted = 0
  private uneven = 0
  private firstUneven = ''
  private least = Infinity
  private most = 0
  private step: number | undefined

  /** `findStep` reads the whole file, and is only called if a sample is uneven. */
  constructor(private readonly findStep: () => number) {}

  /** `where` is the sample's line. */
  lay(channels: readonly Series[], place: string, where: string): { rows: ArrayLike<number>[]; rate?: number } {
    if (channels.some(({ wasSorted }) => wasSorted)) this.sorted++
    if (channels.every(({ times }) => times.length <= 1) && new Set(channels.flatMap(({ times }) => times)).size <= 1) {
      return { rows: channels.map(({ values }) => [values.at(0) ?? NaN]) }
    }
    const own = evenStepOf(channels)
    const step = own ?? (this.step ??= this.findStep())
    this.least = Math.min(this.least, step)
    this.most = Math.max(this.most, step)
    if (own !== undefined) return { rows: channels.map(({ values }) => values), rate: 1 / step }
    const start = channels.reduce((first, { times }) => Math.min(first, times.at(0) ?? first), Infinity)
    const end = channels.reduce((last, { times }) => Math.max(last, times.at(-1) ?? last), -Infinity)
    const length = Math.round((end - start) / step) + 1
    const given = channels.reduce((total, { times }) => total + times.length, 0)
    if (!(length <= MOST_STRETCH * given)) {
      throw new InputError(
        `${place}: its ${plural(given, 'point')} span ${formatCount(length)} of the file's usual steps of time, so it is nearly all gaps. Check its stamps, or split it.`,
      )
    }
    checkSampleSize(channels.length * length, place)
    if (this.uneven++ === 0) this.firstUneven = where
    return { rows: channels.map((series) => onSteps(series, start, step, length)), rate: 1 / step }
  }

  report({ notes, warnings }: Findings): void {
    const shown = (step: number): number => Number(step.toPrecision(4))
    const messages: string[] = []
    if (this.step !== undefined) {
      messages.push(
        `The stamps of ${plural(this.uneven, 'sample')} are uneven, have gaps or differ between channels, first in ${this.firstUneven}. Values are interpolated onto steps of ${shown(this.step)}, and gaps count as missing.`,
      )
    }
    if (this.most > (1 + JITTER) * this.least) {
      messages.push(
        `From one sample to another, the step between stamps differs: ${shown(this.least)} to ${shown(this.most)}.`,
      )
    }
    const order = this.sorted > 0 ? `, which are out of order in ${plural(this.sorted, 'sample')}` : ''
    notes.push(`Points are placed by their time stamps${order}.`)
    if (messages.length > 0) warnings.push({ code: 'uneven-times', message: messages.join(' ') })
  }
}
