// Synthetic signals whose label shows in one channel, one stretch of time and one band, and nowhere else.
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { npyFolder } from './data'

export const RATE = 64
const LENGTH = 64

/** In class 1, channel 2 has a burst at 20 Hz from 0.5 to 0.75 s. Each sample's channels have levels of their own, as electrodes do, and noise of the size `common` that is the same in all. */
export function plantedSignals({ samples = 120, channels = 4, strength = 3, common = 0, seed = 0 } = {}) {
  const random = randomFor('planted', seed)
  const labels = Int32Array.from(range(samples), (sample) => sample % 2)
  const signals = [...labels].flatMap((label) => {
    const shared = range(LENGTH).map(() => common * random.normal())
    return range(channels).flatMap((channel) => {
      const phase = 2 * Math.PI * random.uniform()
      const level = random.normal()
      return range(LENGTH).map((point) => {
        const isPlanted = label === 1 && channel === 2 && point >= 32 && point < 48
        const burst = isPlanted ? strength * Math.sin((2 * Math.PI * 20 * point) / RATE + phase) : 0
        return level + shared[point] + random.normal() + burst
      })
    })
  })
  const domains = labels.map((_, sample) => Math.floor(sample / 2) % 6)
  return { signals: Float32Array.from(signals), labels, domains, shape: [samples, channels, LENGTH] }
}

export const plantedData = (options) => ({ path: npyFolder(plantedSignals(options)), rate: RATE })
