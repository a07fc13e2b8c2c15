// The models without gradients and their blend, as whole runs.
import { describe, expect, test } from 'vitest'
import { keysOf, sum } from '#shared/arrays'
import { METHODS } from '#shared/experiment/catalogue'
import { commandLine, experimentFile } from '../../support/cli'
import { csvRows, labelledTable, npyFolder, sines } from '../../support/data'
import { hashesOf, largestGap, probabilitiesIn } from '../../support/runs'
import { testService } from '../../support/service'
import { lacksNative, scratch } from '../../support/setting'
import { expectExportsToAgree } from '../../support/task-battery'

const data = sines({ samples: 90, length: 32, noise: 2 })
const path = npyFolder(data)
const blended = (more = {}) => ({ data: { path, rate: 100 }, split: { folds: 2 }, ...more })
const oneFold = (more = {}) => blended({ split: { folds: 1 }, ...more })
const namesOf = ({ members }) => members.map(({ name }) => name)
const SIGNAL_MEMBERS = ['features', 'minirocket', 'tangent', 'quant', 'shapelets', 'multirocket_hydra']

describe('a plan', () => {
  const modelOf = async (api, experiment) => (await api.planRun(experiment)).settings.model

  test('blends what suits the data, unless a setting asks for a network', async () => {
    const { api } = testService()
    const table = labelledTable('label', (random) => ({ cells: [Number(random.uniform() < 0.5)], levels: [0, 1, 2] }))
    expect(await modelOf(api, blended())).toEqual({ name: 'auto', members: SIGNAL_MEMBERS })
    expect(await modelOf(api, blended({ train: { minutes: 5, classWeights: true } }))).toMatchObject({ name: 'auto' })
    expect(await modelOf(api, { data: { path: table } })).toEqual({ name: 'auto', members: ['ridge', 'extra_trees'] })
    for (const more of [{ train: { epochs: 3 } }, { train: { lr: 0.1 } }, { model: { dropout: 0.1 } }]) {
      expect(await modelOf(api, blended(more))).toMatchObject({ name: lacksNative() ? 'mlp' : 'fcn' })
    }
  })

  test("refuses a network's setting beside a model that is none", async () => {
    const { api } = testService()
    const experiment = blended({ model: { name: 'minirocket' }, train: { epochs: 3 } })
    await expect(api.planRun(experiment)).rejects.toThrow('train.epochs is only used with a network')
  })
})

test("a blend tells of its members as they finish, and its score is the blend's, for any number of threads", async () => {
  const told = []
  const meddle = (launch) => ({ ...launch, onMessage: (message) => (told.push(message), launch.onMessage(message)) })
  const { api, train } = testService({ meddle })
  const run = await train(blended({ runtime: { threads: 1, parallel: 1 } }))
  expect(run).toMatchObject({ status: 'finished', beatsChance: true, parameters: null, warnings: [] })
  expect(namesOf(run)).toEqual(SIGNAL_MEMBERS)
  expect(sum(run.members.map(({ weight }) => weight))).toBeCloseTo(1, 5)
  const soFar = told.filter(({ kind }) => kind === 'members').map((message) => message.soFar)
  expect(soFar.map(({ members }) => members.length)).toEqual([1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6])
  expect(soFar.at(-1).metrics).toEqual(run.folds[1].metrics)
  expect(run.members.map(({ summary }) => summary.loss.mean)).not.toContain(run.summary.loss.mean)

  expect(hashesOf(await train(blended({ runtime: { threads: 2 } })))).toEqual(hashesOf(run))

  const report = await api.writeReport({ ids: [run.id], format: 'markdown' })
  expect(report).toMatch(/blend.*MiniRocket.*leaving out whole subjects/s)
  expect(report).not.toMatch(/undefined|NaN|epoch|Adam/)
  const elsewhere = testService().api
  const { runs } = await elsewhere.importRuns(await api.packRun({ id: run.id, path: scratch() }))
  expect(runs).toMatchObject([{ summary: run.summary, members: run.members }])
  const taken = await elsewhere.extractMember({ id: runs[0].id, member: 'quant' })
  expect(taken.summary).toEqual(run.members.find(({ name }) => name === 'quant').summary)
})

test('a member that is taken out is the model that its name trains, and can be compared', async () => {
  const { api, train } = testService()
  const [run, alone] = await Promise.all([
    train(blended({ model: { members: ['features', 'minirocket'] } })),
    train(blended({ model: { name: 'minirocket' } })),
  ])
  const taken = await api.extractMember({ id: run.id, member: 'minirocket' })
  expect(hashesOf(taken)).toEqual(hashesOf(alone))
  expect(taken.summary).toEqual(alone.summary)
  expect(await api.readPredictions({ id: taken.id })).toEqual(await api.readPredictions({ id: alone.id }))
  expect((await api.extractMember({ id: run.id, member: 'minirocket' })).id).toBe(taken.id)
  expect((await api.compareRuns({ ids: [run.id, taken.id] })).pairs).toMatchObject([{ p: expect.any(Number) }])
  await expect(api.extractMember({ id: run.id, member: 'quant' })).rejects.toThrow('has no member quant')
  await expect(api.extractMember({ id: alone.id, member: 'quant' })).rejects.toThrow('has no members')
})

test('nothing that is fitted depends on the scored samples or their labels', async () => {
  const { train } = testService()
  const tested = (seed) => {
    const own = sines({ samples: 30, length: 32, groups: 0, seed })
    const labels = own.labels.map((label) => (label + seed) % 3)
    return oneFold({ data: { path, test: npyFolder({ ...own, labels, signals: own.signals.map((x) => seed * x) }) } })
  }
  const [first, second] = await Promise.all([1, 3].map((seed) => train(tested(seed))))
  expect(hashesOf(first)).toEqual(hashesOf(second))
  expect(second.summary.accuracy.mean - first.summary.accuracy.mean).toBeGreaterThan(0.5)
})

