import { describe, expect, test } from 'vitest'
import { canvasFor } from '#electron/datasets/volumes/canvas'
import { predictTiles } from '#electron/datasets/volumes/tiles'
import { inMemory, wholeOf } from '#electron/datasets/volumes/volume'
import { describeModel } from '#electron/trainer/describe'
import { loadBinding } from '#electron/trainer/engine/binding'
import { loadTfjs } from '#electron/trainer/engine/eager/backend'
import { EagerLearner } from '#electron/trainer/engine/eager/learner'
import { GraphLearner } from '#electron/trainer/engine/graph/learner'
import { updateRuleFor } from '#electron/trainer/nn/optimizers'
import { traceTask } from '#electron/trainer/tasks/traces'
import { product, range, sum } from '#shared/arrays'
import { segmentationOf } from '#shared/samples/volumes'
import planes from '../../../oracles/planes.json'
import expected from '../../../oracles/volumes.json'
import { norm, pattern, patternedWeights } from '../../../support/models'
import { largestGap } from '../../../support/runs'
import { lacksNative, native, scratch } from '../../../support/setting'

const settingsFor = (model, segment = {}) => ({
  task: 'segment',
  model: { dropout: 0, ...model },
  segment: { loss: ['dice'], ...segment },
})
const shapeOf = (patch, channels, classes) => ({ channels, length: product(patch), patch, classes })
const modelOf = (trace) => [trace, updateRuleFor({ optimizer: 'sgd' }), patternedWeights(trace)]

function expectLike({ name, order, target, losses, loss, gradients }, learnerFor) {
  const size = 2
  const patch = name.endsWith('2d') ? [14, 11] : [6, 8, 7]
  const trace = traceTask(
    settingsFor({ name, order, widths: [4, 16, 12] }, { target, loss: losses }),
    shapeOf(patch, 2, 3),
  )
  const voxels = size * product(patch)
  const counts = Float32Array.from(range(voxels), (at) => Number(at % 5 > 0))
  const inputs = {
    signal: Float32Array.from(pattern('patches', 2 * voxels)),
    target: Float32Array.from(range(3 * voxels), (at) => Number((Math.floor(at / 3) ** 2 % 7) % 3 === at % 3)),
    counts,
    weight: Float32Array.from(pattern('weight', voxels), (value, at) => counts[at] * (1.5 + value)),
  }
  const found = learnerFor(modelOf(trace)).gradients({ size, inputs })
  expect(found.loss).toBeCloseTo(loss, 4)
  expect(Object.keys(found.gradients).sort()).toEqual(Object.keys(gradients).sort())
  for (const [weight, [length, along]] of Object.entries(gradients)) {
    const own = found.gradients[weight]
    const probe = pattern('probe', found.gradients[weight].length)
    const gap = largestGap([norm(own), sum(own.map((value, at) => value * probe[at]))], [length, along])
    expect(gap, weight).toBeLessThan(1e-6 + 2e-3 * length)
  }
}

describe.skipIf(lacksNative())('natively', () => {
  test.each([...expected.models, ...planes.models])(
    "$name in the order $order with $losses has PyTorch's loss and gradients",
    (torch) => {
      for (const tunedFor of [undefined, 2]) {
        expectLike(torch, (model) => new GraphLearner(loadBinding(native.binding), ...model, { tunedFor }))
      }
    },
  )

  test.each([1, 4])('and so has model %i eagerly', async (index) => {
    const tf = await loadTfjs(loadBinding(native.binding))
    expectLike(expected.models[index], (model) => new EagerLearner(tf, ...model))
  })

  test.each([0, 3])('and so has the 2D model %i eagerly', async (index) => {
    const tf = await loadTfjs(loadBinding(native.binding))
    expectLike(planes.models[index], (model) => new EagerLearner(tf, ...model))
  })

  test.each([
    ['in memory', 1e9],
    ['on disk', 0],
  ])(
    'tiles, gathered %s, equal the whole volume for a batch-norm network whose reach is inside the halo',
    async (_, mostInMemory) => {
      // Two convolutions at each of three stages, of which the middle one is at half the size, reach 9 voxels.
      const size = [10, 50, 62]
      const segment = { patch: [10, 32, 36], halo: [0, 10, 10] }
      const settings = settingsFor({ name: 'unet3d', order: 'cbr', widths: [4, 4] }, segment)
      const [ofTile, ofWhole] = [segment.patch, size].map((patch) => {
        const learner = new GraphLearner(
          loadBinding(native.binding),
          ...modelOf(traceTask(settings, shapeOf(patch, 1, 2))),
        )
        return async (signal, count) => learner.evaluate({ size: count, inputs: { signal } }, ['prediction']).prediction
      })
      const image = Float32Array.from(pattern('image', product(size)), (value) => 200 * value)
      async function tiled(halo) {
        const canvas = canvasFor({ channels: 2, size }, `${scratch()}/canvas`, mostInMemory)
        await predictTiles(inMemory(image, size), { ...segmentationOf(settings), halo }, ofTile, canvas, 3)
        return wholeOf(canvas)
      }
      const whole = await ofWhole(image, 1)
      expect(largestGap(await tiled(segment.halo), whole)).toBeLessThan(1e-5)
      expect(largestGap(await tiled([0, 0, 0]), whole)).toBeGreaterThan(1e-3)
    },
  )
})

test('so have the residual ones on the JavaScript back end', async () => {
  const tf = await loadTfjs(null)
  for (const torch of [expected.models[4], planes.models[3]]) {
    expectLike(torch, (model) => new EagerLearner(tf, ...model))
  }
})

test.each([
  ['unet3d', 'crg', [64, 128, 256, 512], 16_317_986],
  ['unet3d', 'crg', [32, 64, 128, 256], 4_080_914],
  ['residual_unet3d', 'cge', [32, 64, 128, 256, 512], 35_316_738],
])(
  "%s in the order %s with the widths %j has pytorch-3dunet's number of parameters",
  (name, order, widths, parameters) => {
    expect(describeModel(settingsFor({ name, order, widths }), shapeOf([16, 16, 16], 1, 2)).parameters).toBe(parameters)
  },
)
