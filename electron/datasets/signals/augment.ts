// Random changes to a training sample. Those of time are shared by its channels, so that they stay aligned.
import { keysOf, range } from '#shared/arrays'
import { AUGMENTATIONS, type AugmentationName } from '#shared/experiment/catalogue'
import { randomFor, type Random, type RandomKey } from '#shared/random'
import { binsOf, halfSpectrumOf, powerOfTwoFrom, signalOfHalf } from '../dsp/fourier'
import { meanAndVariance, sdOf } from '../dsp/statistics'
import { stretch } from '../dsp/resample'
import { aaft, iaaft } from '../dsp/surrogates'

type Rows = Float32Array[]
type Augmentation = (rows: Rows, random: Random, level: number) => Rows

/** A stretch or a range of bins must span more than this to be changed. */
const SHORTEST_SPAN = 10

const below = (random: Random, limit: number): number => Math.floor(random.uniform() * limit)
const ratio = (random: Random): number => Math.max(0.8, Math.min(1.2, 1 + 0.1 * random.normal()))
const span = (random: Random, length: number): number[] =>
  [below(random, length), below(random, length)].sort((a, b) => a - b)

const eachRow =
  (change: (row: Float32Array, random: Random, level: number) => Float32Array): Augmentation =>
  (rows, random, level) =>
    rows.map((row) => change(row, random, level))

function normals(random: Random, count: number): Float64Array {
  const values = new Float64Array(count)
  for (let i = 0; i < count; i += 2) {
    const radius = Math.sqrt(-2 * Math.log(1 - random.uniform()))
    const angle = 2 * Math.PI * random.uniform()
    values[i] = radius * Math.cos(angle)
    values[i + 1] = radius * Math.sin(angle)
  }
  return values
}

function addTo(row: Float32Array, noise: ArrayLike<number>, factor: number): Float32Array {
  for (let point = 0; point < row.length; point++) row[point] += factor * noise[point]
  return row
}

/** Made at the next power of two, which is quick to transform, and cut to length. */
function coloured(gainAt: (bin: number) => number): Augmentation {
  let gains: number[] = []
  return eachRow((row, random, level) => {
    const size = powerOfTwoFrom(row.length)
    const half = normals(random, size + 2)
    if (2 * gains.length < half.length) gains = range(half.length / 2).map(gainAt)
    for (let i = 0; i < half.length; i++) half[i] *= gains[i >> 1]
    const noise = signalOfHalf(half, size).subarray(0, row.length)
    const { mean, variance } = meanAndVariance(noise)
    return addTo(row, noise, (sdOf(row) * random.normal() * level) / (Math.sqrt(variance + mean ** 2) || 1))
  })
}

function polarSpectrumOf(row: Float32Array): [magnitudes: Float64Array, phases: Float64Array] {
  const half = halfSpectrumOf(row)
  const magnitudes = new Float64Array(row.length)
  const phases = new Float64Array(row.length)
  for (let bin = 0; 2 * bin < half.length; bin++) {
    const mirror = (row.length - bin) % row.length
    const phase = Math.atan2(half[2 * bin + 1], half[2 * bin])
    magnitudes[bin] = magnitudes[mirror] = Math.sqrt(half[2 * bin] ** 2 + half[2 * bin + 1] ** 2)
    phases[mirror] = -phase
    phases[bin] = phase
  }
  return [magnitudes, phases]
}

/** Only the real part is kept, to which a bin above half the rate adds as much as its conjugate does in the mirrored bin. */
function signalOfPolar(magnitudes: Float64Array, phases: Float64Array): Float32Array {
  const size = magnitudes.length
  const half = new Float64Array(2 * binsOf(size))
  for (let bin = 0; bin < size; bin++) {
    const folded = Math.min(bin, size - bin)
    half[2 * folded] += magnitudes[bin] * Math.cos(phases[bin])
    half[2 * folded + 1] += magnitudes[bin] * Math.sin(folded === bin ? phases[bin] : -phases[bin])
  }
  return signalOfHalf(half, size)
}

function perturbSpectrum(row: Float32Array, random: Random): Float32Array {
  const spans = [span(random, row.length), span(random, row.length)]
  if (spans.some(([from, to]) => to - from <= SHORTEST_SPAN)) return row
  const polar = polarSpectrumOf(row)
  polar.forEach((values, which) => {
    const [from, to] = spans[which]
    const sd = sdOf(values)
    const draws = normals(random, to - from)
    for (let bin = from; bin < to; bin++) values[bin] += sd * draws[bin - from]
  })
  return signalOfPolar(...polar)
}

/** Jumps at up to `share` of the points. */
function jumps(row: Float32Array, random: Random, share: number): Float64Array {
  const values = new Float64Array(row.length)
  for (let count = below(random, share * row.length); count > 0; count--) {
    values[below(random, row.length)] += random.normal()
  }
  return values
}

const METHODS: Record<AugmentationName, Augmentation> = {
  scale(rows, random) {
    const length = Math.max(1, Math.floor(rows[0].length * ratio(random)))
    return rows.map((row) => stretch(row, length))
  },
  warp(rows, random) {
    const [from, to] = span(random, rows[0].length)
    if (to - from <= SHORTEST_SPAN) return rows
    const length = Math.floor((to - from) * ratio(random))
    return rows.map((row) => {
      const warped = new Float32Array(row.length - (to - from) + length)
      warped.set(row.subarray(0, from))
      warped.set(stretch(row.subarray(from, to), length), from)
      warped.set(row.subarray(to), from + length)
      return warped
    })
  },
  spike: eachRow((row, random, level) => addTo(row, jumps(row, random, 0.05), sdOf(row) * level)),
  step: eachRow((row, random, level) => {
    const levels = jumps(row, random, 0.01)
    for (let point = 1; point < row.length; point++) levels[point] += levels[point - 1]
    return addTo(row, levels, sdOf(row) * level)
  }),
  slope: eachRow((row, random, level) =>
    addTo(row, stretch(Float32Array.of(-1, 1), row.length), random.normal() * level),
  ),
  white: eachRow((row, random, level) => addTo(row, normals(random, row.length), sdOf(row) * random.normal() * level)),
  pink: coloured((bin) => 1 / Math.sqrt(bin + 1)),
  blue: coloured(Math.sqrt),
  brown: coloured((bin) => 1 / (bin + 1)),
  violet: coloured((bin) => bin),
  app: eachRow(perturbSpectrum),
  aaft: eachRow((row, random) => aaft(row, normals(random, row.length), random)),
  iaaft: eachRow(iaaft),
  flip: eachRow((row) => row.reverse()),
}

/** Those that are on for one batch, in their fixed order. */
export function chooseAugmentations(enabled: readonly AugmentationName[], key: RandomKey): AugmentationName[] {
  const names = keysOf(AUGMENTATIONS).filter((name) => enabled.includes(name))
  const random = randomFor(...key, 'switches')
  return range(names.length).flatMap((index) =>
    random.uniform() < names.length / (names.length + 1) ? names[index] : [],
  )
}

/** May change the rows in place, and may give another length. */
export const augmentWith = (names: readonly AugmentationName[], rows: Rows, level: number, key: RandomKey): Rows =>
  names.reduce((changed, name) => METHODS[name](changed, randomFor(...key, name), level), rows)
