// Magnitudes of the continuous wavelet transform with cgau8, sampled as PyWavelets samples it.
import { range } from '#shared/arrays'

const ORDER = 8
const CENTRE_FREQUENCY = 0.7
const SUPPORT = 10
const GRID = 4096

/** A scale's coefficient at a point is the sum over taps of tap × signal[point + first + its index]. */
export interface Kernel {
  first: number
  real: number[]
  imaginary: number[]
}

/** The running integral of the 8th derivative of exp(−ix − x²), scaled to unit energy. */
function integratedWavelet(): number[][] {
  const step = SUPPORT / (GRID - 1)
  const values = range(GRID).map((point) => {
    const x = point * step - SUPPORT / 2
    const size = Math.exp(-x * x)
    let before = [0, 0]
    let now = [size * Math.cos(x), -size * Math.sin(x)]
    // Hermite's recurrence: the next derivative is −(2x + i) times this one, less 2n times the one before.
    for (const n of range(ORDER)) {
      const next = [-2 * x * now[0] + now[1], -2 * x * now[1] - now[0]].map(
        (value, part) => value - 2 * n * before[part],
      )
      before = now
      now = next
    }
    return now
  })
  const norm = Math.sqrt(step * values.reduce((total, [real, imaginary]) => total + real ** 2 + imaginary ** 2, 0))
  return [0, 1].map((part) => {
    let total = 0
    return values.map((value) => (total += (step * value[part]) / norm))
  })
}

/** From the highest frequency to the lowest. */
export function cwtKernels(scales: number): Kernel[] {
  // The step is the gap between the grid's first two points, whose rounding decides which places are taken.
  const integral = integratedWavelet()
  const step = -SUPPORT / 2 + SUPPORT / (GRID - 1) + SUPPORT / 2
  return range(scales - 1).map((row) => {
    const scale = (2 * CENTRE_FREQUENCY * scales) / (scales - row)
    const places = range(Math.ceil(scale * SUPPORT + 1))
      .map((tap) => Math.floor(tap / (scale * step)))
      .filter((place) => place < GRID)
    const [real, imaginary] = integral.map((part) => {
      const sampled = [0, ...places.map((place) => part[place]), 0]
      return sampled.slice(1).map((value, tap) => Math.sqrt(scale) * (value - sampled[tap]))
    })
    return { first: Math.floor((places.length - 2) / 2) + 1 - places.length, real, imaginary }
  })
}

/** Calls back with the share that each of `length` points has in each of `width` columns, by their overlap. */
export function eachShare(
  length: number,
  width: number,
  take: (point: number, column: number, share: number) => void,
): void {
  for (let column = 0; column < width; column++) {
    const [from, to] = [column, column + 1].map((edge) => (edge * length) / width)
    for (let point = Math.floor(from); point < to; point++) {
      take(point, column, (Math.min(to, point + 1) - Math.max(from, point)) / (to - from))
    }
  }
}

export function cwtFor(scales: number, length: number): (row: Float32Array) => Float32Array {
  const kernels = cwtKernels(scales)
  const side = scales - 1
  const magnitudes = new Float64Array(length)
  return (row) => {
    const picture = new Float32Array(side * side)
    kernels.forEach(({ first, real, imaginary }, line) => {
      for (let point = 0; point < length; point++) {
        const start = point + first
        let x = 0
        let y = 0
        for (let tap = Math.max(0, -start), end = Math.min(real.length, length - start); tap < end; tap++) {
          x += real[tap] * row[start + tap]
          y += imaginary[tap] * row[start + tap]
        }
        magnitudes[point] = Math.sqrt(x * x + y * y)
      }
      eachShare(length, side, (point, column, share) => (picture[line * side + column] += share * magnitudes[point]))
    })
    return picture
  }
}
