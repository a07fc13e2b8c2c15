import { expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { bootstrap } from '#shared/scores/compare/bootstrap'
import { correctedTTest, fromReplicates, holm } from '#shared/scores/compare/inference'
import { tCdf, tQuantile } from '#shared/scores/compare/student'
import { classMetrics } from '#shared/tasks/classify/metrics'
import { statistics } from '../oracles/expected.json'

const near = (figures, digits) =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, expect.closeTo(value, digits)]))

test.each(statistics.student)(
  "Student's t with $degrees degrees of freedom agrees with SciPy",
  ({ degrees, points, cdf, quantile }) => {
    expect(points.map((t) => tCdf(t, degrees))).toEqual(cdf.map((share) => expect.closeTo(share, 11)))
    expect(tQuantile(0.975, degrees)).toBeCloseTo(quantile, 8)
  },
)

test('five equal folds give the worked values', () => {
  expect(correctedTTest([0.02, 0.01, 0.03, 0, 0.04], 1 / 4, 0.01)).toMatchObject({
    ...near({ t: 1.885618, p: 0.13242, below: 0.02371, within: 0.17587, above: 0.80042 }, 5),
    interval: [expect.closeTo(-0.009449, 6), expect.closeTo(0.049449, 6)],
  })
})

test("a hundred folds give the values of scikit-learn's example", () => {
  const differences = range(100).map((fold) => 0.01 + (fold % 2 ? 1 : -1) * 0.038297 * Math.sqrt(0.99))
  const found = correctedTTest(differences, 1 / 9, 0.01)
  expect({ ...found, p: found.p / 2 }).toMatchObject(
    near({ t: 0.75, p: 0.227, below: 0.068, within: 0.432, above: 0.5 }, 3),
  )
})

test('differences that do not vary give no NaN', () => {
  expect(correctedTTest([0, 1e-17, 0], 0.5, 0.01)).toMatchObject({ difference: 0, t: 0, p: 1, within: 1 })
  expect(correctedTTest([0.1, 0.1, 0.1], 0.5, 0.01)).toMatchObject({ t: null, p: 0, above: 1 })
})

test("Holm's adjustment keeps the order, never falls, and stops at 1", () => {
  expect(holm([0.04, 0.01, 0.03, 0.6, 0.7])).toEqual([0.12, 0.05, 0.12, 1, 1].map((p) => expect.closeTo(p, 12)))
})

const rowsWrongAt = (wrong) => ({
  count: wrong.length,
  outputs: 2,
  columns: { truth: new Int32Array(wrong.length), predicted: Int32Array.from(wrong, Number) },
})

test("a paired bootstrap's interval agrees with SciPy's", () => {
  const { a, b, interval } = statistics.bootstrap
  const replicatesOf = (wrong) => bootstrap(range(wrong.length), [rowsWrongAt([...wrong])], classMetrics.accuracy)
  const [ours, theirs] = [a, b].map(replicatesOf)
  expect(
    fromReplicates(
      0,
      ours.map((value, index) => value - theirs[index]),
      0,
    ).interval,
  ).toEqual(interval.map((end) => expect.closeTo(end, 2)))
})

test('resampling subjects gives a wider interval than resampling their samples', () => {
  const models = [rowsWrongAt(range(200).map((sample) => sample < 100))]
  const [bySample, bySubject] = [1, 20].map((each) => {
    const replicates = bootstrap(
      range(200).map((sample) => Math.floor(sample / each)),
      models,
      classMetrics.accuracy,
    )
    const [low, high] = fromReplicates(0, replicates, 0).interval
    return high - low
  })
  expect(bySubject).toBeGreaterThan(3 * bySample)
})
