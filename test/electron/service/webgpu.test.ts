// Whole runs on WebGPU, and the choice that `auto` makes. CI has a software adapter only.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { childLauncher } from '#electron/process/child-launcher'
import { writeNativeRecord } from '#electron/runtime/native'
import { Db } from '#electron/store/database'
import { saveRuntime } from '#electron/store/tables/records'
import { FORMS } from '#shared/experiment/machine'
import { suggesting } from '../../support/conversations'
import { csvRows, labelledTable, multilabelTable, npyFolder, shiftedDomains, sines } from '../../support/data'
import { outcomeOf } from '../../support/kills'
import { codesOf, largestGap, probabilitiesIn, quick, warningsOf } from '../../support/runs'
import { testService } from '../../support/service'
import { BUILT, lacksNative, native, ROOT, scratch, until } from '../../support/setting'
import { expectExportsToAgree } from '../../support/task-battery'
import { segmenting } from '../../support/volumes'
import { lacksAdapter } from '../../support/webgpu'

const WEBGPU = { backend: 'webgpu' }
const path = npyFolder(sines({ samples: 48, noise: 1 }))
const small = (train = {}, more = {}) => ({
  data: { path },
  model: { name: 'compact_cnn', dropout: 0.2 },
  split: { folds: 1 },
  train: { steps: 12, batch: 8, ...train },
  checkpoints: { every: '4 steps' },
  runtime: WEBGPU,
  ...more,
})

describe.skipIf(lacksNative() || (await lacksAdapter()))('on WebGPU', () => {
  test(
    'a trainer that is killed resumes to the very same weights, and the exports agree',
    { tags: ['slow'] },
    async () => {
      const { api, home, train, ended, trainers } = testService()
      const experiment = small({ steps: 80 })
      const whole = await train(experiment)
      const [adapter] = (await api.readAdapters({})).adapters
      expect(whole).toMatchObject({
        status: 'finished',
        runtime: { backend: 'webgpu', device: adapter.isSoftware ? 'cpu' : 'gpu', adapter: adapter.name, notice: null },
      })

      const { id } = await api.startRun(experiment)
      await until('a checkpoint', async () => (await api.listCheckpoints({ id })).length > 0)
      trainers().at(-1).worker.kill()
      expect((await ended(id)).folds[0].steps).toBeLessThan(80)
      await api.resumeRun({ id })
      const resumed = await ended(id)
      expect(outcomeOf(home, resumed)).toEqual(outcomeOf(home, whole))
      expect(codesOf(resumed)).not.toContain('resumed-differently')
      await expectExportsToAgree(api, resumed)
    },
  )

  test('a checkpoint moves to TensorFlow and back', { tags: ['slow'] }, async () => {
    const { api, train, ended } = testService()
    const settings = { select: 'last', optimizer: 'sgd' }
    const whole = await train(small({ ...settings, steps: 12 }, { runtime: { backend: 'tensorflow' } }))
    const { id } = await train(small({ ...settings, steps: 4 }))
    for (const [backend, steps] of [
      ['tensorflow', 8],
      ['webgpu', 12],
    ]) {
      await api.resumeRun({ id, backend, steps })
      expect(await ended(id)).toMatchObject({ status: 'finished', runtime: { backend }, folds: [{ steps }] })
    }
    expect(warningsOf(await ended(id))).toContain('backend tensorflow instead of webgpu')
    const [found, expected] = await Promise.all([id, whole.id].map((own) => api.readPredictions({ id: own })))
    expect(largestGap(probabilitiesIn(csvRows(found)), probabilitiesIn(csvRows(expected)))).toBeLessThan(1e-3)
  })

  const brief = (more) => ({ model: { name: 'mlp' }, split: { folds: 1 }, train: { steps: 3, batch: 8 }, ...more })
  const levels = (random) => ({ cells: [random.normal()], levels: [0, 1, 2] })
  test.each(
    Object.entries({
      regress: () => brief({ task: 'regress', data: { path: labelledTable('target', levels, 48) } }),
      multilabel: () => brief({ data: { path: multilabelTable() } }),
      autoencode: () => brief({ task: 'autoencode', data: { path }, model: {} }),
      adapt: () =>
        brief({ task: 'adapt', data: { path: npyFolder(shiftedDomains({ each: 24 })) }, split: { folds: 2 } }),
      segment: () => segmenting(undefined, { train: { steps: 3 }, split: { folds: 1 } }),
      suggest: () => suggesting({ train: { steps: 3 }, split: { folds: 1 } }),
      "a user's own code": () => brief({ data: { path }, model: {}, code: join(ROOT, 'examples', 'own-code.ts') }),
    }),
  )('%s scores as on TensorFlow, and its export agrees', { tags: ['slow'], timeout: 300_000 }, async (_, make) => {
    const { api, train } = testService()
    const experiment = make()
    if (experiment.code) await api.trustCode({ sha256: (await api.readCode({ path: experiment.code })).sha256 })
    const expected = await train({ ...experiment, runtime: { backend: 'tensorflow' } })
    const run = await train({ ...experiment, runtime: WEBGPU })
    expect(run).toMatchObject({ status: 'finished', runtime: WEBGPU })
    for (const [name, wanted] of Object.entries(expected.folds[0].metrics)) {
      expect(Math.abs(run.folds[0].metrics[name] - wanted), name).toBeLessThanOrEqual(
        1e-2 * Math.max(1, Math.abs(wanted)),
      )
    }
    const { manifest } = await api.exportRun({ id: run.id, format: 'onnx', fold: 0, path: join(scratch(), 'model') })
    expect(manifest.check.largestDifference).toBeLessThan(manifest.check.tolerance)
  })

  test('without an adapter, a run is refused with the way out, and a trained one still predicts', async () => {
    const first = testService()
    const { id } = await first.train(small({ steps: 2 }))
    await first.service.close()
    const { api } = testService({ home: first.home, env: { VK_ICD_FILENAMES: join(scratch(), 'none.json') } })
    const refusal = /WebGPU found no adapter.* runtime\.backend: tensorflow/
    await expect(api.startRun(small())).rejects.toThrow(refusal)
    await expect(api.resumeRun({ id, steps: 4 })).rejects.toThrow(refusal)
    expect(await api.predict({ model: id, data: { path } })).toMatchObject({ samples: 48 })
  })
})

