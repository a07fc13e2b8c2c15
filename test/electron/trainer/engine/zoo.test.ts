import { describe, expect, test } from 'vitest'
import { loadBinding } from '#electron/trainer/engine/binding'
import { loadTfjs } from '#electron/trainer/engine/eager/backend'
import { EagerLearner } from '#electron/trainer/engine/eager/learner'
import { GraphLearner } from '#electron/trainer/engine/graph/learner'
import { updateRuleFor } from '#electron/trainer/nn/optimizers'
import { traceTask } from '#electron/trainer/tasks/traces'
import { product, sum } from '#shared/arrays'
import signals from '../../../oracles/signals.json'
import { norm, pattern, PERIOD } from '../../../support/models'
import { lacksNative, native } from '../../../support/setting'

const SIZE = 4

/** As set_weights in test/oracles/make_signals.py. */
function weightFor({ shape, attributes: { name, trainable, initialise } }, isDepthwise) {
  const size = product(shape)
  const scale = Math.sqrt(3 / product(shape.slice(0, isDepthwise ? 2 : -1)))
  const period = pattern(String(size), Math.min(size, PERIOD)).map((value) => {
    if (!trainable) return initialise()
    return shape.length === 1 ? Math.fround(0.2 * value) + Number(name.endsWith('scale')) : value * scale
  })
  const values = new Float32Array(size)
  for (let start = 0; start < size; start += PERIOD) values.set(period.slice(0, size - start), start)
  return values
}

function problemFor({ name, task, shape: [channels, ...rest] }) {
  const shape = { channels, length: product(rest), image: rest.length === 2 ? rest : undefined, classes: 3 }
  const trace = traceTask({ task, model: { name, dropout: 0, head: task === 'adapt' ? 'deep' : undefined } }, shape)
  const depthwise = trace.nodes.flatMap(({ op, inputs }) => (op === 'depthwiseConv' ? inputs[1] : []))
  const start = trace.variables.map((own) => [own.attributes.name, weightFor(own, depthwise.includes(own))])
  const masks = trace.inputs.map(({ shape: own, attributes }) => [
    attributes.name,
    new Float32Array(product(own.with(0, SIZE))).fill(1),
  ])
  const inputs = {
    ...Object.fromEntries(masks),
    signal: Float32Array.from(pattern('signal', SIZE * channels * shape.length)),
    target: Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0),
    ...(task === 'adapt' && {
      weight: Float32Array.of(1, 1, 0, 0),
      isSource: Float32Array.of(1, 1, 0, 0),
      isTarget: Float32Array.of(0, 0, 1, 1),
      domainTarget: Float32Array.of(1, 0, 1, 0, 0, 1, 0, 1),
      reversal: new Float32Array(SIZE).fill(0.7),
    }),
  }
  return {
    model: [trace, updateRuleFor({ optimizer: 'sgd' }), Object.fromEntries(start)],
    batch: { size: SIZE, inputs },
  }
}

function expectLike(torch, { loss, gradients }) {
  expect(sum(Object.values(gradients).map(({ length }) => length))).toBe(torch.parameters)
  expect(Math.abs(loss / torch.loss - 1)).toBeLessThan(1e-3)
  expect(Math.abs(norm(Object.values(gradients).map(norm)) / torch.gradientNorm - 1)).toBeLessThan(1e-2)
}

describe.skipIf(lacksNative())('traced', { tags: ['slow'] }, () => {
  test.each(signals.models)("$name has PyTorch's weights, loss and gradient", (torch) => {
    const { model, batch } = problemFor(torch)
    // For a large batch most convolutions are tiled, which the two deepest would take long to load with.
    const tunedFor = /resnet50|densenet/.test(torch.name) ? undefined : 64
    expectLike(torch, new GraphLearner(loadBinding(native.binding), ...model, { tunedFor }).gradients(batch))
  })
})

test.each(signals.models.filter(({ name }) => ['eegnet', 'autoencoder', 'dann_base'].includes(name)))(
  'so has $name on the JavaScript back end',
  async (torch) => {
    const { model, batch } = problemFor(torch)
    expectLike(torch, new EagerLearner(await loadTfjs(null), ...model).gradients(batch))
  },
)
