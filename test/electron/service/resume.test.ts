import { cpSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { describe, expect, test } from 'vitest'
import { npyFolder, sines } from '../../support/data'
import { outcomeOf } from '../../support/kills'
import { testService } from '../../support/service'
import { lacksNative, scratch } from '../../support/setting'

const data = sines({ noise: 2 })
const mlp = (train = {}, more = {}) => ({
  data: { path: npyFolder(data) },
  model: { name: 'mlp', dropout: 0.2 },
  split: { folds: 1 },
  train: { steps: 40, batch: 8, logEvery: '3 steps', ...train },
  checkpoints: { every: '5 steps', keep: 3 },
  runtime: { threads: 1 },
  ...more,
})

function labWithResume(options) {
  const service = testService(options)
  return {
    ...service,
    resume: async (request) => service.ended((await service.api.resumeRun(request)).id),
    checkpoints: ({ id }) => service.api.listCheckpoints({ id }),
    outcome: (run) => outcomeOf(service.home, run),
  }
}

test('a fold keeps its newest, its best and the pinned, and no other file', async () => {
  const { api, train, resume, checkpoints } = labWithResume()
  const run = await train(mlp({ steps: 200, lr: 0.01 }))
  const best = run.folds[0].selectedStep
  expect((await checkpoints(run)).map(({ step, isBest, isLast }) => [step, isBest, isLast])).toEqual([
    [best, true, false],
    [190, false, false],
    [195, false, false],
    [200, false, true],
  ])

  await api.pinCheckpoint({ id: run.id, fold: 0, checkpoint: 'step-190', isPinned: true })
  const kept = await checkpoints(await resume({ id: run.id, steps: 230 }))
  expect(kept.map(({ step }) => step)).toEqual([best, 190, 200, 220, 225, 230])
  expect(readdirSync(dirname(kept[0].path))).toHaveLength(6)
})

test('a checkpoint is saved by the clock', async () => {
  const { api, when, checkpoints } = labWithResume()
  const run = await api.startRun(mlp({ steps: 1e8, select: 'last' }, { checkpoints: { minutes: 0.002 } }))
  await when(run.id, ({ folds }) => folds[0].steps > 0)
  await expect.poll(() => checkpoints(run), { timeout: 30_000 }).toHaveLength(2)
})

test.each(['graph', 'eager'])(
  'in %s mode, a finished run that is given more steps equals one that had them from the start',
  async (mode) => {
    const { train, resume, outcome } = labWithResume()
    const runtime = { mode, threads: 1 }
    const [short, long] = await Promise.all([22, 50].map((steps) => train(mlp({ steps }, { runtime }))))
    const extended = await resume({ id: short.id, steps: 50 })
    expect(outcome(extended)).toEqual(outcome(long))
    expect(extended.settings.train.steps).toEqual(50)
    expect(extended.warnings.at(-1).code).toEqual('extended')
  },
)

test.each(['step-35', 0, -2, 'best'])(
  'going back to checkpoint %j replaces the later points and ends the same',
  async (checkpoint) => {
    const { api, train, resume, outcome, checkpoints } = labWithResume()
    const run = await train(mlp())
    const before = outcome(run)
    const listed = await checkpoints(run)
    const { name } =
      typeof checkpoint === 'number'
        ? listed.at(checkpoint)
        : listed.find((each) => each.name === checkpoint || (each.isBest && checkpoint === 'best'))
    expect(outcome(await resume({ id: run.id, checkpoint }))).toEqual(before)
    expect((await api.readLog({ id: run.id })).map(({ text }) => text)).toContain(`Going on from ${name}.`)
  },
)

test('a stop in mid-epoch saves that very step, and finished folds are not repeated', { tags: ['slow'] }, async () => {
  let shouldStop = true
  const meddle = (launch) => ({
    ...launch,
    onMessage(message) {
      launch.onMessage(message)
      if (shouldStop && launch.title.endsWith('Fold 1') && message.kind === 'checkpoint') {
        void service.api.stopRun({ id })
      }
    },
  })
  const service = labWithResume({ meddle })
  const experiment = mlp(
    { steps: 600, validateEvery: '1 step' },
    { split: { folds: 3 }, runtime: { parallel: 1, threads: 1 }, checkpoints: { every: '100 steps' } },
  )
  const { id } = await service.api.startRun(experiment)
  const stopped = await service.ended(id)
  expect(stopped.folds.map(({ status }) => status)).toEqual(['finished', 'stopped', 'stopped'])
  expect((await service.checkpoints(stopped)).findLast(({ isLast }) => isLast)).toMatchObject({
    fold: 1,
    step: stopped.folds[1].steps,
  })

  shouldStop = false
  const resumed = await service.resume({ id })
  expect(service.trainers().map(({ title }) => title.at(-1))).toEqual(['0', '1', '1', '2'])
  expect(service.outcome(resumed)).toEqual(service.outcome(await service.train(experiment)))
})

test.each([
  [
    'altered',
    (path) =>
      writeFileSync(
        path,
        readFileSync(path).map((byte, index) => byte ^ Number(index === 9000)),
      ),
  ],
  ['cut short', (path) => truncateSync(path, 100)],
  ['missing', (path) => rmSync(path)],
])('a checkpoint that is %s is passed over, aloud, for the one before', async (_, damage) => {
  const { train, resume, outcome, checkpoints } = labWithResume()
  const [run, unbroken] = await Promise.all([40, 45].map((steps) => train(mlp({ steps, select: 'last' }))))
  damage((await checkpoints(run)).at(-1).path)
  const resumed = await resume({ id: run.id, steps: 45 })
  expect(resumed.warnings.at(-1).message).toContain(
    'checkpoint step-40 is damaged or missing, so training went back to step-35',
  )
  expect(outcome(resumed)).toEqual(outcome(unbroken))
})

test('a limit that was raised by mistake can be taken back, with the very score of before', async () => {
  const { api, train, resume, when, ended, outcome } = labWithResume()
  const run = await train(mlp({ steps: 22 }))
  const before = outcome(run)
  await api.resumeRun({ id: run.id, steps: 4e6 })
  await when(run.id, ({ folds }) => folds[0].steps > 60)
  await api.stopRun({ id: run.id })
  await ended(run.id)
  expect(outcome(await resume({ id: run.id, steps: 22, checkpoint: 'pinned' }))).toEqual(before)
})

test('a pinned checkpoint is set aside, not replaced, when the fold goes back and comes another way', async () => {
  const { train, resume, checkpoints } = labWithResume()
  const run = await train(mlp({ select: 'last' }, { schedule: { name: 'cosine' } }))
  const { sha256 } = (await checkpoints(run)).at(-1)
  const stretched = await resume({ id: run.id, checkpoint: 'step-30', steps: 45 })
  const aside = `step-40-${sha256.slice(0, 8)}`
  expect((await checkpoints(run)).map(({ name }) => name)).toEqual(['step-35', aside, 'step-40', 'step-45'])
  expect(stretched.warnings.map(({ code }) => code)).toContain('schedule-stretched')

  const back = await resume({ id: run.id, checkpoint: aside, steps: 40 })
  expect(back.folds[0].weightsSha256).toEqual(run.folds[0].weightsSha256)
  expect(back.warnings.at(-1).code).toEqual('curves-incomplete')
})

test('with every checkpoint damaged, the fold starts again and says so', async () => {
  const { train, resume, outcome, checkpoints } = labWithResume()
  const run = await train(mlp())
  const before = outcome(run)
  for (const { path } of await checkpoints(run)) truncateSync(path, 0)
  const resumed = await resume({ id: run.id, checkpoint: 'last' })
  expect(resumed.warnings.at(-1).message).toEqual(expect.stringContaining('started again'))
  expect(outcome(resumed)).toEqual(before)
})

describe('the dataset', () => {
  test('is refused if other data is named for it, and can be pointed to where it has moved', async () => {
    const { api, train, resume } = labWithResume()
    const run = await train(mlp())
    const { path } = run.settings.data
    const moved = scratch()
    cpSync(path, moved, { recursive: true })
    npyFolder({ ...data, labels: data.labels.with(0, 1) }, path)
    await expect(api.resumeRun({ id: run.id, steps: 45, data: path })).rejects.toThrow(
      'is not the data that this run began with',
    )
    expect(await api.readRun({ id: run.id })).toEqual(run)
    expect(await resume({ id: run.id, steps: 45, data: moved })).toMatchObject({
      status: 'finished',
      settings: { data: { path: moved } },
    })
  })

  test("is taken from the workspace's copy if it is gone, and asked for if that is gone too", async () => {
    const { api, train, resume, home } = labWithResume()
    const { id, settings } = await train(mlp())
    rmSync(settings.data.path, { recursive: true })
    expect((await resume({ id, steps: 45 })).status).toBe('finished')
    rmSync(`${home}/datasets`, { recursive: true })
    await expect(api.resumeRun({ id, steps: 50 })).rejects.toThrow('Point to it with --data')
  })
})

test('a resume that cannot be done is refused, and changes nothing', async () => {
  const { api, train } = labWithResume()
  const run = await train(mlp({ select: 'last' }))
  for (const [request, message] of [
    [{}, 'is finished'],
    [{ steps: 10 }, 'past that limit'],
    [{ epochs: 10 }, 'no limit in epochs'],
    [{ checkpoint: 'step-7' }, 'no checkpoint named "step-7". It has step-30, step-35, step-40'],
    [{ checkpoint: 3 }, 'no checkpoint at index 3'],
    [{ checkpoint: 0, fold: 1 }, 'has no fold 1'],
  ]) {
    await expect(api.resumeRun({ id: run.id, ...request })).rejects.toThrow(message)
  }
  expect(await api.readRun({ id: run.id })).toEqual(run)
})

test('of two processes that resume at once, one does', async () => {
  const one = labWithResume()
  const { id } = await one.train(mlp())
  const other = labWithResume({ home: one.home })
  const tries = await Promise.allSettled([one, other].map(({ api }) => api.resumeRun({ id, steps: 1e8 })))
  expect(tries.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected'])
})

test.skipIf(lacksNative())('a resume on another back end goes on, and says that the last bits may differ', async () => {
  const { train, home } = labWithResume()
  const { id } = await train(mlp())
  const resumed = await labWithResume({ home, env: { FOLDWISE_CACHE: scratch() } }).resume({ id, steps: 45 })
  expect(resumed.status).toEqual('finished')
  expect(resumed.warnings.find(({ code }) => code === 'resumed-differently').message).toEqual(
    expect.stringContaining('backend javascript instead of tensorflow'),
  )
})
