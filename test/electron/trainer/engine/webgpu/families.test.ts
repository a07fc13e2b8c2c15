// Ten steps of each family of networks, and of each task, on WebGPU and on TensorFlow.
import { afterEach, describe, expect, test } from 'vitest'
import { initialValues } from '#electron/trainer/engine/learner'
import { updateRuleFor } from '#electron/trainer/nn/optimizers'
import { synthetic } from '#electron/trainer/synthetic'
import { TOLERANCES } from '#shared/api/self-test'
import { range } from '#shared/arrays'
import { shapeFor, smallestOfEachFamily, taskFor } from '../../../../support/families'
import { everyOp, norm, relativeGap } from '../../../../support/models'
import { lacksNative } from '../../../../support/setting'
import { closeGpus, lacksAdapter, onTensorflow, onWebGpu } from '../../../../support/webgpu'

const SIZES = { widths: [8, 8], order: 'cgr', embedding: 12, units: 20, contextUnits: 10 }
const VOXEL_LOSSES = ['cross-entropy', 'dice', 'generalised-dice']

const CASES = [
  ...smallestOfEachFamily().map((name) => ({ name, task: taskFor(name) })),
  { name: 'fcn', task: 'classify', freeze: ['block2'] },
  { name: 'custom', task: 'classify' },
  { name: 'hred', task: 'suggest' },
  { name: 'flat_gru', task: 'suggest' },
  ...['regress', 'multilabel', 'adapt'].map((task) => ({ name: 'mlp', task })),
]

describe.skipIf(lacksNative() || (await lacksAdapter()))('ten steps', { tags: ['slow'] }, () => {
  afterEach(closeGpus)

  test.each(CASES)('of $name, to $task, agree within 1e-3', { timeout: 600_000 }, async ({ name, task, freeze }) => {
    const settings = {
      task,
      model: { name, dropout: 0.1, ...SIZES },
      segment: { loss: VOXEL_LOSSES },
      warmStart: { freeze },
    }
    const problem = { ...shapeFor(name), classes: 3 }
    const { trace, batchOf } = synthetic(settings, problem, name === 'custom' ? everyOp : undefined)
    const model = [trace, updateRuleFor({ optimizer: 'sgd' }), initialValues(trace, ['families'])]
    const batches = range(10).map((step) => batchOf(5 - (step % 2), step))
    const theirs = onTensorflow(...model)
    // Each step is to change the loss by about the same small share, however steep the model is.
    const { loss, gradients } = theirs.gradients(batches[0])
    const rate = (2e-3 * loss) / norm(Object.values(gradients).map(norm)) ** 2

    async function train(learner) {
      const losses = []
      for (const batch of batches) losses.push((await learner.step(batch, rate, ['loss'])).outputs.loss[0])
      const scored = await learner.evaluate(batches[0], ['loss'])
      const weights = await learner.read()
      const some = (of) => Object.keys(gradients).flatMap((own) => [...of[own].subarray(0, 500)])
      const start = some(model[2])
      return {
        losses: [...losses, scored.loss[0]],
        weights: some(weights),
        moves: some(weights).map((value, at) => value - start[at]),
      }
    }
    const expected = await train(theirs)
    const found = await train(await onWebGpu(...model))
    found.losses.forEach((own, step) =>
      expect(Math.abs(own / expected.losses[step] - 1), `step ${step}`).toBeLessThan(1e-3),
    )
    expect(relativeGap(found.weights, expected.weights)).toBeLessThan(1e-3)
    // The weights move little, so their moves are the sharper test. Rounding that tips a ReLU shows in them.
    expect(relativeGap(found.moves, expected.moves)).toBeLessThan(TOLERANCES.gradients)
  })
})
