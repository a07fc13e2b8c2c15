// The discrete wavelet transform with symmetric extension, as in PyWavelets.
import { range } from '#shared/arrays'
import type { WaveletName } from '#shared/experiment/catalogue'
import SCALING from './scaling-filters.json' with { type: 'json' }

/** The approximation's filter, then the detail's. Analysis correlates with them, and synthesis convolves. */
export function filtersOf(name: WaveletName): [number[], number[]] {
  const low = SCALING[name]
  return [low, low.toReversed().map((value, index) => (index % 2 ? -value : value))]
}

/** Where each point of a signal that is extended for one level of analysis comes from. */
export function extension(length: number, taps: number): number[] {
  const coefficients = Math.floor((length + taps - 1) / 2)
  return range(2 * coefficients + taps - 2).map((point) => {
    const at = (((point - taps + 2) % (2 * length)) + 2 * length) % (2 * length)
    return at < length ? at : 2 * length - 1 - at
  })
}

function analyse(signal: Float64Array, filter: readonly number[], sources: readonly number[]): Float64Array {
  const coefficients = new Float64Array((sources.length - filter.length) / 2 + 1)
  for (let i = 0; i < coefficients.length; i++) {
    for (let tap = 0; tap < filter.length; tap++) coefficients[i] += filter[tap] * signal[sources[2 * i + tap]]
  }
  return coefficients
}

function addBack(signal: Float64Array, coefficients: Float64Array, filter: readonly number[]): void {
  for (let point = 0; point < signal.length; point++) {
    for (let step = 0; step < filter.length / 2; step++) {
      signal[point] += coefficients[(point >> 1) + step] * filter[(point & 1) + filter.length - 2 - 2 * step]
    }
  }
}

/** `keep` has the approximation, then the details from the coarsest to the finest. */
export function waveletFilter(
  name: WaveletName,
  keep: readonly number[],
  length: number,
): (row: Float32Array) => Float32Array {
  const [low, high] = filtersOf(name)
  const extensions: number[][] = []
  for (let size = length; extensions.length < keep.length - 1; size = Math.floor((size + low.length - 1) / 2)) {
    extensions.push(extension(size, low.length))
  }
  function rebuild(signal: Float64Array, level: number): Float64Array {
    if (level === extensions.length) return keep[0] ? signal : signal.fill(0)
    const rebuilt = new Float64Array(signal.length)
    addBack(rebuilt, rebuild(analyse(signal, low, extensions[level]), level + 1), low)
    if (keep[keep.length - 1 - level]) addBack(rebuilt, analyse(signal, high, extensions[level]), high)
    return rebuilt
  }
  return (row) => Float32Array.from(rebuild(Float64Array.from(row), 0))
}