test.each([
  [{ runtime: { ...WEBGPU, gpus: [0] } }, "runtime.gpus numbers TensorFlow's CUDA cards"],
  [{ runtime: { ...WEBGPU, mode: 'eager' } }, 'only used with TensorFlow'],
  [{ model: { name: 'minirocket' }, train: {}, checkpoints: {} }, 'runtime.backend is only used with a network'],
])('what WebGPU cannot do is refused: %j', async (changes, message) => {
  await expect(testService().api.planRun(small({}, changes))).rejects.toThrow(message)
})

test.skipIf(lacksNative())(
  'a run that began with other tuned forms says so when it is resumed',
  { tags: ['slow'] },
  async () => {
    const { api, home, train, ended } = testService()
    const [same, older] = await Promise.all([0, 1].map(() => train(quick(path, { train: { steps: 2 } }))))
    const db = new Db(join(home, 'foldwise.db'))
    saveRuntime(db, older.id, { ...older.runtime, forms: undefined })
    db.close()
    for (const { id } of [same, older]) await api.resumeRun({ id, steps: 4 })
    expect(codesOf(await ended(same.id))).not.toContain('resumed-differently')
    expect(warningsOf(await ended(older.id))).toContain('Resumed with the tuned forms of another release')
    expect((await ended(same.id)).runtime.forms).toBe(FORMS.tensorflow)
  },
)

/** The software adapter poses as a GPU. `change` may alter the steps that are reported from it. */
function withPosingAdapter(change = (steps) => steps, cache = scratch()) {
  writeNativeRecord(cache, { installed: native, attempts: [], namedFolder: null, hadDriver: false })
  const trials = []
  const launcher = (launch) => {
    let answer = (value) => value
    const onMessage = (message) => launch.onMessage(message.ok ? { ...message, value: answer(message.value) } : message)
    const worker = childLauncher(BUILT)({ ...launch, onMessage })
    function send(command) {
      if (command.kind === 'adapters') {
        answer = (adapters) => adapters.map((adapter) => ({ ...adapter, isSoftware: false }))
        return worker.send({ ...command, of: 'any' })
      }
      if (!command.job?.adapter) return worker.send(command)
      if (command.kind === 'self-test') {
        trials.push(command.job)
        answer = change
      }
      return worker.send({ ...command, job: { ...command.job, adapter: 'any' } })
    }
    return { ...worker, send }
  }
  return { ...testService({ launcher, env: { FOLDWISE_CACHE: cache } }), trials, cache }
}

