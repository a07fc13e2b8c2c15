import { expect, test } from 'vitest'
import { mean, sampleSd } from '#shared/arrays'
import { csvRows, npyFolder, sines } from '../../support/data'
import { testService } from '../../support/service'

const data = sines({ noise: 1, groups: 4 })
const path = npyFolder(data)
const run = (name, lr, more = {}) => ({
  name,
  data: { path },
  model: { name: 'mlp' },
  split: { folds: 4 },
  train: { epochs: 10, batch: 16, lr, select: 'last' },
  ...more,
})

test('runs on the same folds get the corrected t-test, in the direction of the metric', async () => {
  const { api, train } = testService()
  const [poor, good, twin] = await Promise.all([run('poor', 1e-9), run('good', 0.003), run('twin', 0.003)].map(train))
  const ids = [poor.id, good.id, twin.id]
  const { runs, pairs, settings, verdict } = await api.compareRuns({ ids })
  const differences = poor.folds.map(({ metrics }, fold) => metrics.accuracy - good.folds[fold].metrics.accuracy)
  const t = mean(differences) / (sampleSd(differences) * Math.sqrt(1 / 4 + 1 / 3))
  expect(pairs[0]).toMatchObject({
    a: poor.id,
    b: good.id,
    t: expect.closeTo(t, 9),
    pHolm: expect.closeTo(3 * pairs[0].p, 12),
    worse: expect.closeTo(1, 1),
  })
  expect(pairs.map((pair) => pair.verdict.replace(/, by .*/, ''))).toEqual([
    '"good" is better than "poor"',
    '"twin" is better than "poor"',
    '"good" and "twin" are practically equal, within 0.01.',
  ])
  expect(verdict).toBe('"good" has the best mean, but is not shown to be better than "twin".')
  expect(runs.map(({ name }) => name)).toEqual(['good', 'twin', 'poor'])
  expect(settings).toEqual([{ key: 'train.lr', values: ['0.003', '0.003', '1e-9'] }])
  expect(runs[0].byGroup.map(([, score]) => score).sort()).toEqual(
    good.folds.map(({ metrics }) => metrics.accuracy).sort(),
  )

  const byLoss = await api.compareRuns({ ids, metric: 'loss' })
  expect(byLoss.runs[0].name).toEqual('good')
  expect(byLoss.pairs[0].difference > 0).toEqual(true)
  expect(byLoss.pairs[0].worse > 0.9).toEqual(true)

  const [ours, theirs] = await Promise.all(
    [poor, good].map(async ({ id }) => csvRows(await api.readPredictions({ id }))),
  )
  const total = ours.filter(({ predicted }, row) => predicted !== theirs[row].predicted).length
  expect(await api.readDisagreements({ a: poor.id, b: good.id, limit: 3 })).toMatchObject({
    compared: 120,
    total,
    samples: { length: 3 },
  })
})

test(
  'only the same held-out samples or subjects are paired, and repeats of a subject are averaged first',
  { tags: 'slow' },
  async () => {
    const { api, train } = testService()
    const scaled = npyFolder({ ...data, signals: data.signals.map((value) => 2 * value) })
    const [base, random, repeated, otherData, fixed] = await Promise.all(
      [
        {},
        { split: { folds: 4, by: 'random' } },
        { split: { by: 'leave-one-group-out', repeats: 2 } },
        { data: { path: scaled } },
        { data: { path, test: scaled }, split: { folds: 1 } },
      ].map((more) => train(run('same name', 0.001, more))),
    )
    const against = ({ id }) => api.compareRuns({ ids: [base.id, id] })
    expect(await against(random)).toMatchObject({
      pairs: [],
      verdict: expect.stringContaining('hold out different samples'),
    })
    expect((await against(fixed)).unpaired[0].reason).toContain('only one of them is scored on a fixed test set')
    expect((await against(otherData)).pairs).toMatchObject([
      { count: 4, verdict: expect.stringContaining(`(${otherData.id})`) },
    ])
    expect((await against(repeated)).pairs).toMatchObject([
      { count: 4, difference: expect.closeTo(base.summary.accuracy.mean - repeated.summary.accuracy.mean, 12) },
    ])
    await expect(against(base)).rejects.toThrow('named twice')
  },
)

test.each([
  [6, 'groups', 6],
  [0, 'samples', 90],
])('on a fixed test set with %i groups, its %s are resampled instead of the folds', async (groups, unit, count) => {
  const { api, train } = testService()
  const more = {
    data: { path, test: npyFolder(sines({ samples: 90, noise: 1, groups, seed: 5 })) },
    split: { folds: 2 },
  }
  const [good, poor] = await Promise.all([run('good', 0.003, more), run('poor', 1e-9, more)].map(train))
  const { pairs, runs } = await api.compareRuns({ ids: [good.id, poor.id] })
  const difference = good.summary.accuracy.mean - poor.summary.accuracy.mean
  expect(pairs).toMatchObject([
    { method: 'bootstrap', unit, count, t: null, better: 1, difference: expect.closeTo(difference, 12) },
  ])
  expect(pairs[0].interval.map((end) => Math.sign(end - difference))).toEqual([-1, 1])
  expect(runs[1].interval.map((end) => Math.sign(end - runs[1].mean))).toEqual([-1, 1])
})

test('an unfinished run is compared on the folds that both have', { tags: ['slow'] }, async () => {
  const { api, train, ended, trainers } = testService()
  const { id } = await api.startRun(run('broken', 0.001))
  trainers()[0].worker.kill()
  await ended(id)
  const whole = await train(run('whole', 0.002))
  const waiting = await api.startRun(run('endless', 0.002, { train: { epochs: 1e6 } }))
  const { pairs, unpaired, runs } = await api.compareRuns({ ids: [waiting.id, id, whole.id] })
  expect(pairs.map(({ count }) => count)).toEqual([3])
  expect(unpaired.map(({ reason }) => reason)).toEqual([0, 1].map(() => 'there is no fold that both have a score for.'))
  expect(runs.at(-1)).toMatchObject({ name: 'endless', mean: null, interval: null })
})
