import { afterEach, describe, expect, test } from 'vitest'
import { loadBinding } from '#electron/trainer/engine/binding'
import { loadTfjs } from '#electron/trainer/engine/eager/backend'
import { EagerLearner } from '#electron/trainer/engine/eager/learner'
import { probeNode } from '#electron/trainer/engine/eager/probe'
import { GraphLearner } from '#electron/trainer/engine/graph/learner'
import { gradientOf, initialValues, valueOf, withDraws } from '#electron/trainer/engine/learner'
import { remeasureStatistics } from '#electron/trainer/fitters/gradient/statistics'
import { updateRuleFor } from '#electron/trainer/nn/optimizers'
import { range } from '#shared/arrays'
import expected from '../../../oracles/expected.json'
import { norm, problem, relativeGap } from '../../../support/models'
import { lacksNative, native } from '../../../support/setting'
import { closeGpus, lacksAdapter, onWebGpu } from '../../../support/webgpu'

const ruleOf = ({ settings = { optimizer: 'adam' } }) => updateRuleFor(settings)
const eagerOn = async (binding, given) =>
  new EagerLearner(await loadTfjs(binding), given.trace, ruleOf(given), given.start)
const OPEN = {
  graph: async (given) => new GraphLearner(loadBinding(native.binding), given.trace, ruleOf(given), given.start),
  eager: (given) => eagerOn(loadBinding(native.binding), given),
  javascript: (given) => eagerOn(null, given),
  webgpu: (given) => onWebGpu(given.trace, ruleOf(given), given.start),
}
async function lossesOf(learner, batch, steps, rate) {
  const losses = []
  while (losses.length < steps) losses.push((await learner.step(batch, rate, ['loss'])).outputs.loss[0])
  return losses
}
const bytes = (arrays) => Buffer.concat(Object.values(arrays).map((values) => Buffer.from(values.buffer)))
const withoutNative = lacksNative()
const withoutAdapter = await lacksAdapter()

// Between them, these have every op that has a gradient, but for the reversal.
describe.skipIf(withoutNative).each(['mlp', 'fcn', 'micro_multi_scale_resnet_1d', 'custom'])('%s', (model) => {
  const tags = model.includes('resnet') ? ['slow'] : []

  test('traced and eager gradients agree tightly on one step, and losses loosely over 20', { tags }, async () => {
    const { trace, batch } = problem(model)
    const given = { trace, start: initialValues(trace, ['test']) }
    const graph = await OPEN.graph(given)
    const eager = await OPEN.eager(given)
    const traced = graph.gradients(batch)
    const reference = eager.gradients(batch)
    expect(Object.keys(traced.gradients)).toEqual(Object.keys(reference.gradients))
    expect(traced.loss).toBeCloseTo(reference.loss, 5)
    for (const name in reference.gradients) {
      expect(relativeGap(traced.gradients[name], reference.gradients[name]), name).toBeLessThan(1e-4)
    }

    const [tracedLosses, eagerLosses] = await Promise.all(
      [graph, eager].map((learner) => lossesOf(learner, batch, 20, model === 'custom' ? 0.02 : 1e-4)),
    )
    tracedLosses.forEach((loss, step) =>
      expect(Math.abs(loss / eagerLosses[step] - 1), `step ${step}`).toBeLessThan(0.02),
    )
    expect(tracedLosses[19]).toBeLessThan(0.95 * tracedLosses[0])
  })

  test("every weight's gradient agrees with finite differences", { tags }, async () => {
    const { trace, batch } = problem(model)
    const start = initialValues(trace, ['test'])
    const learner = await OPEN.graph({ trace, start })
    const { gradients } = learner.gradients(batch)
    // Along the gradient the slope is its length. A step of this size is well above float32's noise in the loss.
    const change = 3e-4
    for (const [name, gradient] of Object.entries(gradients)) {
      const factor = change / norm(gradient) ** 2
      const [up, down] = [factor, -factor].map((by) => {
        learner.write({ [name]: start[name].map((value, index) => value + by * gradient[index]) })
        return learner.gradients(batch).loss
      })
      learner.write({ [name]: start[name] })
      expect(Math.abs((up - down) / (2 * change) - 1), name).toBeLessThan(0.03)
    }
  })
})

