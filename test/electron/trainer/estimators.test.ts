import { describe, expect, test } from 'vitest'
import { innerUnitsOf } from '#electron/trainer/fitters/blend/training-set'
import { ridgeByBlocks } from '#electron/trainer/fitters/ridge/by-blocks'
import { LeftOutRidge } from '#electron/trainer/fitters/ridge/left-out'
import { ridge } from '#electron/trainer/fitters/ridge/ridge'
import { predictWith } from '#electron/trainer/fitters/trees/forest'
import { extraTrees } from '#electron/trainer/fitters/trees/trees'
import { weightsFor } from '#electron/trainer/fitters/weighing'
import { matrixOf, zeros } from '#electron/trainer/kernels/matrix'
import { referenceKernels as kernels } from '#electron/trainer/kernels/reference/index'
import { classifyLink } from '#electron/trainer/tasks/classify/link'
import { multilabelLink } from '#electron/trainer/tasks/multilabel/link'
import { narrowed } from '#electron/trainer/transforms/transform'
import { plainValues } from '#electron/trainer/transforms/values'
import { argMax, mean, range, sum } from '#shared/arrays'
import { randomFor } from '#shared/random'
import oracle from '../../oracles/estimators.json'
import { seriesOf, tableSet, workWith } from '../../support/methods'
import { pattern } from '../../support/models'

const gap = (found, expected) => Math.max(...expected.map((value, at) => Math.abs(found[at] - value)))
const blocksOf = (set) => plainValues.blocks(plainValues.fit(set.read(range(set.count))))
const oneHot = (labels, classes) => labels.flatMap((label) => range(classes).map((own) => Number(own === label)))
/** The inner predictions in the order of the rows. */
const byRows = (set, inner) =>
  range(set.count).map((row) => {
    const at = set.probes.flat().indexOf(row) * inner.columns
    return [...inner.values.subarray(at, at + inner.columns)]
  })

describe('the ridge', () => {
  test.each([
    [
      [1, 1, 1, 1],
      [-1, 1, -1.7059, 2.3333],
    ],
    [
      [2, 2],
      [0, 1, -1, 1.3333],
    ],
  ])('leaves out units of %j as the recipe works out by hand', (sizes, residuals) => {
    const gram = matrixOf(
      Float64Array.from(range(16), (at) => (at >> 2) * (at % 4)),
      4,
      4,
    )
    const trial = new LeftOutRidge(gram, matrixOf(Float64Array.of(0, 2, 1, 4), 4, 1), sizes, kernels).attempt(1)
    expect(gap(trial.residuals.values, residuals)).toBeLessThan(1e-4)
    expect(sum(trial.coefficients.values.map((own, x) => own * x))).toBeCloseTo(0.9167, 4)
    expect(trial.intercepts[0]).toBeCloseTo(0.375, 6)
  })

  test.each(oracle.ridges)(
    "is scikit-learn's, refitted without each of $subjects subjects, on $samples x $features",
    async ({ samples, features, subjects, ...expected }) => {
      const values = Float32Array.from(pattern('features', samples * features)).map((value) => value + 3)
      const targets = pattern('noise', 2 * samples).map((noise, at) => {
        const first = (at >> 1) * features + 3 * (at % 2)
        return sum(values.subarray(first, first + 3)) + noise
      })
      const set = tableSet(values, targets, samples, subjects)
      const { arrays, inner } = await ridge.fit(blocksOf(set), set, workWith(kernels))
      expect(arrays.penalty[0] / expected.penalty).toBeCloseTo(1, 4)
      expect(gap(byRows(set, inner).flat(), expected.inner)).toBeLessThan(1e-3)
      const fresh = seriesOf(
        pattern('new', 4 * features).map((value) => value + 3),
        4,
        1,
      )
      expect(gap(ridge.open(arrays, blocksOf(set), kernels).score(fresh).values, expected.predicted)).toBeLessThan(1e-3)
    },
  )

  /** Each subject has features and a label of their own, and the one says nothing of the other. */
  function subjectsAlone(units) {
    const random = randomFor('subjects alone')
    const own = range(20).map(() => ({ features: range(60).map(random.normal), target: random.normal() }))
    const rows = range(100).map((row) => own[row % 20])
    const features = rows.flatMap((subject) => subject.features.map((value) => value + 0.1 * random.normal()))
    return tableSet(
      features,
      rows.map(({ target }) => target),
      100,
      units,
    )
  }

  test('is not taken in by what only tells subjects apart', async () => {
    const [bySubject, bySample] = await Promise.all(
      [20, 100].map((units) => ridge.fit(blocksOf(subjectsAlone(units)), subjectsAlone(units), workWith(kernels))),
    )
    expect(bySubject.arrays.penalty[0]).toBeGreaterThan(10 * bySample.arrays.penalty[0])
  })

  test('by blocks, a block of noise does not drown the one that tells', async () => {
    const random = randomFor('blocks')
    const draw = (count) => {
      const targets = range(count).map(random.normal)
      return {
        targets,
        features: targets.flatMap((target) => range(400).map((at) => random.normal() + (at < 4 ? 2 * target : 0))),
      }
    }
    const train = draw(30)
    const fresh = draw(50)
    const set = tableSet(train.features, train.targets, 30, 30)
    const blocks = [range(4), range(400).slice(4)].flatMap((kept) => narrowed(blocksOf(set), kept))
    async function errorOf(estimator) {
      const { arrays } = await estimator.fit(blocks, set, workWith(kernels))
      const { values } = estimator.open(arrays, blocks, kernels).score(seriesOf(fresh.features, 50, 1))
      return mean(fresh.targets.map((target, row) => (target - values[row]) ** 2))
    }
    expect(await errorOf(ridgeByBlocks)).toBeLessThan(0.25 * (await errorOf(ridge)))
  })
})

