import { expect, test } from 'vitest'
import { describeModel } from '#electron/trainer/describe'
import { trace } from '#electron/trainer/engine/ir'
import { add, input } from '#electron/trainer/engine/ops'
import { BatchOrder } from '#electron/trainer/fitters/gradient/order'
import { dense } from '#electron/trainer/nn/layers'
import { reversalAt } from '#electron/trainer/tasks/adapt/task'
import { classWeights } from '#electron/trainer/tasks/classify/task'
import { mapValues, range } from '#shared/arrays'
import { IMAGE_MODELS, MODELS } from '#shared/experiment/catalogue'

const count = (name, problem, task = 'classify', more = {}) =>
  describeModel({ task, model: { name, dropout: 0, ...more } }, problem).parameters

test('parameter counts follow the formulas for signals', () => {
  const C = 5
  const L = 300
  const K = 6
  const formulas = {
    mlp: 128 * C * L + 12_544 + 65 * K,
    fcn: 8 * C * 128 + 5 * 128 * 256 + 3 * 256 * 128 + 2 * 512 + 129 * K,
    cnn_1d: 448 * C + 4_878_208 + 1025 * K,
    lstm: C * (512 * 3 + 198_656) + (128 * C + 1) * K,
    resnet18_1d: 448 * C + 3_843_456 + 513 * K,
    resnet34_1d: 448 * C + 7_217_792 + 513 * K,
    multi_scale_resnet_1d: 960 * C + 8_397_440 + 1537 * K,
    micro_multi_scale_resnet_1d: 448 * C + 2_096_768 + 769 * K,
  }
  const problem = { channels: C, length: L, classes: K }
  expect(mapValues(formulas, (_, name) => count(name, problem))).toEqual(formulas)
  expect(count('autoencoder', problem, 'autoencode', { codeSize: 7 })).toBe(257 * L + 25 * 7 + 18_328)
})

test("parameter counts are those of the ImageNet models, and of DANN's formulas", () => {
  const published = {
    resnet18: 11_689_512,
    resnet50: 25_557_032,
    resnet101: 44_549_160,
    mobilenet_v2: 3_504_872,
    densenet121: 7_978_856,
    densenet201: 20_013_928,
    squeezenet: 1_235_496,
  }
  const images = (channels, side, classes, domains) => ({
    channels,
    length: side ** 2,
    image: [side, side],
    classes,
    domains,
  })
  expect(mapValues(published, (_, name) => count(name, images(3, 224, 1000)))).toEqual(published)
  expect(count('dann_base', images(1, 28, 10), 'adapt', { head: 'deep' })).toBe(254_054)
  expect(count('resnet18', images(5, 64, 6, 9), 'adapt', { head: 'deep' })).toBe(
    3136 * 5 + 11_167_104 + 200 * 512 + 10_900 + 101 * 15,
  )
})

test.each(
  Object.entries(MODELS).flatMap(([name, about]) =>
    /Needs (\d+)/.test(about) ? [[name, Number(/Needs (\d+)/.exec(about)[1])]] : [],
  ),
)('%s takes the %i that its description says it needs, and refuses less', (name, least) => {
  const sized = (side) => ({
    channels: 1,
    classes: 2,
    ...(name in IMAGE_MODELS ? { length: side ** 2, image: [side, side] } : { length: side }),
  })
  expect(count(name, sized(least))).toBeGreaterThan(0)
  expect(() => count(name, sized(least - 1))).toThrow(`too small for ${name}`)
})

test("the reversal's weight rises as in the paper, or is fixed", () => {
  expect([0, 0.1, 0.5].map((progress) => reversalAt(progress).toFixed(4))).toEqual(['0.0000', '0.4621', '0.9866'])
  expect(reversalAt(0, { ramp: 'fixed', weight: 0.3 })).toBe(0.3)
})

test('tracing refuses shapes that do not fit, and a name used twice', () => {
  const x = input('x', [4])
  expect(() => add(x, dense('a', x, 3))).toThrow('add cannot take [-1, 4] and [-1, 3]')
  expect(() => trace({ y: dense('a', dense('a', x, 4), 4) })).toThrow('"a.kernel" twice')
})

test('an epoch takes every sample once, in an order that depends on the step alone', () => {
  const order = new BatchOrder(10, 4, [1])
  const batches = range(6).map((step) => order.batchAt(step))
  expect(batches.map(({ length }) => length)).toEqual([4, 3, 3, 4, 3, 3])
  expect(batches.slice(3).flat().sort()).toEqual(range(10))
  expect(batches.slice(3).flat()).not.toEqual(batches.slice(0, 3).flat())
  expect(new BatchOrder(10, 4, [1]).batchAt(4)).toEqual(batches[4])
})

test('class weights are relative to the commonest class, and zero for an empty one', () => {
  expect(classWeights([0, 0, 0, 0, 2], 3)).toEqual([1, 0, 4])
})