function testLearner(kind) {
  const isNative = kind === 'graph' || kind === 'eager'
  const testHere = test.skipIf(kind === 'webgpu' ? withoutAdapter : isNative && withoutNative)
  afterEach(closeGpus)

  testHere.each(expected.models.filter(({ length }) => isNative || length === 37))(
    'matches PyTorch on $model at length $length',
    async (torch) => {
      const given = problem(torch.model, torch.length)
      const learner = await OPEN[kind](given)
      const { gradients } = await learner.gradients(given.batch)
      expect(Object.values(gradients).reduce((total, { length }) => total + length, 0)).toBe(torch.parameters)
      expect(
        relativeGap(
          Object.keys(gradients)
            .sort()
            .map((name) => norm(gradients[name])),
          torch.gradientNorms,
        ),
      ).toBeLessThan(1e-3)
      expect(relativeGap(await lossesOf(learner, given.batch, 3, 1e-4), torch.losses)).toBeLessThan(2e-3)
      expect(
        relativeGap((await learner.evaluate(given.batch, ['probabilities'])).probabilities, torch.probabilities),
      ).toBeLessThan(1e-3)
    },
  )

  testHere('has batch norm measured for the weights as they are, so that scoring agrees with training', async () => {
    const given = problem('fcn', 37)
    const learner = await OPEN[kind](given)
    const scoredLoss = async () => (await learner.evaluate(given.batch, ['loss'])).loss[0]
    const { loss } = await learner.gradients(given.batch)
    expect(Math.abs((await scoredLoss()) - loss)).toBeGreaterThan(0.01)
    await remeasureStatistics(learner, given.trace, [given.batch, given.batch])
    expect(await scoredLoss()).toBeCloseTo(loss, 2)
    expect((await learner.readOptimizer()).updates).toBe(0)
  })

  testHere.each(expected.optimizers)('matches PyTorch with $settings', async ({ settings, change }) => {
    const given = { ...problem('mlp'), settings }
    const learner = await OPEN[kind](given)
    await lossesOf(learner, given.batch, 12, settings.lr)
    const moved = (await learner.read())['hidden3.bias'].map(
      (value, index) => value - given.start['hidden3.bias'][index],
    )
    expect(relativeGap(moved, change)).toBeLessThan(1e-3)
  })

  testHere.each(expected.optimizers)(
    'goes on bit for bit from its own state, and past a bad step, with $settings',
    async ({ settings }) => {
      const given = { ...problem('mlp'), settings }
      const first = await OPEN[kind](given)
      await lossesOf(first, given.batch, 3, settings.lr)
      const second = await OPEN[kind]({ ...given, start: await first.read() })
      await second.writeOptimizer(await first.readOptimizer())
      await second.step(
        { size: 6, inputs: { ...given.batch.inputs, signal: given.batch.inputs.signal.with(0, NaN) } },
        settings.lr,
        [],
      )
      for (const learner of [first, second]) await lossesOf(learner, given.batch, 3, settings.lr)
      expect(bytes(await second.read()).equals(bytes(await first.read()))).toBe(true)
    },
  )

  testHere("gives a weight and its gradient in the step's own execution, from before the update", async () => {
    const given = problem('mlp')
    const learner = await OPEN[kind](given)
    const { gradients } = await learner.gradients(given.batch)
    const { outputs } = await learner.step(given.batch, 0.1, [valueOf('head.bias'), gradientOf('head.bias')])
    expect(Object.values(outputs)).toEqual([given.start['head.bias'], gradients['head.bias']])
    expect((await learner.read())['head.bias']).not.toEqual(given.start['head.bias'])
  })

  testHere('evaluates without changing any state, and the same at any batch size', async () => {
    const given = problem('fcn')
    const learner = await OPEN[kind](given)
    await learner.step(given.batch, 1e-3, [])
    const before = bytes(await learner.read())
    const { probabilities } = await learner.evaluate(given.batch, ['probabilities'])
    const alone = await learner.evaluate({ size: 1, inputs: { signal: given.batch.inputs.signal.slice(0, 64) } }, [
      'probabilities',
    ])
    expect(relativeGap(alone.probabilities, probabilities.slice(0, 3))).toBeLessThan(1e-5)
    expect(bytes(await learner.read()).equals(before)).toBe(true)
  })

  testHere('leaves weights, running statistics and optimiser alone when a step is not finite', async () => {
    const given = problem('fcn')
    const disturbed = await OPEN[kind](given)
    const calm = await OPEN[kind](given)
    const poisoned = { size: 6, inputs: { ...given.batch.inputs, signal: given.batch.inputs.signal.with(5, NaN) } }
    const steps = await Promise.all(
      [given.batch, poisoned, given.batch].map((batch) => disturbed.step(batch, 1e-3, [])),
    )
    await lossesOf(calm, given.batch, 2, 1e-3)
    expect(steps.map(({ applied }) => applied)).toEqual([true, false, true])
    expect(bytes(await disturbed.read()).equals(bytes(await calm.read()))).toBe(true)
  })
}

