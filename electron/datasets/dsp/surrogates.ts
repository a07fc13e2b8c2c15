// Signals with the very values of another and about its spectrum, in a new order.
import type { Random } from '#shared/random'
import { magnitudesOf, signalOf, spectrumOf } from './fourier'

const MOST_ROUNDS = 10
const SETTLED = 1e-8

/** `sorted`, rearranged to rise and fall as `guide` does. */
function inRankOrderOf(guide: Float32Array, sorted: ArrayLike<number>): Float32Array {
  const arranged = new Float32Array(guide.length)
  Uint32Array.from(guide.keys())
    .sort((a, b) => guide[a] - guide[b])
    .forEach((point, rank) => (arranged[point] = sorted[rank]))
  return arranged
}

export function aaft(row: Float32Array, noise: Float64Array, random: Random): Float32Array {
  const spectrum = spectrumOf(inRankOrderOf(row, noise.sort()))
  const magnitudes = magnitudesOf(spectrum)
  for (let bin = 1; 2 * bin < row.length; bin++) {
    const phase = 2 * Math.PI * random.uniform()
    const mirror = row.length - bin
    spectrum[2 * mirror] = spectrum[2 * bin] = magnitudes[bin] * Math.cos(phase)
    spectrum[2 * mirror + 1] = -(spectrum[2 * bin + 1] = magnitudes[bin] * Math.sin(phase))
  }
  return inRankOrderOf(signalOf(spectrum), row.toSorted())
}

export function iaaft(row: Float32Array, random: Random): Float32Array {
  const wanted = magnitudesOf(spectrumOf(row))
  const sorted = row.toSorted()
  let surrogate: Float32Array = random.shuffle(row)
  let error = Infinity
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const spectrum = spectrumOf(surrogate)
    const found = magnitudesOf(spectrum)
    const now = Math.sqrt(found.reduce((total, value, bin) => total + (value - wanted[bin]) ** 2, 0) / row.length)
    if (Math.abs(now - error) < SETTLED) break
    const imposed = spectrum.map((value, index) => (value * wanted[index >> 1]) / (found[index >> 1] || 1))
    surrogate = inRankOrderOf(signalOf(imposed), sorted)
    error = now
  }
  return surrogate
}
