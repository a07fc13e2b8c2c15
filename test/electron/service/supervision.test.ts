// @module-tag slow
import { existsSync, readdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { writeNativeRecord } from '#electron/runtime/native'
import { npyFolder, sines } from '../../support/data'
import { fakePrograms, testService, TWO_CARDS } from '../../support/service'
import { lacksNative, native, scratch } from '../../support/setting'

const path = npyFolder()
const mlp = (train, more = {}) => ({
  data: { path },
  model: { name: 'mlp' },
  split: { folds: 3 },
  train: { batch: 16, ...train },
  ...more,
})
const ENDLESS = { epochs: 100_000 }
const statuses = ({ folds }) => folds.map(({ status }) => status)

test('folds wait for a core, a queued run has a time left, and a stop lets the next run start', async () => {
  const { api, when, ended } = testService()
  const first = await api.startRun(mlp(ENDLESS, { runtime: { parallel: 2 } }))
  const second = await api.startRun(mlp({ epochs: 1 }))
  const running = await when(first.id, ({ folds }) => folds[0].steps > 0 && folds[1].steps > 0)
  const queued = await api.readRun({ id: second.id })
  expect(statuses(running)).toEqual(['running', 'running', 'queued'])
  expect(queued.status).toEqual('queued')
  expect(queued.timeLeft.seconds).toBeGreaterThan(running.timeLeft.seconds / 3)
  await expect(api.deleteRun({ id: first.id })).rejects.toThrow('Stop it before')

  await api.stopRun({ id: first.id })
  expect(statuses(await ended(first.id))).toEqual(['stopped', 'stopped', 'stopped'])
  expect((await ended(second.id)).status).toBe('finished')
})

test.skipIf(lacksNative())('a stop takes effect within a step', async () => {
  let stepsAtStop
  const { api, ended } = testService({
    meddle: (launch) => ({
      ...launch,
      onMessage(message) {
        launch.onMessage(message)
        if (message.kind !== 'progress' || stepsAtStop) return
        stepsAtStop = message.step
        void api.stopRun({ id })
      },
    }),
  })
  // Steps of a good part of a second, so that the stop cannot be outrun by them.
  const slow = {
    data: { path: npyFolder(sines({ length: 1024 })) },
    split: { folds: 1 },
    train: { epochs: 100, select: 'last' },
  }
  const { id } = await api.startRun(slow)
  const run = await ended(id)
  expect(run.status).toEqual('stopped')
  expect(run.folds[0].status).toEqual('stopped')
  expect(run.folds[0].steps - stepsAtStop).toBeLessThanOrEqual(1)
})

test('a trainer that dies fails its fold with the cause, and the others finish', async () => {
  const { api, ended, trainers } = testService()
  const { id } = await api.startRun(mlp({ epochs: 2 }))
  trainers()[0].worker.kill()
  const run = await ended(id)
  expect(run.status).toEqual('failed')
  expect(statuses(run)).toEqual(['failed', 'finished', 'finished'])
  expect(run.finishedFolds).toEqual(2)
  expect(run.error).toMatch(/Fold 0: The trainer died: it was killed.*SIGKILL/)
})

test('a trainer that exits with status 0 without a result has not finished', async () => {
  const quitAtOnce = `--import=data:text/javascript,process.exit(0)`
  const { train } = testService({
    meddle: (launch) =>
      launch.kind === 'trainer' ? { ...launch, env: { ...launch.env, NODE_OPTIONS: quitAtOnce } } : launch,
  })
  expect(await train(mlp({ epochs: 1 }))).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('exited with status 0'),
  })
})

test('messages that arrive twice change nothing', async () => {
  const { api, train } = testService({
    meddle: (launch) => ({ ...launch, onMessage: (message) => [message, message].forEach(launch.onMessage) }),
  })
  const { id, status } = await train(mlp({ steps: 7 }, { split: { folds: 1 } }))
  const curves = await api.readCurves({ id, series: ['step/loss', 'validation/loss'], width: 100 })
  expect(status).toEqual('finished')
  expect(curves['step/loss'][0].steps).toEqual([1, 2, 3, 4, 5, 6, 7])
  expect(curves['validation/loss'][0].steps).toEqual([5, 7])
})

test.each([
  ['fcn', 'diverged'],
  ['auto', 'some features are not finite. Normalise the data.'],
])('a fold of %s whose values overflow fails, and says why', async (name, cause) => {
  const { train } = testService()
  const data = sines()
  const huge = npyFolder({ ...data, signals: data.signals.map((value) => value * 1e38) })
  const run = await train({
    data: { path: huge },
    preprocess: { normalize: 'none' },
    split: { folds: 1 },
    model: { name },
  })
  expect(run).toMatchObject({ status: 'failed', error: expect.stringContaining(cause), summary: {} })
})

test('without native TensorFlow a run trains in JavaScript, and its record says so and how to mend it', async () => {
  const { api, train } = testService({ env: { FOLDWISE_CACHE: scratch() } })
  const run = await train(mlp({ epochs: 6 }, { split: { folds: 1 } }))
  expect(run.runtime).toMatchObject({
    backend: 'javascript',
    mode: 'eager',
    notice: expect.stringContaining('npm run setup'),
  })
  expect(run.summary.accuracy.mean).toBeGreaterThan(0.9)
  expect((await api.readSystem({})).tensorflow).toMatchObject({ backend: 'javascript', notice: run.runtime.notice })
})

