// Replaces a part of one sample by the same part of another, leaving no seam that a model could be startled by.
import type { Cut, Span } from '#shared/explain/parts'
import { SHORTEST_SIGNAL } from '#shared/explain/parts'
import type { SampleShape } from '#shared/samples/dataset'
import { signalOf, spectrumOf } from '../../datasets/dsp/fourier'

/** A span fades in and out over this share of its length, on either side of each edge. */
const FADE = 1 / 8

/** The donor's share at each of `size` places. The shares of neighbouring spans add up to 1. */
function sharesOf([from, to]: Span, size: number): Float32Array {
  const reach = Math.floor(FADE * (to - from))
  const beyond = (edge: number, at: number): number => {
    if (edge === 0 || edge === size || reach === 0) return Number(at >= edge)
    const place = Math.max(-1, Math.min(1, (at + 0.5 - edge) / reach))
    return (1 + Math.sin((Math.PI / 2) * place)) / 2
  }
  const shares = new Float32Array(size)
  for (let at = Math.max(0, from - reach); at < Math.min(size, to + reach); at++) {
    shares[at] = beyond(from, at) - beyond(to, at)
  }
  return shares
}

const medianOf = (row: Float32Array): number => row.toSorted()[row.length >> 1]

export class Swapper {
  /** By channel, worked out when first needed. */
  private readonly offsets: number[] = []
  private readonly spectra: Float64Array[] = []

  constructor(
    private readonly own: Float32Array,
    private readonly donor: Float32Array,
    private readonly shape: SampleShape,
  ) {}

  /** Writes the whole sample, with that part replaced, into `target`. */
  write({ channels: [first, end], points, band, box }: Cut, target: Float32Array): void {
    const { length, image } = this.shape
    const shares = box && image ? boxShares(box, image) : points && sharesOf(points, length)
    target.set(this.own)
    for (let channel = first; channel < end; channel++) {
      const row = this.rowOf(target, channel)
      if (band) this.swapBand(row, channel, band)
      else if (shares) this.fade(row, channel, shares)
      else row.set(this.rowOf(this.donor, channel))
    }
  }

  private rowOf(values: Float32Array, channel: number): Float32Array {
    return values.subarray(channel * this.shape.length, (channel + 1) * this.shape.length)
  }

  /** Electrodes drift, so a stretch is first moved to its new sample's level. It would be a step otherwise. */
  private offsetOf(channel: number): number {
    if (this.shape.image || this.shape.length < SHORTEST_SIGNAL) return 0
    return (this.offsets[channel] ??=
      medianOf(this.rowOf(this.own, channel)) - medianOf(this.rowOf(this.donor, channel)))
  }

  private fade(row: Float32Array, channel: number, shares: Float32Array): void {
    const donor = this.rowOf(this.donor, channel)
    const offset = this.offsetOf(channel)
    for (let at = 0; at < row.length; at++) row[at] += shares[at] * (donor[at] + offset - row[at])
  }

  /** Of the donor less the sample, followed by its mirror image. A jump from the end to the start would leak into every band. */
  private spectrumOfGap(channel: number): Float64Array {
    const own = this.rowOf(this.own, channel)
    const donor = this.rowOf(this.donor, channel)
    const mirrored = new Float64Array(2 * own.length)
    for (let at = 0; at < own.length; at++) mirrored[at] = mirrored[mirrored.length - 1 - at] = donor[at] - own[at]
    return spectrumOf(mirrored)
  }

  private swapBand(row: Float32Array, channel: number, band: Span): void {
    const spectrum = (this.spectra[channel] ??= this.spectrumOfGap(channel))
    // The nudge keeps a frequency that lies exactly on an edge in the band above it.
    const [first, end] = band.map((edge) => Math.ceil(2 * row.length * edge - 1e-9))
    // The negative frequencies mirror these, so doubling stands in for them.
    const kept = new Float64Array(spectrum.length)
    for (let at = 2 * first; at < 2 * end; at++) kept[at] = at < 2 ? spectrum[at] : 2 * spectrum[at]
    const gap = signalOf(kept)
    for (let at = 0; at < row.length; at++) row[at] += gap[at]
  }
}

function boxShares({ rows, columns }: NonNullable<Cut['box']>, [height, width]: [number, number]): Float32Array {
  const down = sharesOf(rows, height)
  const across = sharesOf(columns, width)
  return new Float32Array(height * width).map((_, at) => down[Math.floor(at / width)] * across[at % width])
}
