import { describe, expect, test } from 'vitest'
import { shrunkCovariances } from '#electron/trainer/kernels/covariance'
import { ROCKET } from '#electron/trainer/kernels/kernels'
import { zeros } from '#electron/trainer/kernels/matrix'
import { referenceKernels as kernels } from '#electron/trainer/kernels/reference/index'
import { pool, rocketOutputs } from '#electron/trainer/kernels/reference/rocket'
import { classicalFeatures, hudgins } from '#electron/trainer/transforms/features'
import { intervalsOf, quant } from '#electron/trainer/transforms/quant'
import { dilationsFor, rocket } from '#electron/trainer/transforms/rocket'
import { miniRocket, multiRocketHydra } from '#electron/trainer/transforms/rockets'
import { randomShapelets } from '#electron/trainer/transforms/shapelets'
import { tangentSpace } from '#electron/trainer/transforms/tangent'
import { narrowed, widthOf } from '#electron/trainer/transforms/transform'
import { centred } from '#electron/trainer/transforms/views'
import { range } from '#shared/arrays'
import estimators from '../../oracles/estimators.json'
import aeon from '../../oracles/transforms.json'
import { featuresOf, seriesOf, TRANSFORMS, walks } from '../../support/methods'
import { pattern } from '../../support/models'

/** A ramp so steep is the recipe's bare comparison. */
const STEP = 1e9

const benchFor = ({ channels, length }, rate) => ({ kernels, channels, length, rate })
const fitted = (transform, series, most = Infinity, rate) =>
  transform.blocks(transform.fit(series, benchFor(series, rate), ['test'], most), benchFor(series, rate))

function expectClose(found, expected, tolerance) {
  expect(found).toHaveLength(expected.length)
  const gaps = expected.map((value, at) => Math.abs(found[at] - value) / Math.max(1, Math.abs(value)))
  expect(Math.max(...gaps)).toBeLessThan(tolerance)
}

describe('MiniRocket and MultiRocket', () => {
  test('spread their features over the dilations of the recipe', () => {
    const dilations = dilationsFor(150, 119)
    expect(dilations.map(({ dilation }) => dilation)).toEqual([...range(12).map((at) => at + 1), 14, 15, 16, 18])
    expect(dilations.map(({ biases }) => biases)).toEqual([30, 15, 12, 12, 4, 8, 8, 4, 4, 4, 3, 3, 3, 3, 3, 3])
  })

  test('convolve and pool as the recipe works out by hand', () => {
    const row = Int32Array.of(1, 0, 1, 2, 0, 1, 1, ...new Array(9).fill(0))
    const outputs = rocketOutputs(
      seriesOf(
        range(9).map((at) => at + 1),
        1,
        1,
      ),
      0,
      row,
    )
    expect([...outputs]).toEqual([-15, -21, -25, -27, -27, -17, -6, 6, 19])
    expectClose(pool(Float64Array.of(0, 3, 4, 0, 5, 0), 1, STEP), [0.5, 5, 7 / 3, 3], 1e-9)
    expect(pool(Float64Array.of(0, 0, 0), 1, STEP)).toEqual([0, 0, -1, 1])
  })

  test.each([
    ['miniRocket', 3, 1],
    ['multiRocket', 2, 4],
  ])("%s has aeon's features, given its biases", (name, perKernel, statistics) => {
    const { series: values, dilations, counts, biases, features } = aeon[name]
    const series = seriesOf(values, 1, 1)
    expect(dilationsFor(30, perKernel)).toEqual(dilations.map((dilation, at) => ({ dilation, biases: counts[at] })))
    const transform = rocket(84 * perKernel, statistics)
    const own = transform.fit(series, benchFor(series), ['test'], Infinity)
    const theirs = { ...own, biases: Float32Array.from(biases), slopes: own.slopes.fill(STEP) }
    expectClose(featuresOf(transform.blocks(theirs, benchFor(series)), series), features, 1e-4)
  })

  test('take their biases from golden-ratio quantiles of a training case', () => {
    const series = walks(1, 1, 200)
    const { table, biases } = rocket(840, 1).fit(series, benchFor(series), ['test'], Infinity)
    const outputs = rocketOutputs(series, 0, Int32Array.from(table.subarray(0, ROCKET.width)))
    expect(outputs.filter((value) => value < biases[0]).length / 200).toBeCloseTo(0.618, 2)
  })

  test('have as many features as the papers, or fewer where a ridge can take no more', () => {
    const series = walks(2, 1, 150)
    expect(widthOf(fitted(miniRocket, series))).toBe(9996)
    expect(widthOf(fitted(multiRocketHydra, series))).toBe(49_728 + 5120)
    for (const transform of [miniRocket, multiRocketHydra, randomShapelets]) {
      expect(widthOf(fitted(transform, series, 3024))).toSatisfy((width) => width > 2500 && width <= 3024)
    }
  })
})

