import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { ridge } from '#electron/trainer/fitters/ridge/ridge'
import { extraTrees } from '#electron/trainer/fitters/trees/trees'
import { BUNDLE } from '#electron/trainer/kernels/kernels'
import { matrixOf, transposed, zeros, zeros64 } from '#electron/trainer/kernels/matrix'
import { openKernels } from '#electron/trainer/kernels/open'
import { referenceKernels } from '#electron/trainer/kernels/reference/index'
import { floorsOf, narrowed } from '#electron/trainer/transforms/transform'
import { plainValues } from '#electron/trainer/transforms/values'
import { argMax, mean, range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { compiledKernels, lacksKernels } from '../../support/kernels'
import { featuresOf, gapInFloors, tableSet, TRANSFORMS, walks, workWith } from '../../support/methods'
import { pattern, relativeGap } from '../../support/models'
import { scratch } from '../../support/setting'

/** Gives what one thread does, and holds three to the same bits. */
function onAnyThreads(kernels, work) {
  const [one, three] = [1, 3].map((threads) => (kernels.useThreads({ threads }), work()))
  expect(three).toEqual(one)
  return one
}

describe.skipIf(lacksKernels()).each(compiledKernels())('the kernels for %s', (_, kernels) => {
  test.each(Object.entries(TRANSFORMS))('give %s the features of the reference, on any threads', (_, transform) => {
    const shapes = fc.tuple(
      fc.integer({ min: 1, max: 18 }),
      fc.integer({ min: 1, max: 11 }),
      fc.integer({ min: 1, max: 70 }),
    )
    const property = fc.property(shapes, ([count, channels, length]) => {
      const series = walks(count, channels, length)
      const [bench, plain] = [kernels, referenceKernels].map((own) => ({ kernels: own, channels, length, rate: 50 }))
      const fitted = onAnyThreads(kernels, () => transform.fit(series, bench, ['test'], 700))
      for (const [name, values] of Object.entries(transform.fit(series, plain, ['test'], 700))) {
        if (values.some(Boolean)) expect(relativeGap(fitted[name], values), name).toBeLessThan(1e-3)
      }
      const blocks = transform.blocks(fitted, bench)
      const found = onAnyThreads(kernels, () => featuresOf(blocks, series))
      expect(gapInFloors(found, featuresOf(transform.blocks(fitted, plain), series), floorsOf(blocks))).toBeLessThan(
        0.1,
      )
    })
    fc.assert(property, { seed: 1, numRuns: 5 })
  })

  test('multiply matrices of any size and layout', () => {
    const size = (max) => fc.integer({ min: 1, max })
    const cases = fc.tuple(size(130), size(300), size(1200), fc.boolean(), fc.boolean(), fc.boolean())
    const property = fc.property(cases, ([rows, columns, depth, isDouble, isTurned, isLower]) => {
      const filled = (name, height, width) => {
        const values = (isDouble ? Float64Array : Float32Array).from(pattern(name, height * width))
        return isTurned ? transposed(matrixOf(values, width, height)) : matrixOf(values, height, width)
      }
      const job = { a: filled('a', rows, depth), b: filled('b', depth, columns), factor: -2, isLower }
      const by = (own) => {
        const into = zeros64(rows, columns)
        own.addProduct({ ...job, into: { ...into, values: into.values.fill(1) } })
        return into.values
      }
      expect(
        relativeGap(
          onAnyThreads(kernels, () => by(kernels)),
          by(referenceKernels),
        ),
      ).toBeLessThan(isDouble ? 1e-12 : 1e-5)
    })
    fc.assert(property, { seed: 2, numRuns: 12 })
  })

  test('measure and scale columns', () => {
    const by = (own) => {
      const features = matrixOf(
        Float32Array.from(pattern('columns', 9 * 700), (value) => Math.max(0, value)),
        9,
        700,
      )
      const [means, squares, zeros] = range(3).map(() => new Float64Array(700))
      own.measureColumns({ features, means, squares, zeros })
      const [centres, scales] = [means, squares].map((values) => Float32Array.from(values))
      own.scaleColumns({ features, centres, scales, gates: scales.map(() => 3) })
      return [...means, ...squares, ...zeros, ...features.values]
    }
    expect(
      relativeGap(
        onAnyThreads(kernels, () => by(kernels)),
        by(referenceKernels),
      ),
    ).toBeLessThan(1e-6)
  })

  test.each(['classes', 'targets'])('grow the very trees of the reference, by %s', (kind) => {
    const samples = 90
    const features = Float32Array.from(pattern('features', samples * 4 * BUNDLE), (value, at) => (at % 5 ? value : 1))
    const classes = Int32Array.from(range(samples), (row) => Math.floor(row / 25))
    const by = (own) => {
      const job = {
        ...{ features, floors: new Float32Array(4 * BUNDLE).fill(1e-4), samples, outputs: 2, draws: 2, fewest: 2 },
        ...(kind === 'classes' ? { classes } : { targets: Float32Array.from(pattern('targets', 2 * samples)) }),
        seeds: Int32Array.of(1, 2, 2 ** 31 - 1),
        orders: Int32Array.from(range(3 * samples), (at) => at % samples),
        sizes: Int32Array.of(samples, 40, 1),
        ...{ counts: new Int32Array(3), nodes: new Int32Array(24 * samples), cuts: new Float32Array(12 * samples) },
      }
      own.growTrees(job)
      return job
    }
    const grown = onAnyThreads(kernels, () => by(kernels))
    expect(grown.counts[0]).toBeGreaterThan(20)
    expect(grown).toEqual(by(referenceKernels))
  })

  test('refuse stored values that would make them read outside their arrays', () => {
    const series = walks(2, 2, 30)
    const bench = { kernels, channels: 2, length: 30 }
    for (const [name, key] of [
      ['miniRocket', 'table'],
      ['multiRocketHydra', 'hydra.channels'],
      ['randomShapelets', 'channels'],
    ]) {
      const fitted = TRANSFORMS[name].fit(series, bench, ['test'], 700)
      fitted[key][0] = 1e6
      expect(() => featuresOf(TRANSFORMS[name].blocks(fitted, bench), series), name).toThrow('does not fit')
    }
    expect(() =>
      kernels.addProduct({ a: zeros(2, 3), b: { ...zeros(3, 2), rowStride: 9 }, into: zeros64(2, 2) }),
    ).toThrow('does not fit')
  })
})

describe.skipIf(lacksKernels())('with more features than are held at once', { tags: ['slow'] }, () => {
  const [, kernels] = compiledKernels().at(-1) ?? []
  const random = randomFor('wide')
  const samples = 300
  const width = 120_000
  const labels = range(samples).map((row) => row % 3)
  const tableOf = () => {
    const features = new Float32Array(samples * width).map(
      (_, at) => random.uniform() + 0.3 * ((at % width) % 7 === labels[Math.floor(at / width)]),
    )
    return tableSet(
      features,
      labels.flatMap((label) => range(3).map((own) => Number(own === label))),
      samples,
      10,
      Int32Array.from(labels),
    )
  }

  test('a ridge made slab by slab is the one made at once, and groves of trees learn too', async () => {
    const set = tableOf()
    const fresh = tableOf().read(range(30))
    const whole = plainValues.blocks(plainValues.fit(set.read(range(8))))
    const slabs = range(3).flatMap((part) =>
      narrowed(
        whole,
        range(width / 3).map((at) => at + (part * width) / 3),
      ),
    )
    const scoresOf = async (estimator, blocks) =>
      estimator.open((await estimator.fit(blocks, set, workWith(kernels))).arrays, blocks, kernels).score(fresh).values
    expect(relativeGap(await scoresOf(ridge, slabs), await scoresOf(ridge, whole))).toBeLessThan(1e-4)
    const ofTrees = await scoresOf(extraTrees(0.01), whole)
    expect(mean(range(30).map((row) => Number(argMax(ofTrees, 3 * row, 3) === labels[row])))).toBe(1)
  })
})

test('kernels that do not load leave the plain ones, and say how to mend that', () => {
  const { kernels, engine } = openKernels(1, scratch())
  expect(kernels).toBe(referenceKernels)
  expect(engine).toMatchObject({ version: 'JavaScript', notice: expect.stringMatching(/did not load.*npm run setup/s) })
})
