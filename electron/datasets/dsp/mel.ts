// The log-mel spectrum, framed and weighed as librosa's melspectrogram does by default.
import { range } from '#shared/arrays'
import type { Mel } from '#shared/experiment/mel'
import { powersFor } from './fourier'

/** Slaney's scale is linear up to 1 kHz, and logarithmic from there. */
const KNEE = { hertz: 1000, mels: 15 }
const LOG_STEP = Math.log(6.4) / 27

const toMels = (hertz: number): number =>
  hertz < KNEE.hertz ? (hertz * KNEE.mels) / KNEE.hertz : KNEE.mels + Math.log(hertz / KNEE.hertz) / LOG_STEP

const toHertz = (mels: number): number =>
  mels < KNEE.mels ? (mels * KNEE.hertz) / KNEE.mels : KNEE.hertz * Math.exp(LOG_STEP * (mels - KNEE.mels))

export const melShape = ({ bands, hop }: Mel, length: number): [number, number] => [bands, 1 + Math.floor(length / hop)]

/** Hann's, periodic. */
export const melWindow = (size: number): Float64Array =>
  Float64Array.from(range(size), (point) => (1 - Math.cos((2 * Math.PI * point) / size)) / 2)

/** Triangles of equal area. Each has weights for the bins from `first` on. */
export function melFilters({ rate, size, bands, highest }: Mel): { first: number; weights: Float64Array }[] {
  const edges = range(bands + 2).map((edge) => toHertz((edge * toMels(highest)) / (bands + 1)))
  return range(bands).map((band) => {
    const [low, peak, high] = edges.slice(band, band + 3)
    const first = Math.floor((low * size) / rate) + 1
    const end = Math.min(size / 2 + 1, Math.ceil((high * size) / rate))
    const weights = Float64Array.from(range(Math.max(0, end - first)), (place) => {
      const hertz = ((first + place) * rate) / size
      return (2 / (high - low)) * Math.max(0, Math.min((hertz - low) / (peak - low), (high - hertz) / (high - peak)))
    })
    return { first, weights }
  })
}

/** Gives one band after the other, from the lowest. */
export function melFor(mel: Mel, length: number): (row: Float32Array) => Float32Array {
  const { size, hop, floor } = mel
  const [bands, frames] = melShape(mel, length)
  const window = melWindow(size)
  const filters = melFilters(mel)
  const powersOf = powersFor(size)
  const frame = new Float64Array(size)
  return (row) => {
    const picture = new Float32Array(bands * frames)
    for (let column = 0; column < frames; column++) {
      for (let point = 0; point < size; point++) {
        const at = column * hop + point - size / 2
        frame[point] = at >= 0 && at < length ? window[point] * row[at] : 0
      }
      const powers = powersOf(frame)
      for (let band = 0; band < bands; band++) {
        const { first, weights } = filters[band]
        let total = floor
        for (let i = 0; i < weights.length; i++) total += weights[i] * powers[first + i]
        picture[band * frames + column] = Math.log10(total)
      }
    }
    return picture
  }
}
