import { rowOfSeries, type Series } from '../kernels'

export function sumOfChannels(series: Series, sample: number, channels: Iterable<number>): Float64Array {
  const total = new Float64Array(series.length)
  for (const channel of channels) rowOfSeries(series, sample, channel).forEach((value, t) => (total[t] += value))
  return total
}

/** Nine taps about each point, with zeros outside the series. */
export function convolve(x: Float64Array, weights: ArrayLike<number>, dilation: number): Float64Array {
  const outputs = new Float64Array(x.length)
  for (let tap = 0; tap < weights.length; tap++) {
    const shift = (tap - 4) * dilation
    const weight = weights[tap]
    for (let t = Math.max(0, -shift); t < Math.min(x.length, x.length - shift); t++) outputs[t] += weight * x[t + shift]
  }
  return outputs
}

export function quantileOf(sorted: ArrayLike<number>, share: number): number {
  const place = share * (sorted.length - 1)
  const below = Math.floor(place)
  return sorted[below] + (place - below) * (sorted[Math.min(below + 1, sorted.length - 1)] - sorted[below])
}
