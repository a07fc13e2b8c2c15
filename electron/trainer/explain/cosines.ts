// A row's spectrum without the jump from its end to its start, which would leak into every band.
import type { Span } from '#shared/explain/parts'
import { signalOf, spectrumOf } from '../../datasets/dsp/fourier'

const turnAt = (bin: number, length: number): number => (Math.PI * bin) / (2 * length)

/** The discrete cosine transform: that of the row followed by its mirror image. Bin k has k / 2 cycles over the row. */
export function cosinesOf(row: ArrayLike<number>): Float64Array {
  const { length } = row
  const mirrored = new Float64Array(2 * length)
  for (let at = 0; at < length; at++) mirrored[at] = mirrored[2 * length - 1 - at] = row[at]
  const spectrum = spectrumOf(mirrored)
  return new Float64Array(length).map((_, bin) => {
    const turn = turnAt(bin, length)
    return spectrum[2 * bin] * Math.cos(turn) + spectrum[2 * bin + 1] * Math.sin(turn)
  })
}

/** The row that has only the bins from `first` up to `end`. */
export function rowFrom(cosines: Float64Array, [first, end]: Span = [0, cosines.length]): Float32Array {
  const { length } = cosines
  const spectrum = new Float64Array(4 * length)
  for (let bin = first; bin < end; bin++) {
    // The negative frequencies mirror these, so doubling stands in for them.
    const size = bin === 0 ? cosines[bin] : 2 * cosines[bin]
    spectrum[2 * bin] = size * Math.cos(turnAt(bin, length))
    spectrum[2 * bin + 1] = size * Math.sin(turnAt(bin, length))
  }
  return signalOf(spectrum).subarray(0, length)
}

/** Of a band in cycles a point. The nudge keeps a frequency that lies exactly on an edge in the band above it. */
export function binsOf([from, to]: Span, length: number): Span {
  const binAt = (edge: number): number => Math.max(0, Math.ceil(2 * length * edge - 1e-9))
  return [binAt(from), binAt(to)]
}
