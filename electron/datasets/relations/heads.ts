// A hash table of the first few points of each window, and the search for them all along another.
import { powerOfTwoFrom } from '../dsp/fourier'

const BASE = 0x01000193
const SPREAD = 0x9e3779b1
/** Of the windows that start alike, only so many are looked at. */
const MOST_IN_A_SLOT = 8
/** So few of the sieve's bits are set that nearly every place is passed over without a look into the table. */
const SIEVE_BITS_A_SAMPLE = 128
const MOST_SIEVE_BITS = 2 ** 28

export const mix = (code: number, word: number): number => {
  const product = Math.imul(code ^ word, SPREAD)
  return product ^ (product >>> 15)
}

export class Heads {
  private readonly slots: Int32Array
  private readonly depths: Uint8Array
  private readonly next: Int32Array
  private readonly keys: Int32Array
  private readonly sieve: Int32Array
  private readonly sieveShift: number
  /** The factor of the point that leaves the rolling hash. */
  private readonly leaving: number

  /** A head has `head` points. */
  constructor(
    samples: number,
    private readonly head: number,
  ) {
    this.slots = new Int32Array(powerOfTwoFrom(8 * samples)).fill(-1)
    this.depths = new Uint8Array(this.slots.length)
    this.next = new Int32Array(samples)
    this.keys = new Int32Array(samples)
    const bits = Math.min(MOST_SIEVE_BITS, powerOfTwoFrom(SIEVE_BITS_A_SAMPLE * samples))
    this.sieve = new Int32Array(bits / 32)
    this.sieveShift = 32 - Math.log2(bits)
    let leaving = 1
    for (let point = 0; point < head; point++) leaving = Math.imul(leaving, BASE)
    this.leaving = leaving
  }

  add(sample: number, codes: Int32Array): void {
    const key = this.keyOf(codes)
    const slot = this.slotOf(key)
    if (this.depths[slot] === MOST_IN_A_SLOT) return
    this.depths[slot]++
    this.keys[sample] = key
    this.next[sample] = this.slots[slot]
    this.slots[slot] = sample
    const bit = Math.imul(key, SPREAD) >>> this.sieveShift
    this.sieve[bit >>> 5] |= 1 << bit
  }

  /** Calls `found` for each sample whose head has the hash of the points from some `shift` on, among the first `count`. */
  search(codes: Int32Array, count: number, found: (sample: number, shift: number) => void): void {
    const { head, leaving, sieve, sieveShift } = this
    let key = this.keyOf(codes)
    for (let shift = 1; shift + head <= count; shift++) {
      key = (Math.imul(key, BASE) + ((codes[shift + head - 1] - Math.imul(codes[shift - 1], leaving)) | 0)) | 0
      const bit = Math.imul(key, SPREAD) >>> sieveShift
      if ((sieve[bit >>> 5] & (1 << bit)) === 0) continue
      for (let sample = this.slots[this.slotOf(key)]; sample >= 0; sample = this.next[sample]) {
        if (this.keys[sample] === key) found(sample, shift)
      }
    }
  }

  private keyOf(codes: Int32Array): number {
    let key = 0
    for (let point = 0; point < this.head; point++) key = (Math.imul(key, BASE) + codes[point]) | 0
    return key
  }

  private slotOf(key: number): number {
    return mix(key, 0) & (this.slots.length - 1)
  }
}
