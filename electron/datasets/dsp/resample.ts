import { sum } from '#shared/arrays'
import { sinc } from './filters'

const KAISER_BETA = 5
const LOBES = 10
const MOST_PHASES = 20_000

/** By straight lines, with both ends kept. */
export function stretch(row: Float32Array, length: number): Float32Array {
  const stretched = new Float32Array(length)
  const step = (row.length - 1) / Math.max(1, length - 1)
  for (let point = 0; point < length; point++) {
    const before = Math.min(Math.floor(point * step), row.length - 1)
    const after = Math.min(before + 1, row.length - 1)
    stretched[point] = row[before] + (point * step - before) * (row[after] - row[before])
  }
  return stretched
}

/** Cut, or padded with its last value. */
export function withLength(values: Float32Array, length: number): Float32Array {
  if (values.length === length) return values
  const fitted = new Float32Array(length).fill(values[values.length - 1])
  fitted.set(values.subarray(0, length))
  return fitted
}

function bessel0(x: number): number {
  let total = 1
  let term = 1
  for (let k = 1; k < 25; k++) total += term *= (x / (2 * k)) ** 2
  return total
}

/** The nearest fraction with small enough terms, from the continued fraction. */
function fractionOf(ratio: number): [up: number, down: number] {
  let before = [1, 0]
  let now = [Math.floor(ratio), 1]
  let rest = ratio % 1
  while (rest > 1e-9) {
    const whole = Math.floor(1 / rest + 1e-9)
    const next = now.map((term, index) => whole * term + before[index])
    if (Math.max(...next) > MOST_PHASES && now[0] > 0) break
    before = now
    now = next
    rest = 1 / rest - whole
  }
  return [now[0], now[1]]
}

/** A filter that gives `up` points for every `down`. */
export class Polyphase {
  private readonly taps: Float64Array
  private readonly gain: number

  constructor(
    private readonly up: number,
    private readonly down: number,
    private readonly half: number,
    lobes: number,
  ) {
    this.taps = new Float64Array(2 * half + 1).map(
      (_, tap) => sinc((lobes * (tap - half)) / half) * bessel0(KAISER_BETA * Math.sqrt(1 - (tap / half - 1) ** 2)),
    )
    this.gain = up / sum(this.taps)
  }

  lengthFor(points: number): number {
    return Math.ceil((points * this.up) / this.down)
  }

  /** The points of the input that these points of the output depend on. The end may lie past the input's. */
  reachOf(first: number, count: number): { from: number; to: number } {
    const { up, down, half } = this
    return {
      from: Math.max(0, Math.ceil((first * down - half) / up)),
      to: Math.floor(((first + count - 1) * down + half) / up) + 1,
    }
  }

  /** `part` is the input in the reach of these points, and `mean` that of the whole input. */
  applyTo(part: Float32Array, mean: number, first: number, count: number): Float32Array {
    const { up, down, half, taps, gain } = this
    const { from } = this.reachOf(first, count)
    const output = new Float32Array(count)
    for (let point = 0; point < count; point++) {
      const centre = (first + point) * down - from * up
      const last = Math.min(part.length - 1, Math.floor((centre + half) / up))
      let total = 0
      for (let at = Math.max(0, Math.ceil((centre - half) / up)); at <= last; at++) {
        total += (part[at] - mean) * taps[centre + half - at * up]
      }
      output[point] = mean + gain * total
    }
    return output
  }

  apply(row: Float32Array): Float32Array {
    return this.applyTo(row, sum(row) / row.length, 0, this.lengthFor(row.length))
  }
}

/** As SciPy's resample_poly with padtype "mean": low-passed, so that nothing aliases, and with no delay. Undefined for equal rates. */
export function resamplerFor(from: number, to: number): Polyphase | undefined {
  const [up, down] = fractionOf(to / from)
  return up === down ? undefined : new Polyphase(up, down, LOBES * Math.max(up, down), LOBES)
}

export const resample = (row: Float32Array, from: number, to: number): Float32Array =>
  resamplerFor(from, to)?.apply(row) ?? row

const STEEP_LOBES = 16

/** Keeps this share of the band up to half the rate, with no delay. It has fallen off fully a tenth above that. */
export function lowPass(row: Float32Array, share: number): Float32Array {
  const half = Math.ceil(STEEP_LOBES / share)
  return new Polyphase(1, 1, half, half * share).apply(row)
}
