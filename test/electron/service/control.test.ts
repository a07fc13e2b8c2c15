// The loop's settings, through real trainers.
import { expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { npyFolder, sines } from '../../support/data'
import { testService } from '../../support/service'

const path = npyFolder(sines({ noise: 2 }))
/** 72 samples to train on, so nine steps an epoch. */
const mlp = (train, more = {}) => ({
  data: { path },
  model: { name: 'mlp' },
  split: { folds: 1 },
  train: { batch: 8, ...train },
  ...more,
})

async function curvesOf(api, { id }, ...series) {
  const curves = await api.readCurves({ id, series, width: 1000 })
  return series.map((name) => curves[name][0])
}

test('N means exactly N, for limits, logs, validations, checkpoints and histograms', async () => {
  const { api, train } = testService()
  const every = { checkpoints: { every: '1 epoch', keep: 100 }, diagnostics: { every: '10 steps' } }
  const run = await train(mlp({ steps: 30, logEvery: '4 steps', validateEvery: '7 steps', select: 'last' }, every))
  const curves = await curvesOf(api, run, 'step/loss', 'validation/loss', 'train/loss')
  expect(curves.map(({ steps }) => steps)).toEqual([
    [4, 8, 12, 16, 20, 24, 28, 30],
    [7, 14, 21, 28, 30],
    [9, 18, 27, 30],
  ])
  expect((await api.listCheckpoints({ id: run.id })).map(({ step }) => step)).toEqual(
    expect.arrayContaining([9, 18, 27, 30]),
  )

  const histograms = await api.readHistograms({ id: run.id, fold: 0, weight: 'head.kernel' })
  expect(histograms.map(({ step, values }) => [step, values.counts.reduce((a, b) => a + b)])).toEqual(
    [1, 10, 20, 30].map((step) => [step, 64 * 3]),
  )
  expect(await api.readNorms({ id: run.id, fold: 0 })).toContainEqual({
    weight: 'head.kernel',
    step: 30,
    norm: expect.closeTo(histograms[3].values.norm),
    gradientNorm: expect.closeTo(histograms[3].gradient.norm),
  })
})

test('logging, validating, saving and histograms change nothing in the weights', async () => {
  const { api, train } = testService()
  const busy = { checkpoints: { every: '3 steps' }, diagnostics: { every: '2 steps' } }
  const [quiet, watched] = await Promise.all([
    train(mlp({ steps: 20, select: 'last', validateEvery: '100 steps', logEvery: '1 epoch' })),
    train(mlp({ steps: 20, select: 'last', validateEvery: '1 step' }, busy)),
  ])
  expect(watched.folds[0].weightsSha256).toBe(quiet.folds[0].weightsSha256)
  expect(await api.readNorms({ id: quiet.id, fold: 0 })).toEqual([])
})

test('a cap on validation batches scores that many samples', async () => {
  const { api, train } = testService()
  const [{ values }] = await curvesOf(
    api,
    await train(mlp({ epochs: 6, batch: 7, validationBatches: 1 })),
    'validation/accuracy',
  )
  expect(values.map((share) => Math.abs(7 * share - Math.round(7 * share)) < 1e-9)).toEqual(range(6).map(() => true))
  expect(values.some((share) => share > 0 && share < 1)).toBe(true)
})

test('early stopping goes by the chosen metric, and the schedule is charted', async () => {
  const { api, train } = testService()
  const run = await train(
    mlp({ epochs: 500, metric: 'kappa', patience: 4 }, { schedule: { name: 'step', every: '2 epochs' } }),
  )
  const [kappa, rates] = await curvesOf(api, run, 'validation/kappa', 'step/lr')
  const best = kappa.steps[kappa.values.indexOf(Math.max(...kappa.values))]
  expect(run).toMatchObject({
    progress: 1,
    folds: [{ endedBy: 'early stopping', selectedStep: best, steps: best + 4 * 9 }],
  })
  expect(rates.values.slice(17, 19)).toEqual([0.001, 0.0005])
})

test('a time limit ends the fold, which is then scored, and progress follows it', async () => {
  const { api, when, ended } = testService()
  const { id } = await api.startRun(mlp({ epochs: 1_000_000, minutes: 0.04 }))
  await when(id, ({ status, progress }) => status === 'running' && progress > 0.1)
  const [fold] = (await ended(id)).folds
  expect(fold).toMatchObject({ status: 'finished', endedBy: 'time limit', metrics: { accuracy: expect.any(Number) } })
})

test('steps that are not finite are skipped and marked, and the fold goes on', async () => {
  const { api, train } = testService()
  const data = sines()
  const oneHuge = npyFolder({ ...data, signals: data.signals.map((value, index) => (index < 32 ? 3e38 : value)) })
  const run = await train({
    data: { path: oneHuge },
    preprocess: { normalize: 'none' },
    split: { cuts: [96], folds: 1 },
    train: { epochs: 3, batch: 32, select: 'last' },
  })
  const [skipped, losses] = await curvesOf(api, run, 'step/skipped', 'train/loss')
  expect(run.status).toEqual('finished')
  expect(skipped.nonFinite.length).toEqual(3)
  expect(losses.values.length).toEqual(3)
})

test.each([
  [mlp({ select: 'last', metric: 'f1' }), 'metric-unused'],
  [mlp({}, { schedule: { name: 'multi-step', at: [5, 500] } }), 'schedule-too-late'],
  [mlp({}, { schedule: { name: 'plateau', minLr: 0.1 } }), 'schedule-flat'],
  [mlp({ steps: 5 }), 'few-steps'],
])('a setting that would not do what it seems to draws a warning (%#)', async (experiment, code) => {
  expect((await testService().api.planRun(experiment)).warnings).toMatchObject([{ code }])
})

test('a probe names the layers when it is given another', async () => {
  const { api, train } = testService()
  const { id, folds } = await train(mlp({ epochs: 30 }))
  expect(await api.probeLayer({ id, fold: 0, layer: 'input', sample: 3 })).toMatchObject({
    step: folds[0].selectedStep,
    gradient: { shape: [2, 16] },
    plot: { sample: 3 },
  })
  await expect(api.probeLayer({ id, fold: 0, layer: 'nose', sample: 3 })).rejects.toThrow(
    'The model has input, hidden1',
  )
})