describe.each(['graph', 'eager'])('the %s learner', testLearner)
describe.each(['javascript', 'webgpu'])('the %s learner', { tags: ['slow'] }, testLearner)

test.skipIf(withoutNative)('no learner keeps a tensor from one step to the next', async () => {
  const given = problem('mlp')
  const binding = loadBinding(native.binding)
  for (const kind of ['graph', 'eager']) {
    const learner = await OPEN[kind](given)
    await lossesOf(learner, given.batch, 2, 1e-3)
    const held = binding.getNumOfTensors()
    await lossesOf(learner, given.batch, 10, 1e-3)
    learner.evaluate(given.batch, ['losses'])
    expect(binding.getNumOfTensors(), kind).toBe(held)
  }
})

test.skipIf(withoutNative)(
  'with dropout and a frozen block, both learners agree, and the block keeps its weights and statistics',
  async () => {
    const given = problem('fcn', 32, { dropout: 0.5, freeze: ['block2'] })
    const batch = withDraws(given.trace, given.batch, [1])
    const mask = [...batch.inputs['head.mask']]
    expect([...new Set(mask)].sort()).toEqual([0, 2])
    expect(mask.reduce((a, b) => a + b) / mask.length).toEqual(expect.closeTo(1, 0.7))

    const learners = [await OPEN.graph(given), await OPEN.eager(given)]
    const [traced, reference] = learners.map((learner) => learner.gradients(batch))
    for (const name in reference.gradients) {
      expect(relativeGap(traced.gradients[name], reference.gradients[name]), name).toBeLessThan(1e-4)
    }
    expect(learners[0].gradients(withDraws(given.trace, given.batch, [2])).loss).not.toBe(traced.loss)
    for (const learner of learners) {
      await lossesOf(learner, batch, 2, 1e-3)
      const unchanged = Object.entries(learner.read()).filter(
        ([name, values]) => relativeGap(values, given.start[name]) === 0 || norm(values) === 0,
      )
      expect(unchanged.map(([name]) => name).sort()).toEqual(
        Object.keys(given.start)
          .filter((name) => name.startsWith('block2.'))
          .sort(),
      )
      expect(learner.evaluate(given.batch, ['loss']).loss[0]).toBeGreaterThan(0)
    }
  },
)

test("a probe gives PyTorch's output and gradients, at a layer and at the input", async () => {
  const { trace, start, batch } = problem('fcn')
  const one = {
    size: 1,
    inputs: { signal: batch.inputs.signal.slice(0, 64), target: Float32Array.of(1, 0, 0), weight: Float32Array.of(1) },
  }
  const tf = await loadTfjs(null)
  const [input, conv] = ['input', 'block2.conv'].map((name) =>
    probeNode(
      tf,
      trace,
      start,
      one,
      trace.nodes.find(({ layer }) => layer === name),
    ),
  )
  const byTime = (values) => range(32).map((point) => norm(values.slice(256 * point, 256 * (point + 1))))
  expect(relativeGap(input.gradient, expected.probe.inputGradient)).toBeLessThan(1e-4)
  expect(relativeGap(byTime(conv.value), expected.probe.output)).toBeLessThan(1e-4)
  expect(relativeGap(byTime(conv.gradient), expected.probe.gradient)).toBeLessThan(1e-4)
})
