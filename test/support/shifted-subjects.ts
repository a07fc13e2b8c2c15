// Synthetic subjects whose amplifiers differ far more than their classes do.
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'

const CHANNELS = 3
const LENGTH = 24

/** Class k doubles the noise in channel k. Each subject has a gain for each channel. `first` numbers the subjects. */
export function shiftedSubjects({ subjects = 4, each = 24, first = 0 } = {}) {
  const samples = subjects * each
  const labels = Int32Array.from(range(samples), (sample) => sample % 2)
  const domains = labels.map((_, sample) => first + Math.floor(sample / each))
  const signals = new Float32Array(samples * CHANNELS * LENGTH)
  for (const sample of range(samples)) {
    const random = randomFor('shifted subjects', domains[sample], sample % each)
    for (const channel of range(CHANNELS)) {
      const gain = 6 ** (((domains[sample] * (channel + 1)) % 3) - 1) * (channel === labels[sample] ? 2 : 1)
      signals.set(
        range(LENGTH).map(() => gain * random.normal()),
        (sample * CHANNELS + channel) * LENGTH,
      )
    }
  }
  return { signals, labels, domains, shape: [samples, CHANNELS, LENGTH] }
}
