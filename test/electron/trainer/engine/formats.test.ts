import { describe, expect, test } from 'vitest'
import { Pipeline } from '#electron/datasets/signals/pipeline'
import { loadBinding } from '#electron/trainer/engine/binding'
import { GraphLearner } from '#electron/trainer/engine/graph/learner'
import { trace } from '#electron/trainer/engine/ir'
import { initialValues } from '#electron/trainer/engine/learner'
import { crossEntropy, input } from '#electron/trainer/engine/ops'
import { formats } from '#electron/trainer/export/formats'
import { freeze } from '#electron/trainer/export/freeze'
import { preprocessor } from '#electron/trainer/export/preprocessing'
import { updateRuleFor } from '#electron/trainer/nn/optimizers'
import { traceTask } from '#electron/trainer/tasks/traces'
import { axesOf } from '#shared/samples/dataset'
import { specOf } from '#shared/tasks/index'
import signals from '../../../oracles/signals.json'
import { shapeFor, smallestOfEachFamily, taskFor } from '../../../support/families'
import { everyOp, pattern, problem, relativeGap } from '../../../support/models'
import { lacksNative, native } from '../../../support/setting'

async function expectInEveryFormat(frozen, shape, signal, size, expected) {
  for (const [name, format] of Object.entries(formats)) {
    const files = format.encode(frozen)
    const { run } = await format.load((file) => Buffer.from(files[file]), native)
    const found = await run({ signal: { values: signal, shape: [size, ...shape] } }, Object.keys(expected))
    for (const output in expected) {
      expect(relativeGap(found[output], expected[output]), `${name}, ${output}`).toBeLessThan(1e-4)
    }
  }
}

describe.skipIf(lacksNative())('in every format', () => {
  test.each([...smallestOfEachFamily(), 'custom'])(
    '%s gives what it gave in training',
    { tags: ['slow'] },
    async (name) => {
      const task = taskFor(name)
      const shape = shapeFor(name)
      const size = 3
      const model = {
        name,
        dropout: 0.2,
        head: name === 'mlp' ? 'deep' : undefined,
        widths: [4, 16],
        order: name.startsWith('unet') ? 'cbl' : 'cge',
      }
      const trained = traceTask(
        { task, model, segment: { loss: ['dice'] } },
        { ...shape, classes: 3 },
        name === 'custom' ? everyOp : undefined,
      )
      const weights = initialValues(trained, ['formats'])
      // As after training, batch norm is far from the identity.
      for (const [key, values] of Object.entries(weights)) {
        if (/\.(scale|offset|mean|variance)$/.test(key)) {
          pattern(key, values.length).forEach((shift, at) => (values[at] += 0.3 * shift))
        }
      }
      const signal = Float32Array.from(pattern('signal', size * shape.channels * shape.length))
      const learner = new GraphLearner(
        loadBinding(native.binding),
        trained,
        updateRuleFor({ optimizer: 'sgd' }),
        weights,
      )
      const outputs = Object.fromEntries(specOf({ task }).outputs.map((output) => [output, trained.outputs[output]]))
      const frozen = freeze(outputs, axesOf(shape), [{ weights, preprocessing: [] }])
      await expectInEveryFormat(
        frozen,
        axesOf(shape),
        signal,
        size,
        learner.evaluate({ size, inputs: { signal } }, specOf({ task }).outputs),
      )
    },
  )

  test('each step of preprocessing gives what its plain form gives', async () => {
    const shape = { channels: 2, length: 150 }
    const raw = input('signal', [2, 150])
    // The last channel is flat.
    const signal = Float32Array.from(pattern('signal', 600), (value, at) => (at < 450 ? 3 + value : 2))
    const steps = Object.fromEntries(signals.steps.map(({ step }, index) => [`step${index}`, step]))
    const plain = (step) =>
      new Pipeline({ shape, steps: [step] }).batch(2, (row) => signal.slice(300 * row, 300 * (row + 1)))
    const each = (make) => Object.fromEntries(Object.entries(steps).map(([name, step]) => [name, make(step)]))
    await expectInEveryFormat(trace(each((step) => preprocessor()(raw, [step]))), [2, 150], signal, 2, each(plain))
  })
})

test.each([
  ['onnx', /the op crossEntropy, which an export as ONNX cannot have/],
  ['savedmodel', /the op Neg, which an export as TensorFlow SavedModel cannot have/],
  ['tfjs', /the op Neg, which an export as TF.js graph model cannot have/],
])('%s refuses by name an op that it lacks', (format, message) => {
  const signal = input('signal', [3])
  expect(() => formats[format].encode(trace({ probabilities: crossEntropy(signal, signal) }))).toThrow(message)
})

test('freezing folds every batch norm into its convolution, and drops dropout and the labels', () => {
  const { trace: trained, start } = problem('fcn', 32, { dropout: 0.5 })
  const frozen = freeze(
    { probabilities: trained.outputs.probabilities },
    [2, 32],
    [{ weights: start, preprocessing: [] }],
  )
  expect(frozen.nodes.flatMap(({ op }) => (op === 'constant' ? [] : op)).join(' ')).toBe(
    'input transpose reshape conv bias relu conv bias relu conv bias relu globalAveragePool dense softmax',
  )
})