test('a time limit leaves members out, and more minutes give the whole blend', async () => {
  const { api, train, ended } = testService()
  const [whole, cut] = await Promise.all([train(oneFold()), train(oneFold({ train: { minutes: 1e-5 } }))])
  expect(cut.folds).toMatchObject([{ status: 'finished', endedBy: 'time limit', members: [{ name: 'features' }] }])
  await expect(api.extractMember({ id: cut.id, member: 'quant' })).rejects.toThrow('had no time for quant')
  await expect(api.resumeRun({ id: cut.id, epochs: 3 })).rejects.toThrow(/epochs/)
  await api.resumeRun({ id: cut.id, minutes: 10 })
  const resumed = await ended(cut.id)
  expect(hashesOf(resumed)).toEqual(hashesOf(whole))
  expect(resumed.summary).toEqual(whole.summary)
})

test('without the compiled kernels, a blend has the lighter members, and they predict the same', async () => {
  const plain = testService({ env: { FOLDWISE_CACHE: scratch() } })
  const compiled = testService()
  const members = ['features', 'minirocket', 'tangent']
  const runs = await Promise.all([plain.train(oneFold()), compiled.train(oneFold({ model: { members } }))])
  expect(namesOf(runs[0])).toEqual(members)
  expect(runs.map(({ runtime }) => runtime.notice)).toEqual([expect.stringContaining('not been compiled'), null])
  expect((await plain.api.readSystem({})).cpu.hasKernels).toBe(false)
  const [first, second] = await Promise.all(
    [plain, compiled].map(async ({ api }, index) =>
      probabilitiesIn(csvRows(await api.readPredictions({ id: runs[index].id }))),
    ),
  )
  expect(largestGap(first, second)).toBeLessThan(1e-3)
})

describe.skipIf(lacksNative())('with native TensorFlow', () => {
  test('a blend exports what it scored, with its preprocessing', { tags: ['slow'] }, async () => {
    const { api, train } = testService()
    const raw = npyFolder({ ...data, signals: data.signals.map((value) => 500 + 40 * value) })
    const preprocess = { filter: 'iir', bands: [2, 30] }
    await expectExportsToAgree(api, await train(oneFold({ data: { path: raw, rate: 100 }, preprocess })))
  })

  test.each(['stop', 'kill'])(
    'after a %s in the middle of its network, a blend resumes to the weights of an unbroken one',
    { tags: 'slow' },
    async (how) => {
      const { api, train, when, ended, trainers } = testService()
      const experiment = (threads) => oneFold({ model: { members: ['features', 'compact_cnn'] }, runtime: { threads } })
      const { id } = await api.startRun(experiment(1))
      await when(id, ({ folds }) => folds[0].steps > 200)
      if (how === 'stop') await api.stopRun({ id })
      else trainers()[0].worker.kill()
      expect((await ended(id)).status).not.toBe('finished')
      if (how === 'stop') expect(await api.listCheckpoints({ id })).toHaveLength(1)
      await api.resumeRun({ id })
      const resumed = await ended(id)
      expect(hashesOf(resumed)).toEqual(hashesOf(await train(experiment(2))))
      await expectExportsToAgree(api, resumed)
    },
  )

  test.each(keysOf(METHODS))('%s learns classes, numbers and labels', { tags: 'slow' }, async (name) => {
    const { train } = testService()
    const waves = (header, cellsFor) =>
      labelledTable(header, (random) => {
        const levels = [0, 1].map(() => Number(random.uniform() < 0.5))
        return { cells: [cellsFor(levels, random)], levels: [levels[0], 3 * levels[1], 0] }
      })
    const tables = {
      classify: waves('label', ([, large]) => ['low', 'high'][large]),
      regress: waves('target', ([, large], random) => (10 * large + random.normal()).toFixed(3)),
      multilabel: waves('label', (levels) => ['AF', 'PVC'].filter((_, label) => levels[label]).join(';')),
    }
    for (const [task, table] of Object.entries(tables)) {
      const run = await train({ data: { path: table }, split: { folds: 2 }, model: { name } })
      expect(run, task).toMatchObject({ status: 'finished', settings: { task }, beatsChance: true })
    }
  })

  test('all suitable models are swept on the same folds, and a blend is refitted', { tags: 'slow' }, async () => {
    const cli = commandLine()
    const table = labelledTable('label', (random) => {
      const level = Number(random.uniform() < 0.5)
      return { cells: [level], levels: [level, 0, 0] }
    })
    const sweep = await cli.json('sweep', experimentFile({ data: { path: table }, split: { folds: 2 } }), '--all')
    const trials = await Promise.all(sweep.trials.map(({ id }) => cli.json('show', id)))
    const byModel = Object.fromEntries(trials.map((trial) => [trial.settings.model.name, trial]))
    expect(Object.keys(byModel).sort()).toEqual(['auto', 'extra_trees', 'mlp', 'ridge'])
    expect(trials.every(({ beatsChance }) => beatsChance)).toBe(true)
    expect(sweep.choices).toHaveLength(2)
    expect((await cli.json('compare', ...trials.map(({ id }) => id))).pairs).toHaveLength(6)

    const { manifest } = await cli.json('export', byModel.auto.id, '--refit', '--out', scratch())
    expect(await cli.json('show', manifest.run)).toMatchObject({ folds: [{ sizes: { train: 120 } }] })
    const member = await cli.json('export', byModel.auto.id, '--member', 'ridge', '--out', scratch())
    expect(member.manifest.score.summary).toEqual(byModel.ridge.summary)
  })
})