describe('the trees', () => {
  const random = randomFor('trees')
  const points = range(2 * 60).map(() => 2 * random.uniform() - 1)
  const corners = [0.6, 0.6, -0.6, 0.6, 0.6, -0.6, -0.6, -0.6]

  test('learn what no line can, and score each inner part without it', { tags: ['thorough'] }, async () => {
    const labels = range(60).map((row) => Number(points[2 * row] * points[2 * row + 1] > 0))
    // One sample is labelled against all its neighbours, which only a tree that has seen it can know.
    const odd = argMax(range(60).map((row) => points[2 * row] * points[2 * row + 1]))
    labels[odd] = 0
    const set = tableSet(points, oneHot(labels, 2), 60, 60, Int32Array.from(labels))
    const trees = extraTrees(1 / 3)
    const { arrays, inner } = await trees.fit(blocksOf(set), set, workWith(kernels))
    const scorer = trees.open(arrays, blocksOf(set), kernels)
    const { values } = scorer.score(seriesOf(corners, 4, 1))
    expect(range(4).map((row) => argMax(values, 2 * row, 2))).toEqual([1, 0, 0, 1])
    expect(scorer.score(set.read([odd])).values[0]).toBeGreaterThan(0.9)
    expect(byRows(set, inner)[odd][0]).toBeLessThan(0.3)
  })

  test('pass a sample to both sides within a ramp, and refuse a tree that leads in a circle', () => {
    const tree = { nodes: Float32Array.of(0, 1, 5, 10, -1, 0, 1, 0, -1, 1, 1, 0), entries: Float32Array.of(0, 1, 1, 1) }
    const into = zeros(3, 2)
    predictWith([tree], matrixOf(Float32Array.of(4, 5.025, 6), 3, 1), into)
    expect(gap(into.values, [1, 0, 0.25, 0.75, 0, 1])).toBeLessThan(1e-5)
    tree.nodes[1] = 0
    expect(() => predictWith([tree], zeros(3, 1), into)).toThrow('leads back')
  })
})

describe('calibration', () => {
  const random = randomFor('calibration')
  const units = Int32Array.from(range(4000))
  const logistic = (score) => 1 / (1 + Math.exp(-score))
  const scores = range(4000).map(random.normal)
  const labels = scores.map((score) => Number(random.uniform() < logistic(3 * score - 2)))

  test('of classes finds the temperature that the labels were drawn at, and stays finite where all are right', () => {
    const both = matrixOf(Float32Array.from(scores.flatMap((score) => [2 / 3, score])), 4000, 2)
    const evidence = { targets: matrixOf(Float32Array.from(oneHot(labels, 2)), 4000, 2), units, isBalanced: false }
    expect(classifyLink.probabilities.calibrate(both, evidence).slopes[0]).toBeCloseTo(3, 0)

    const perfect = matrixOf(Float32Array.from(oneHot([0, 1, 0, 1], 2)), 4, 2)
    const { slopes } = classifyLink.probabilities.calibrate(perfect, { ...evidence, targets: perfect })
    expect(logistic(slopes[0])).toBeCloseTo(4.5 / 5, 3)
  })

  test('with balanced classes moves the odds by the ratio of their sizes', () => {
    const both = matrixOf(Float32Array.from(scores.flatMap((score) => [2 / 3, score])), 4000, 2)
    const evidence = { targets: matrixOf(Float32Array.from(oneHot(labels, 2)), 4000, 2), units, isBalanced: true }
    const { offsets } = classifyLink.probabilities.calibrate(both, evidence)
    expect(offsets[1] - offsets[0]).toBeCloseTo(Math.log((4000 - sum(labels)) / sum(labels)), 0)
  })

  test('of labels finds their slope and offset, and never turns a ranking round', () => {
    const both = matrixOf(Float32Array.from(scores.flatMap((score) => [score, -score])), 4000, 2)
    const targets = matrixOf(Float32Array.from(labels.flatMap((label) => [label, label])), 4000, 2)
    const { slopes, offsets } = multilabelLink.probabilities.calibrate(both, { targets, units })
    expect(gap([slopes[0], offsets[0]], [3, -2])).toBeLessThan(0.2)
    expect(slopes[1]).toBeGreaterThan(0)
    expect(logistic(offsets[1])).toBeCloseTo(mean(labels), 2)
  })
})

test('members weigh by one over the fourth power of their inner errors', () => {
  const off = (by) => matrixOf(new Float32Array(1000).fill(by), 1000, 1)
  const [near, far] = weightsFor([off(1), off(Math.SQRT2)], off(0))
  expect(near + far).toBeCloseTo(1, 6)
  expect(near / far).toBeCloseTo(16, 0)
})

describe('the inner split leaves out', () => {
  const labels = Int32Array.from(range(40), (row) => row % 2)
  const inFours = labels.map((_, row) => row >> 2)

  test('subjects, or else related samples, or else single ones', () => {
    expect(innerUnitsOf({ labels, groups: inFours })).toBe(inFours)
    expect(innerUnitsOf({ labels, groups: null, units: inFours })).toBe(inFours)
    expect(innerUnitsOf({ labels, groups: null })).toBeUndefined()
  })

  test.each([
    ['there is one subject', labels.map(() => 7)],
    ['each class is one subject', labels],
  ])('stretches of the file where %s', (_, groups) => {
    expect(innerUnitsOf({ labels, groups })).toEqual(inFours)
  })
})
