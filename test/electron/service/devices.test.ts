// @module-tag slow
import { mkdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { judgeSteps } from '#electron/service/system/self-test'
import { trainerEnvironment } from '#electron/runtime/native'
import { allowanceFor, inTeamsOf, nextToStart } from '#shared/scheduling/schedule'
import { describeCard } from '#shared/api/system'
import { commandLine, experimentFile } from '../../support/cli'
import { suggesting } from '../../support/conversations'
import { fileWith, npyFolder, sines } from '../../support/data'
import { fakePrograms, testService, TWO_CARDS } from '../../support/service'
import { quick } from '../../support/runs'
import { lacksNative, scratch } from '../../support/setting'

test('cards are listed with their memory and load, as far as they tell', async () => {
  const { api } = testService({ env: { PATH: fakePrograms(TWO_CARDS) + delimiter + process.env.PATH } })
  expect((await api.readCards({})).map(describeCard)).toEqual([
    'Test card A, 1.0 GiB used of 24 GiB, 37% busy',
    'Test card B',
  ])
})

test('a fold on two cards waits until both are free', () => {
  const claimOf = (run, cards) => ({ run, allowance: allowanceFor(5, { cores: 8, cards, fitInMemory: 9 }, {}) })
  const single = claimOf('a', ['0', '1', '2', '3'])
  const pair = claimOf('b', inTeamsOf(2, ['0', '1', '2', '3', '4']))
  const on = (...cards) => cards.map((card) => ({ fold: single, card }))
  expect(pair.allowance).toMatchObject({ parallel: 2, cards: ['0,1', '2,3'] })
  expect([on('1'), on('1', '2')].map((running) => nextToStart([pair], running, 8)?.card)).toEqual(['2,3', undefined])
})

test("a trainer on a card is deterministic, in full float32, and finds CUDA's maths beside its library", () => {
  const folder = scratch()
  mkdirSync(join(folder, 'nvvm', 'libdevice'), { recursive: true })
  const envFor = (card) =>
    trainerEnvironment({ XLA_FLAGS: '--own' }, { folder, libraries: folder }, { threads: 2, card })
  const expected = {
    TF_DETERMINISTIC_OPS: '1',
    NVIDIA_TF32_OVERRIDE: '0',
    XLA_FLAGS: `--own --xla_gpu_cuda_data_dir="${folder}"`,
  }
  expect(envFor('a,b')).toMatchObject({ ...expected, CUDA_VISIBLE_DEVICES: 'a,b' })
  expect(envFor(undefined)).toMatchObject(expected)
  expect(envFor(undefined)).not.toHaveProperty('CUDA_VISIBLE_DEVICES')
})

test('the self-test fails a wrong loss, a wrong gradient, and steps that do not repeat', () => {
  const right = { losses: [2, 1], gradients: [1, -1], repeats: true }
  const changes = [{}, { losses: [2, 1.01] }, { gradients: [1, -0.8] }, { gradients: [1, NaN] }, { repeats: false }]
  expect(changes.map((change) => judgeSteps({ ...right, ...change }, right).ok)).toEqual([
    true,
    false,
    false,
    false,
    false,
  ])
})

describe.skipIf(lacksNative())('natively', () => {
  test('doctor holds the tuned kernels against the plain ones', async () => {
    const { selfTest } = await commandLine(scratch(), { CUDA_VISIBLE_DEVICES: '' }).json('doctor', '--self-test', 'fcn')
    expect(selfTest).toMatchObject([{ model: 'fcn', card: null, ok: true, figures: { repeats: true } }])
    expect(selfTest[0].figures.gradientGap).toBeGreaterThan(0)
  })

  test('a run with tiled convolutions resumes exactly, and scores as with plain ones', async () => {
    const { api, train, ended } = testService()
    const path = npyFolder(sines({ length: 32, noise: 2 }))
    const upTo = (steps, kernels) =>
      train(
        quick(path, {
          model: { name: 'fcn' },
          split: { folds: 1 },
          train: { steps, batch: 32, optimizer: 'sgd', select: 'last' },
          runtime: { kernels, threads: 1 },
        }),
      )
    const [short, whole, plain] = await Promise.all([upTo(3), upTo(6), upTo(6, 'plain')])
    const [resumed] = (await ended((await api.resumeRun({ id: short.id, steps: 6 })).id)).folds
    expect([whole, plain].map(({ folds }) => folds[0].weightsSha256 === resumed.weightsSha256)).toEqual([true, false])
    expect(resumed.metrics.loss).toBeCloseTo(plain.folds[0].metrics.loss, 4)
  })

  test('a run on two towers scores as on one, and what cannot be dealt out is refused', async () => {
    const { api, train } = testService()
    const on = (towers, more) =>
      quick(undefined, { split: { folds: 1 }, train: { steps: 20, batch: 15 }, runtime: { towers }, ...more })
    const [one, two] = await Promise.all([1, 2].map((towers) => train(on(towers))))
    expect(two.runtime.towers).toBe(2)
    expect(two.summary.loss.mean).toBeCloseTo(one.summary.loss.mean, 4)
    await expect(api.planRun(on(8))).rejects.toThrow('over 8 cards: that needs a train.batch of 16 or more')
    await expect(api.planRun(on(2, { runtime: { towers: 2, mode: 'eager' } }))).rejects.toThrow('runtime.mode: graph')
  })

  const classifying = (name) =>
    quick(npyFolder(sines({ length: 50 })), { model: { name }, train: { steps: 20, batch: 8, weightDecay: 0.01 } })

  test.each([
    ['stacked LSTM layers', () => classifying('lstm')],
    ["InceptionTime's branches", () => classifying('inception_time')],
    ['the halves of a batch of conversations', () => suggesting({ model: { dropout: 0.1 }, train: { steps: 20 } })],
  ])('%s work at once, and still give the same weights every time', async (_, settings) => {
    const { train } = testService()
    const experiment = { ...settings(), split: { folds: 1 }, runtime: { threads: 2 } }
    const first = await train(experiment)
    const second = await train(experiment)
    expect(first.folds[0].weightsSha256).toMatch(/^\w{64}$/)
    expect(second.folds[0].weightsSha256).toBe(first.folds[0].weightsSha256)
  })

  test("TensorFlow's words for a full card end the fold with a batch size to try", async () => {
    const words =
      'Session fail to run with error: OOM when allocating tensor with shape[48,128,1,16] by allocator GPU_0_bfc'
    const code = fileWith('hook.js', `export const hook = () => ({ afterStep() { throw new Error('${words}') } })`)
    const { error } = await commandLine()
      .run(['train', experimentFile(quick(undefined, { code, split: { folds: 1 }, train: { batch: 48 } })), '--json'])
      .then(({ stdout }) => JSON.parse(stdout))
    expect(error).toContain('The GPU ran out of memory with a batch of 48. Start again with train.batch: 32')
  })
})
