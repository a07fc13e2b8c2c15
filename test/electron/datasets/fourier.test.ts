// The quick transforms, against the sums that define them.
import { expect, test } from 'vitest'
import { binsOf, halfSpectrumOf, signalOf, signalOfHalf, spectrumOf } from '#electron/datasets/dsp/fourier'
import { range, sum } from '#shared/arrays'
import { pattern } from '../../support/models'
import { largestGap } from '../../support/runs'

/** Half a transform's convolution just fills 256 places at 171 points, and a whole one's 128 at 64. */
const SIZES = [1, 2, 3, 4, 5, 12, 63, 64, 65, 170, 171, 172]

const turn = (bin, point, size) => (2 * Math.PI * bin * point) / size

test.each(SIZES)('a spectrum of %i points is the sum over them, whole or in half', (size) => {
  const signal = [...pattern('signal', size)]
  const expected = range(size).flatMap((bin) => [
    sum(signal.map((value, point) => value * Math.cos(turn(bin, point, size)))),
    -sum(signal.map((value, point) => value * Math.sin(turn(bin, point, size)))),
  ])
  expect(largestGap(spectrumOf(signal), expected)).toBeLessThan(1e-9)
  expect(halfSpectrumOf(signal)).toHaveLength(2 * binsOf(size))
  expect(largestGap(halfSpectrumOf(signal), expected.slice(0, 2 * binsOf(size)))).toBeLessThan(1e-9)
  expect(largestGap(signalOf(Float64Array.from(expected)), signal)).toBeLessThan(1e-6)
})

test.each(SIZES)('a signal of %i points is the sum over the bins of its half spectrum', (size) => {
  const half = Float64Array.from(pattern('bins', 2 * binsOf(size)))
  const waveAt = (point) => (bin) =>
    half[2 * bin] * Math.cos(turn(bin, point, size)) - half[2 * bin + 1] * Math.sin(turn(bin, point, size))
  const expected = range(size).map((point) => sum(range(binsOf(size)).map(waveAt(point))) / size)
  expect(largestGap(signalOfHalf(half, size), expected)).toBeLessThan(1e-6)
})
