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

/** As SciPy's resample_poly with padtype "mean": low-passed, so that nothing aliases, and with no delay. */
export function resample(row: Float32Array, from: number, to: number): Float32Array {
  const [up, down] = fractionOf(to / from)
  if (up === down) return row
  return filtered(row, up, down, LOBES * Math.max(up, down), LOBES)
}

const STEEP_LOBES = 16

/** Keeps this share of the band up to half the rate, with no delay. It has fallen off fully a tenth above that. */
export function lowPass(row: Float32Array, share: number): Float32Array {
  const half = Math.ceil(STEEP_LOBES / share)
  return filtered(row, 1, 1, half, half * share)
}

function filtered(row: Float32Array, up: number, down: number, half: number, lobes: number): Float32Array {
  const taps = new Float64Array(2 * half + 1).map(
    (_, tap) => sinc((lobes * (tap - half)) / half) * bessel0(KAISER_BETA * Math.sqrt(1 - (tap / half - 1) ** 2)),
  )
  const gain = up / sum(taps)
  const mean = sum(row) / row.length
  const resampled = new Float32Array(Math.ceil((row.length * up) / down))
  for (let point = 0; point < resampled.length; point++) {
    const last = Math.min(row.length - 1, Math.floor((point * down + half) / up))
    let total = 0
    for (let at = Math.max(0, Math.ceil((point * down - half) / up)); at <= last; at++) {
      total += (row[at] - mean) * taps[point * down + half - at * up]
    }
    resampled[point] = mean + gain * total
  }
  return resampled
}