test("Hydra has aeon's counts, given its kernels", () => {
  const { series, weights, channels, counts } = aeon.hydra
  const into = zeros(1, counts.length)
  kernels.hydra({
    ...{ dilation: 2, groups: 2, width: 1 / STEP, knee: 1 / STEP, into },
    series: seriesOf(series, 1, 3),
    weights: Float32Array.from(weights),
    channels: Int32Array.from(channels),
  })
  expectClose(
    into.values,
    counts.map((count) => Math.sqrt(Math.max(0, count))),
    1e-4,
  )
})

describe('QUANT', () => {
  test('has the intervals of the recipe', () => {
    expect(intervalsOf(150)).toHaveLength(120)
    expect(widthOf(fitted(quant, walks(1, 1, 150)))).toBe(439 + 437 + 434 + 246)
  })

  test.each(aeon.quant)("has aeon's features of $channels x $length", ({ channels, series: values, sorted }) => {
    const series = seriesOf(values, 1, channels)
    expectClose(featuresOf(fitted(quant, series), series).sort(), sorted, 1e-4)
  })
})

describe('the tangent space', () => {
  test('shrinks a covariance as OAS does', () => {
    const series = centred.of(seriesOf([1, 2, 3, 4, 5, 6, 7, 8, 2, 1, 4, 3, 6, 5, 8, 7], 1, 2))
    expect(shrunkCovariances(series, kernels)[1]).toBeCloseTo((1 - 0.5183) * 4.75, 3)
  })

  test("has pyRiemann's features", () => {
    const series = seriesOf(estimators.tangent.signals, 10, 4)
    expectClose(featuresOf(fitted(tangentSpace, series), series), estimators.tangent.features, 5e-4)
  })

  test('has a band for each rhythm that a window can resolve, and one for mu and beta together', () => {
    const series = walks(4, 3, 160)
    const { bands } = tangentSpace.fit(series, benchFor(series, 160), ['test'], Infinity)
    expect([...bands]).toEqual([1, 8, 8, 13, 13, 30, 30, 45, 45, 81, 8, 30])
  })
})

describe('the classical features', () => {
  test("are Hudgins' four", () => {
    expect(hudgins(Float32Array.of(1, -2, 3, 1, -1), 1e-6)).toEqual([1.6, 12, 3, 2])
  })

  test("have SciPy's Welch band powers", () => {
    const series = seriesOf(pattern('eeg', 700), 1, 1)
    const [, bands] = fitted(classicalFeatures, series, Infinity, 100)
    expectClose(featuresOf([bands], series), estimators.bandPowers, 1e-3)
  })
})

test('a shapelet is at no distance from the window that it was cut from', () => {
  const series = walks(1, 2, 40)
  for (const block of fitted(randomShapelets, series, 200)) {
    const features = featuresOf([block], series)
    expect(Math.max(...features.subarray(0, features.length / 2))).toBeCloseTo(Math.sqrt(1e-3), 5)
  }
})

test('a narrowed transform has just the features that were kept', () => {
  const series = walks(3, 2, 20)
  const blocks = fitted(quant, series)
  const kept = range(widthOf(blocks)).filter((at) => at % 7 === 0)
  const all = featuresOf(blocks, series)
  expect([...featuresOf(narrowed(blocks, kept), series)].slice(-kept.length)).toEqual(
    kept.map((at) => all[2 * widthOf(blocks) + at]),
  )
})

test.each(Object.entries(TRANSFORMS))('%s gives finite features of any length, and of silence', (_, transform) => {
  for (const length of [1, 2, 3, 8, 9, 10, 11, 17]) {
    const series = walks(3, 2, length)
    for (const cases of [series, { ...series, values: series.values.map(() => 0) }]) {
      expect(featuresOf(fitted(transform, cases, 400), series).every(Number.isFinite), `length ${length}`).toBe(true)
    }
  }
})
