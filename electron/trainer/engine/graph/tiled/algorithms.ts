// Ways to correlate a short run of values with a kernel in fewer multiplications than one for each pair.
import { product, range } from '#shared/arrays'

/** One multiplication: a weighted sum of the inputs times one of the taps. It adds to the outputs by `outputs`. */
export interface Term {
  inputs: number[]
  taps: number[]
  outputs: number[]
}

export type Algorithm = readonly Term[]

/** More points than these would lose too many of float32's digits. */
const POINTS = [0, 1, -1, 2, -2, 1 / 2, -1 / 2]
export const MOST_WINOGRAD_INPUTS = POINTS.length + 1

const powers = (point: number, count: number): number[] => range(count).map((power) => point ** power)
const highest = (count: number): number[] => range(count).map((power) => Number(power === count - 1))
/** A polynomial's coefficients, lowest first. */
const withRoots = (roots: readonly number[]): number[] =>
  roots.reduce((own, root) => [0, ...own].map((lower, power) => lower - root * (own[power] ?? 0)), [1])

/** Winograd's minimal filtering (Lavin and Gray, 2016): one multiplication an input, at POINTS and at infinity. */
export function winograd(outputs: number, taps: number): Algorithm {
  const points = POINTS.slice(0, outputs + taps - 2)
  const finite = points.map((point): Term => {
    const others = points.filter((other) => other !== point)
    const scale = product(others.map((other) => point - other))
    return {
      inputs: [...withRoots(others), 0],
      taps: powers(point, taps).map((value) => value / scale),
      outputs: powers(point, outputs),
    }
  })
  return [...finite, { inputs: withRoots(points), taps: highest(taps), outputs: highest(outputs) }]
}

/** The discrete Fourier transform, with each complex product in three real ones. It stays accurate at any length. */
export function fourier(outputs: number, taps: number): Algorithm {
  const length = outputs + taps - 1
  return range((length >> 1) + 1).flatMap((frequency): Term[] => {
    const wave = (count: number, ofCosine: number, ofSine: number): number[] =>
      range(count).map((at) => {
        const angle = (2 * Math.PI * frequency * at) / length
        return ofCosine * Math.cos(angle) + ofSine * Math.sin(angle)
      })
    const share = 2 / length
    return (2 * frequency) % length === 0
      ? [{ inputs: wave(length, 1, 0), taps: wave(taps, 1, 0), outputs: wave(outputs, share / 2, 0) }]
      : [
          { inputs: wave(length, 1, 0), taps: wave(taps, 1, 1), outputs: wave(outputs, share, -share) },
          { inputs: wave(length, -1, -1), taps: wave(taps, 1, 0), outputs: wave(outputs, 0, -share) },
          { inputs: wave(length, 1, -1), taps: wave(taps, 0, 1), outputs: wave(outputs, -share, 0) },
        ]
  })
}

export const termsOfFourier = (inputs: number): number => inputs + ((inputs - 1) >> 1)

const outer = (a: readonly number[], b: readonly number[]): number[] =>
  a.flatMap((own) => b.map((other) => own * other))

/** One algorithm down the rows and one along them make one for a rectangle. */
export const nested = (down: Algorithm, along: Algorithm): Algorithm =>
  down.flatMap((a) =>
    along.map((b) => ({
      inputs: outer(a.inputs, b.inputs),
      taps: outer(a.taps, b.taps),
      outputs: outer(a.outputs, b.outputs),
    })),
  )
