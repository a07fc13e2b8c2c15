// Measures how large each channel is, in the training data and in new data.
import { range, spreadOver } from '#shared/arrays'
import type { DataRange, Usual } from '#shared/prediction/range'
import { randomFor } from '#shared/random'
import type { Signals } from '../cache'
import { meanAndVariance } from '../dsp/statistics'

/** Samples are drawn up to these many, these many values, and these many means. */
const MOST = { samples: 20_000, values: 2 ** 26, means: 2 ** 21 }
/** The ends of the training data's range. Flat stretches are commoner than bursts, so more is left out below. */
const ENDS = { mean: [0.01, 0.99], size: [0.05, 0.99] }

export interface Measured {
  samples: number[]
  /** Each channel is one value, as a feature of a table is. */
  isLone: boolean
  /** For each channel, a value for each of those samples. */
  channels: { means: Float32Array; sizes: Float32Array }[]
}

/** One from each of evenly long stretches. Equal steps could keep meeting the same class. */
function drawSamples(all: number, count: number): number[] {
  const random = randomFor('range')
  return spreadOver(all, count).map(
    (first, index, firsts) => first + Math.floor(random.uniform() * ((firsts.at(index + 1) ?? all) - first)),
  )
}

export function measure(signals: Signals, of: DataRange['of']): Measured {
  const width = signals.channels * signals.length
  const count = of === 'feature' ? width : signals.channels
  const length = width / count
  const most = Math.ceil(Math.min(MOST.samples, MOST.values / width, MOST.means / count))
  const samples = drawSamples(signals.samples, Math.min(signals.samples, most))
  const channels = range(count).map(() => ({
    means: new Float32Array(samples.length),
    sizes: new Float32Array(samples.length),
  }))
  const values = new Float32Array(width)
  samples.forEach((sample, place) => {
    signals.read(sample, values)
    channels.forEach(({ means, sizes }, channel) => {
      const { mean, variance } = meanAndVariance(values.subarray(channel * length, (channel + 1) * length))
      means[place] = mean
      sizes[place] = length > 1 ? Math.sqrt(variance) : Math.abs(mean)
    })
  })
  return { samples, isLone: length === 1, channels }
}

export const rounded = (value: number, digits: number): number => Number(value.toPrecision(digits))

function usualOf(values: Float32Array, [below, above]: number[]): Usual {
  const sorted = values.toSorted()
  const at = (share: number): number => rounded(sorted[Math.round(share * (sorted.length - 1))], 6)
  // What is nearly always the same, such as a rare flag, has its exceptions as its range.
  return at(below) === at(above) ? [at(0), at(0.5), at(1)] : [at(below), at(0.5), at(above)]
}

export const rangeOf = (signals: Signals, of: DataRange['of']): DataRange => ({
  of,
  channels: measure(signals, of).channels.map(({ means, sizes }) => ({
    mean: usualOf(means, ENDS.mean),
    size: usualOf(sizes, ENDS.size),
  })),
})
