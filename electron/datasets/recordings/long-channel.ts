// One channel of a long stretch, read a part at a time. Each part has the very values that reading it whole would give.
import type { DataSource } from '#shared/experiment/schema'
import { resamplerFor, withLength, type Polyphase } from '../dsp/resample'
import { fillGaps, hasGaps } from '../signals/missing'

export interface ChannelReading {
  /** In the common unit, with NaN for what is missing. */
  read(from: number, count: number): Float32Array
  /** At its own rate. */
  points: number
  ownRate: number
  rate: number
  missing: DataSource['missing']
  place: string
}

const PART_POINTS = 2 ** 18
const FIRST_MARGIN = 2 ** 10

const isValue = (value: number): boolean => !Number.isNaN(value)

export class LongChannel {
  /** The values that were missing, in the parts that `resampled` has given. */
  missing = 0
  private countedUpTo = 0
  private mean: number | undefined
  private readonly resampler: Polyphase | undefined

  constructor(private readonly reading: ChannelReading) {
    this.resampler = resamplerFor(reading.ownRate, reading.rate)
  }

  /** At its own rate. */
  readonly filled = (from: number, count: number): Float32Array => this.fill(this.reading.read(from, count), from)

  /** At the common rate. Past its end, it keeps its last value. */
  resampled(first: number, count: number): Float32Array {
    const { resampler, reading } = this
    const length = resampler?.lengthFor(reading.points) ?? reading.points
    const start = Math.min(first, length - 1)
    const available = Math.min(count, length - start)
    const { from, to } = resampler?.reachOf(start, available) ?? { from: start, to: start + available }
    const raw = reading.read(from, Math.min(to, reading.points) - from)
    const part = this.fill(raw, from)
    if (part !== raw) this.missing += raw.subarray(Math.max(0, this.countedUpTo - from)).filter(Number.isNaN).length
    this.countedUpTo = Math.max(this.countedUpTo, to)
    const values = resampler?.applyTo(part, (this.mean ??= this.meanOfAll()), start, available) ?? part
    return withLength(values, count)
  }

  private meanOfAll(): number {
    const { points } = this.reading
    let total = 0
    for (let from = 0; from < points; from += PART_POINTS) {
      const part = this.filled(from, Math.min(PART_POINTS, points - from))
      for (let point = 0; point < part.length; point++) total += part[point]
    }
    return total / points
  }

  /** A gap at the edge of a part is bridged from the values beyond it. */
  private fill(part: Float32Array, from: number): Float32Array {
    if (!hasGaps(part)) return part
    const { points, missing, place } = this.reading
    for (let margin = FIRST_MARGIN; ; margin *= 4) {
      const start = Math.max(0, from - margin)
      const end = Math.min(points, from + part.length + margin)
      const wider = this.reading.read(start, end - start).slice()
      const hasBefore = start === 0 || wider.subarray(0, from - start + 1).some(isValue)
      const hasAfter = end === points || wider.subarray(from - start + part.length - 1).some(isValue)
      if (!hasBefore || !hasAfter) continue
      fillGaps(wider, missing, place)
      return wider.slice(from - start, from - start + part.length)
    }
  }
}
