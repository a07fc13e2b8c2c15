// Recordings at several rates are left with one band, or a model would learn the recorder.
import { median, range } from '#shared/arrays'
import { highestOf, KEPT_SHARE, type Band } from '#shared/samples/dataset'
import { randomFor } from '#shared/random'
import { magnitudesOf, spectrumOf } from '../dsp/fourier'
import { lowPass, resample } from '../dsp/resample'

/** Clocks differ by less than this. */
const SAME_RATE = 1.02
export const EXCERPT_POINTS = 2048
const MOST_EXCERPTS = 8

export const isFaster = (rate: number, other: number): boolean => rate > SAME_RATE * other

/** The power a hertz between two frequencies. It is a median, so peaks do not count. */
function noiseFloorOf(values: Float32Array, rate: number, from: number, to: number): number {
  const own = values.subarray(0, EXCERPT_POINTS)
  // Differences, under which a slow drift does not leak into the higher bins.
  const steps = own.subarray(1).map((value, point) => value - own[point])
  const magnitudes = magnitudesOf(spectrumOf(steps), steps.length >> 1)
  const powers = [...magnitudes].flatMap((magnitude, bin) => {
    const hertz = (bin * rate) / steps.length
    const gain = 2 * Math.sin((Math.PI * bin) / steps.length)
    return hertz > from && hertz <= to ? (2 * (magnitude / gain) ** 2) / (rate * steps.length) : []
  })
  return median(powers) / Math.LN2 || 0
}

/** What sampling at the slower rate, with no filter, would fold into the band. */
const foldableNoise = (values: Float32Array, rate: number, slower: number): number =>
  noiseFloorOf(values, rate, slower / 2, rate / 2) * (rate / slower - 1)

/** Looks at each channel of each recording as it goes by. */
export class RateSurvey {
  /** For each channel: its rates, with the start of a few recordings at each. */
  private readonly channels: { rate: number; excerpts: Float32Array[] }[][] = []

  /** The most that any channel has. */
  get rateCount(): number {
    return this.channels.reduce((most, { length }) => Math.max(most, length), 0)
  }

  see(channel: number, rate: number, values: Float32Array): void {
    const rates = (this.channels[channel] ??= [])
    const same =
      rates.find((other) => !isFaster(rate, other.rate) && !isFaster(other.rate, rate)) ??
      rates[rates.push({ rate, excerpts: [] }) - 1]
    if (same.excerpts.length < MOST_EXCERPTS) same.excerpts.push(values.slice(0, EXCERPT_POINTS))
  }

  /** Undefined if each channel has one rate. */
  band(): Band | undefined {
    if (this.rateCount < 2) return undefined
    const sorted = this.channels.map((rates) => rates.toSorted((a, b) => a.rate - b.rate))
    const votes = sorted.flatMap(([slow, ...faster]) =>
      faster.map(({ rate, excerpts }) => {
        const floorOf = (all: readonly Float32Array[], own: number): number =>
          median(all.map((values) => noiseFloorOf(values, own, 0.2 * slow.rate, (KEPT_SHARE / 2) * slow.rate)))
        const floor = floorOf(excerpts, rate)
        const foldable = median(excerpts.map((values) => foldableNoise(values, rate, slow.rate)))
        return Number(
          foldable > 0.1 * floor && floorOf(slow.excerpts, slow.rate) > Math.sqrt(floor * (floor + foldable)),
        )
      }),
    )
    return {
      rate: sorted.reduce((most, [{ rate }]) => Math.max(most, rate), 0),
      slowest: range(sorted.length).map((channel) => (sorted[channel].length > 1 ? sorted[channel][0].rate : 0)),
      foldsNoise: median(votes) > 0.5,
    }
  }
}

/** One channel, from its own rate to another. */
export function intoBand(
  values: Float32Array,
  own: number,
  rate: number,
  band: Band | undefined,
  channel: number,
): Float32Array {
  const resampled = resample(values, own, rate)
  const slowest = band?.slowest.at(channel)
  if (!slowest) return resampled
  const share = KEPT_SHARE * Math.min(1, slowest / rate)
  if (!band?.foldsNoise || !isFaster(own, slowest)) return lowPass(resampled, share)
  const sd = Math.sqrt((foldableNoise(values, own, slowest) * rate) / 2)
  const random = randomFor('noise', channel, ...values.subarray(0, 8))
  return lowPass(
    resampled.map((value) => value + sd * random.normal()),
    share,
  )
}

export function describeBand(band: Band): string {
  const noise = band.foldsNoise
    ? ' The slowest recorder let in noise from above that, so the others are given as much synthetic noise.'
    : ''
  return `The sampling rates differ, so all are left with what the lowest holds, up to ${highestOf(band)} Hz.${noise}`
}
