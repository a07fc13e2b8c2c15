// The signal under a timeline, as the extremes of short bins, so that a whole night can be sent and drawn at once.
import { range } from '#shared/arrays'
import type { Envelope } from '#shared/prediction/timeline'
import type { Signals } from '../../datasets/cache'

/** Of all recordings and channels together. Each takes two bytes. */
const MOST_BINS = 2 ** 21
const MOST_CHANNELS = 8
/** The share of the bins that may be clipped at each end, so that an artefact does not flatten the rest. */
const CLIPPED = 0.002
const LAST_BYTE = 255

/** The points of a sample that its part of the timeline has. */
export interface Excerpt {
  sample: number
  from: number
  to: number
}

export interface Resolution {
  channels: number
  /** For each excerpt. */
  bins: number
}

export function resolutionFor(excerpts: readonly Excerpt[], channels: number): Resolution {
  const drawn = Math.max(1, Math.min(channels, MOST_CHANNELS, Math.floor(MOST_BINS / excerpts.length)))
  const points = excerpts.reduce((most, { from, to }) => Math.max(most, to - from), 1)
  return { channels: drawn, bins: Math.max(1, Math.min(points, Math.floor(MOST_BINS / (drawn * excerpts.length)))) }
}

function quantised(name: string, extremes: Float32Array): Envelope {
  const sorted = extremes.toSorted()
  const clipped = Math.floor(CLIPPED * sorted.length)
  const low = sorted[clipped]
  const high = sorted[sorted.length - 1 - clipped]
  const bytes = new Uint8ClampedArray(
    extremes.map((value) => LAST_BYTE * (high > low ? (value - low) / (high - low) : 0.5)),
  )
  return { name, low, high, bytes: Buffer.from(bytes.buffer).toString('base64') }
}

export function envelopesOf(
  signals: Signals,
  excerpts: readonly Excerpt[],
  { channels, bins }: Resolution,
  names: readonly string[],
): Envelope[] {
  const { length } = signals
  const all = range(channels).map(() => new Float32Array(2 * bins * excerpts.length))
  const values = new Float32Array(signals.channels * length)
  excerpts.forEach(({ sample, from, to }, excerpt) => {
    signals.read(sample, values)
    all.forEach((extremes, channel) => {
      for (let bin = 0; bin < bins; bin++) {
        const first = channel * length + from + Math.floor((bin * (to - from)) / bins)
        const end = channel * length + from + Math.floor(((bin + 1) * (to - from)) / bins)
        let least = values[first]
        let greatest = least
        for (let at = first + 1; at < end; at++) {
          least = Math.min(least, values[at])
          greatest = Math.max(greatest, values[at])
        }
        extremes[2 * (excerpt * bins + bin)] = least
        extremes[2 * (excerpt * bins + bin) + 1] = greatest
      }
    })
  })
  return all.map((extremes, channel) => quantised(names[channel], extremes))
}