test('history can be annotated, searched and sorted, survives a restart, and stays in the trash until that is emptied', async () => {
  const before = testService()
  const [poor, good] = await Promise.all(
    [1e-9, 0.01].map((lr) => before.train(mlp({ epochs: 3, lr }, { split: { folds: 1 } }))),
  )
  await before.api.annotateRun({ id: poor.id, name: `100% "odd'`, tags: ['baseline'], notes: 'tiny rate' })
  await before.service.close()

  const { api, home } = testService({ home: before.home })
  const ids = async (query) => (await api.listRuns(query)).runs.map(({ id }) => id)
  expect(await api.readRun({ id: good.id })).toEqual(good)
  expect(await ids({ sort: 'accuracy' })).toEqual([good.id, poor.id])
  for (const search of ['BASELINE tiny', '%', `"odd'`]) expect(await ids({ search })).toEqual([poor.id])

  await api.forgetDataset({ id: (await api.listDatasets({}))[0].id })
  await api.deleteRun({ id: good.id })
  await expect(api.readRun({ id: good.id })).rejects.toThrow('is in the trash')
  expect(await ids({})).toEqual([poor.id])
  expect(await ids({ trash: true })).toEqual([good.id])
  await api.restoreRun({ id: good.id })
  await api.deleteRun({ id: poor.id })
  expect(await api.emptyTrash({})).toEqual({ deleted: 1 })
  expect(await api.readRun({ id: good.id })).toEqual(good)
  await expect(api.restoreRun({ id: poor.id })).rejects.toThrow('no run')
  expect(existsSync(join(home, 'runs', poor.id))).toEqual(false)
  expect(readdirSync(join(home, 'datasets')).length).toEqual(1)
  await api.deleteRun({ id: good.id })
  await api.emptyTrash({})
  expect(await ids({})).toEqual([])
  expect(readdirSync(join(home, 'datasets'))).toEqual([])
})

test('a dataset is converted again only when its files change', async () => {
  let readers = 0
  const { api } = testService({ meddle: (launch) => ((readers += Number(launch.kind === 'reader')), launch) })
  const folder = npyFolder()
  const [first] = await Promise.all([api.inspectDataset({ path: folder }), api.inspectDataset({ path: folder })])
  expect(await api.inspectDataset({ path: folder })).toEqual(first)
  expect(readers).toEqual(1)
  npyFolder(sines({ seed: 1 }), folder)
  expect((await api.inspectDataset({ path: folder })).fingerprint).not.toBe(first.fingerprint)
})

// No card is needed to check who is given which, and what is said when TensorFlow cannot use one.
describe.skipIf(lacksNative())('with a stand-in for nvidia-smi', () => {
  const env = { PATH: fakePrograms(TWO_CARDS) + delimiter + process.env.PATH, CUDA_VISIBLE_DEVICES: undefined }

  test('a CPU build is explained, and a card that is asked for is refused', async () => {
    const { api } = testService({ env })
    const { gpu } = await api.readSystem({})
    expect(gpu).toMatchObject({ inUse: false, explanation: expect.stringContaining('CPU build') })
    expect(gpu.cards.map(({ name, memoryBytes }) => [name, memoryBytes])).toEqual([
      ['Test card A', 24_564 * 2 ** 20],
      ['Test card B', null],
    ])
    await expect(api.planRun(mlp({}, { runtime: { gpus: [0] } }))).rejects.toThrow('GPU 0 cannot be used')
  })

  test.each([
    [undefined, {}, ['GPU-aaaa', 'GPU-bbbb']],
    [[1], {}, ['GPU-bbbb', 'GPU-bbbb']],
    [undefined, { CUDA_VISIBLE_DEVICES: '1' }, ['GPU-bbbb', 'GPU-bbbb']],
    [[], {}, ['-1', '-1']],
  ])('gpus %j with %j gives the folds %j', async (gpus, more, cards) => {
    const cache = scratch()
    writeNativeRecord(cache, {
      installed: { ...native, isCudaBuild: true },
      attempts: [],
      namedFolder: null,
      hadDriver: true,
    })
    const claimGpu = (launch) => ({
      ...launch,
      onMessage: () => launch.onMessage({ ok: true, value: { usesGpu: true } }),
    })
    const meddle = (launch) => (launch.title === 'Foldwise check' ? claimGpu(launch) : launch)
    const { train, trainers } = testService({ env: { ...env, ...more, FOLDWISE_CACHE: cache }, meddle })
    const run = await train(mlp({ epochs: 1 }, { split: { folds: 2 }, runtime: { gpus } }))
    expect(trainers().map((launch) => launch.env.CUDA_VISIBLE_DEVICES)).toEqual(cards)
    if (cards[0] === '-1') return
    expect(trainers()[0].env).toMatchObject({ TF_FORCE_GPU_ALLOW_GROWTH: 'true', TF_DETERMINISTIC_OPS: '1' })
    expect(run.runtime).toMatchObject({ device: 'cpu', notice: expect.stringContaining('could not use the GPU') })
  })
})
