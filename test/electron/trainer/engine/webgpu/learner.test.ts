// What a planned step costs, and what happens at an adapter's limits.
import { afterEach, describe, expect, test } from 'vitest'
import { openGpu } from '#electron/gpu/connect'
import { plus, total } from '#electron/trainer/engine/arithmetic'
import { trace } from '#electron/trainer/engine/ir'
import { gradientOf, valueOf } from '#electron/trainer/engine/learner'
import { input, variable } from '#electron/trainer/engine/ops'
import { isOutOfMemory } from '#electron/trainer/engine/out-of-memory'
import { WebGpuLearner } from '#electron/trainer/engine/webgpu/learner'
import { updateRuleFor } from '#electron/trainer/nn/optimizers'
import { mapValues, range } from '#shared/arrays'
import { problem } from '../../../../support/models'
import { closeGpus, lacksAdapter, onWebGpu } from '../../../../support/webgpu'

const ADAM = updateRuleFor({ optimizer: 'adam' })
const firstOf = ({ size, inputs }, count) => ({
  size: count,
  inputs: mapValues(inputs, (values) => values.slice(0, (count * values.length) / size)),
})

describe.skipIf(await lacksAdapter())('the WebGPU learner', () => {
  afterEach(closeGpus)

  test('takes a step in one submission, sends only the batch, and reads back only what is asked for', async () => {
    const given = problem('fcn')
    const learner = await onWebGpu(given.trace, ADAM, given.start)
    await learner.step(given.batch, 1e-3, ['loss'])
    const { traffic, bytesHeld } = learner.session
    const before = { ...traffic }
    await learner.step(given.batch, 1e-3, ['loss'])
    const spent = mapValues(traffic, (count, name) => count - before[name])
    // With the batch go the rate and Adam's two scalars. With the loss comes the gate's verdict.
    expect(spent).toMatchObject({
      submissions: 1,
      readbacks: 1,
      bytesSent: 4 * (6 * (64 + 3 + 1) + 3),
      bytesRead: 4 * (1 + 2),
    })
    expect(spent.dispatches).toBeLessThan(60)
    expect(learner.session.bytesHeld).toBe(bytesHeld)
  })

  test('gives the same bits whatever else is asked of a step, and whatever ran in between', async () => {
    const given = problem('fcn')
    const [plain, busy] = await Promise.all(range(2).map(() => onWebGpu(given.trace, ADAM, given.start)))
    for (const size of [2, 6, 5]) {
      await plain.step(firstOf(given.batch, size), 1e-3, [])
      await busy.evaluate(given.batch, ['probabilities'])
      await busy.step(firstOf(given.batch, size), 1e-3, [
        'probabilities',
        'losses',
        valueOf('head.bias'),
        gradientOf('head.bias'),
      ])
    }
    expect(await busy.read()).toEqual(await plain.read())
  })

  test('cuts a very heavy step into several submissions, with the same bits', async () => {
    const given = problem('fcn')
    const [whole, cut] = await Promise.all(range(2).map(() => onWebGpu(given.trace, ADAM, given.start)))
    cut.session.mostWork = 3e6
    for (const learner of [whole, cut]) await learner.step(given.batch, 1e-3, [])
    expect(cut.session.traffic.dispatches).toBeGreaterThan(whole.session.traffic.dispatches + 20)
    expect(cut.session.traffic).toMatchObject({ submissions: expect.toSatisfy((count) => count > 20), readbacks: 1 })
    expect(await cut.read()).toEqual(await whole.read())
  })

  test('compiles nothing more for another size of batch that takes the same tiles', async () => {
    const given = problem('fcn')
    const gpu = await openGpu('any')
    const shaders = []
    const load = (loading) => gpu.load(loading).then(() => void shaders.push(loading.shaders.length))
    const learner = await WebGpuLearner.open({ ...gpu, load }, given.trace, ADAM, given.start)
    for (const size of [6, 5]) await learner.step(firstOf(given.batch, size), 1e-3, [])
    gpu.close()
    expect(shaders.slice(-2)).toEqual([expect.toSatisfy((count) => count > 20), 0])
  })

  test('keeps no hold on a batch, and keeps its calls in order', async () => {
    const given = problem('mlp')
    const [patient, hasty] = await Promise.all(range(2).map(() => onWebGpu(given.trace, ADAM, given.start)))
    await patient.step(given.batch, 1e-3, [])
    const batch = firstOf(given.batch, 6)
    void hasty.step(batch, 1e-3, [])
    batch.inputs.signal.fill(9)
    const weights = hasty.read()
    await hasty.step(batch, 1e-3, [])
    expect((await weights)['head.bias']).toEqual((await patient.read())['head.bias'])
  })

  test('serves more sizes of batch than it keeps programs for', async () => {
    const traced = trace({
      loss: total(
        plus(
          input('x', [1]),
          variable('shift', [1, 1], () => 0),
        ),
      ),
    })
    const learner = await onWebGpu(traced, ADAM, { shift: Float32Array.of(1) })
    for (const size of [...range(40), 0].map((count) => count + 1)) {
      const { loss } = await learner.evaluate({ size, inputs: { x: new Float32Array(size).fill(2) } }, ['loss'])
      expect(loss[0]).toBe(3 * size)
    }
  })

  test(
    'moves and updates weights that fill several buffers, messages and rows of workgroups',
    { tags: ['slow'] },
    async () => {
      const size = 2 ** 23 + 77
      const weights = ['a', 'b'].map((name) => variable(name, [size], () => 0))
      const start = Float32Array.from({ length: size }, (_, at) => (at % 7) - 3)
      const learner = await onWebGpu(trace({ loss: total(plus(...weights)) }), updateRuleFor({ optimizer: 'sgd' }), {
        a: start,
        b: start,
      })
      await learner.step({ size: 1, inputs: {} }, 0.5, [])
      for (const values of Object.values(await learner.read())) {
        expect(values.findIndex((value, at) => value !== start[at] - 0.5)).toBe(-1)
      }
    },
  )

  test('refuses a tensor that the adapter cannot bind, and says what to change', async () => {
    const given = problem('fcn', 4000)
    const learner = await onWebGpu(given.trace, ADAM, given.start, { largestTensor: 2 ** 20 })
    await expect(learner.step(given.batch, 1e-3, [])).rejects.toThrow(
      /is too large for .*, which allows 4.* smaller train\.batch/,
    )
  })

  test('fails, and gives no stale values, once its device is lost', async () => {
    const given = problem('mlp')
    const gpu = await openGpu('any')
    const learner = await WebGpuLearner.open(gpu, given.trace, ADAM, given.start)
    await learner.step(given.batch, 1e-3, ['loss'])
    gpu.close()
    await expect(learner.step(given.batch, 1e-3, ['loss'])).rejects.toThrow(/The GPU was lost.* Resume the run/)
    await expect(learner.read()).rejects.toThrow('The GPU was lost')
  })

  test('fails on a program that WebGPU refuses, and from then on', async () => {
    const gpu = await openGpu('any')
    await gpu.load({ buffers: [{ id: 1, size: 4 }], shaders: [] })
    const reading = (offset) => gpu.run({ writes: [], reads: [{ buffer: 1, offset, size: 4 }] })
    expect(await reading(0)).toEqual([new Float32Array(4)])
    for (const offset of [2, 0]) {
      const error = await reading(offset).catch((own) => own)
      expect(error.message).toContain('The GPU refused a step.')
      expect(isOutOfMemory(error)).toBe(false)
    }
    gpu.close()
  })
})