describe.skipIf(lacksNative() || (await lacksAdapter()))('auto', () => {
  const long = (more) => quick(path, { train: { steps: 1e7, batch: 8 }, ...more })
  const instant = (steps) => ({ ...steps, stepSeconds: 1e-9 })
  async function runtimeOf({ api }, experiment) {
    const { id, runtime } = await api.startRun(experiment)
    await api.stopRun({ id })
    return runtime
  }

  test('never takes a software adapter', async () => {
    const service = testService()
    const { adapters, explanation } = await service.api.readAdapters({})
    if (!adapters[0].isSoftware) return
    expect(explanation).toContain('Networks train on the CPU')
    expect(await runtimeOf(service, long())).toMatchObject({ backend: 'tensorflow', reason: 'WebGPU found no GPU.' })
  })

  test(
    'takes a GPU that agrees and is faster, and remembers that for this model alone',
    { tags: ['slow'] },
    async () => {
      const service = withPosingAdapter(instant)
      const { api, trials, cache } = service
      expect((await api.planRun(long())).runtime.backend).toBe('tensorflow')
      for (const more of [{ train: { steps: 5 } }, { runtime: { gpus: [] } }, { runtime: { backend: 'tensorflow' } }]) {
        expect((await runtimeOf(service, long(more))).backend).toBe('tensorflow')
      }
      expect(trials).toEqual([])

      const reason = expect.stringContaining('agreed with the CPU')
      expect(await runtimeOf(service, long())).toMatchObject({ backend: 'webgpu', device: 'gpu', parallel: 1, reason })
      expect((await api.planRun(long())).runtime.backend).toBe('webgpu')
      expect((await api.readAdapters({})).trials).toMatchObject([
        { model: 'mlp', takesGpu: true, figures: { agrees: true } },
      ])

      const later = withPosingAdapter(instant, cache)
      await runtimeOf(later, long({ seed: 3, train: { steps: 2e7, batch: 8, lr: 0.1 } }))
      expect(later.trials).toEqual([])
      await runtimeOf(later, long({ train: { steps: 1e7, batch: 4 } }))
      expect(later.trials).toHaveLength(1)
    },
  )

  test('counts that the CPU trains the trials of a sweep side by side', { tags: ['slow'] }, async () => {
    const service = withPosingAdapter(instant)
    const alone = long({ split: { folds: 1 } })
    await runtimeOf(service, alone)
    const path = join(service.cache, 'webgpu-trials.json')
    const [trial] = JSON.parse(readFileSync(path, 'utf8'))
    writeFileSync(path, JSON.stringify([{ ...trial, figures: { ...trial.figures, cpuSeconds: 1.5, gpuSeconds: 1 } }]))
    expect((await runtimeOf(service, alone)).backend).toBe('webgpu')
    const { trials } = await service.api.startSweep({ ...alone, sweep: { vary: { 'train.lr': [0.1, 0.01] } } })
    expect((await service.api.readRun({ id: trials[0].id })).runtime.backend).toBe('tensorflow')
  })

  test.each([
    ['segment', () => segmenting(undefined, { train: { steps: 1e7 } })],
    ['suggest', () => suggesting({ train: { steps: 1e7 } })],
  ])('tries a model of the task %s', { tags: ['slow'], timeout: 300_000 }, async (_, make) => {
    expect(await runtimeOf(withPosingAdapter(instant), make())).toMatchObject({ backend: 'webgpu' })
  })

  test.each([
    ['is slower', (steps) => ({ ...steps, stepSeconds: 10 }), 'Its step took 10000 ms'],
    [
      'disagrees',
      (steps) => instant({ ...steps, gradients: steps.gradients.map((value) => 1.3 * value) }),
      'disagreed',
    ],
    ['gives NaN', (steps) => instant({ ...steps, losses: steps.losses.map(() => NaN) }), 'disagreed'],
    ['does not repeat', (steps) => instant({ ...steps, repeats: false }), 'did not give the same weights twice'],
    ['fails', () => undefined, 'failed: '],
  ])('stays on the CPU if the GPU %s', { tags: ['slow'] }, async (_, change, words) => {
    const service = withPosingAdapter(change)
    expect(await runtimeOf(service, long())).toMatchObject({
      backend: 'tensorflow',
      reason: expect.stringContaining(words),
    })
    expect((await service.api.readAdapters({})).trials).toMatchObject([{ takesGpu: false }])
  })
})
