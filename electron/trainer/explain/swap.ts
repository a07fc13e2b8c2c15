// Replaces a part of one sample by the same part of another, leaving no seam that a model could be startled by.
import { SHORTEST_SIGNAL, type Cut, type Span } from '#shared/explain/parts'
import type { SampleShape } from '#shared/samples/dataset'
import { rowAt, type Matrix64 } from '../kernels/matrix'
import { binsOf, rowFrom } from './cosines'
import { cosinesOfChannels, ownPartOf, type Coupling } from './coupling'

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

function boxShares({ rows, columns }: NonNullable<Cut['box']>, [height, width]: [number, number]): Float32Array {
  const down = sharesOf(rows, height)
  const across = sharesOf(columns, width)
  return new Float32Array(height * width).map((_, at) => down[Math.floor(at / width)] * across[at % width])
}

const medianOf = (row: Float32Array): number => row.toSorted()[row.length >> 1]

const faded = (change: Float32Array, offset: number, shares: Float32Array): Float32Array =>
  change.map((value, at) => shares[at] * (value - offset))

function add(row: Float32Array, change: Float32Array, factor = 1): void {
  for (let at = 0; at < row.length; at++) row[at] += factor * change[at]
}

export const gapBetween = (own: Float32Array, donor: Float32Array): Float32Array =>
  donor.map((value, at) => value - own[at])

export class Swapper {
  /** What has to be added to the sample to give the donor. */
  private readonly gap: Float32Array
  /** These are worked out when first needed. */
  private cosines?: Matrix64
  private readonly offsets: number[] = []

  /** With a `coupling`, a single channel keeps what the others predict of it. */
  constructor(
    private readonly own: Float32Array,
    private readonly donor: Float32Array,
    private readonly shape: SampleShape,
    private readonly coupling?: Coupling,
  ) {
    this.gap = gapBetween(own, donor)
  }

  /** Writes the whole sample, with that part replaced, into `target`. */
  write({ channels: [first, end], points, band, box }: Cut, target: Float32Array): void {
    const { length, image } = this.shape
    const shares = box && image ? boxShares(box, image) : points && sharesOf(points, length)
    target.set(this.own)
    if (this.coupling && end - first === 1) return this.swapOwnPart(target, first, this.coupling, shares)
    for (let channel = first; channel < end; channel++) {
      const row = this.rowOf(target, channel)
      if (band) add(row, rowFrom(rowAt(this.cosinesOfGap, channel), binsOf(band, length)))
      else if (shares) add(row, faded(this.rowOf(this.gap, channel), this.offsetOf(channel), shares))
      else row.set(this.rowOf(this.donor, channel))
    }
  }

  private get cosinesOfGap(): Matrix64 {
    return (this.cosines ??= cosinesOfChannels(this.gap, this.shape.channels))
  }

  private rowOf(values: Float32Array, channel: number): Float32Array {
    return values.subarray(channel * this.shape.length, (channel + 1) * this.shape.length)
  }

  /** Electrodes drift, so a stretch is first moved to its new sample's level. It would be a step otherwise. */
  private offsetOf(channel: number): number {
    if (this.shape.image || this.shape.length < SHORTEST_SIGNAL) return 0
    return (this.offsets[channel] ??=
      medianOf(this.rowOf(this.donor, channel)) - medianOf(this.rowOf(this.own, channel)))
  }

  private swapOwnPart(target: Float32Array, channel: number, coupling: Coupling, shares?: Float32Array): void {
    const whole = ownPartOf(this.cosinesOfGap, channel, coupling)
    const change = shares ? faded(whole, medianOf(whole), shares) : whole
    rowAt(coupling.directions, channel).forEach((factor, other) => add(this.rowOf(target, other), change, factor))
  }
}
