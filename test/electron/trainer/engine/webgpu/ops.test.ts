// Every op and its gradients against TensorFlow's, on shapes that fit no tile, vector or workgroup.
import { afterEach, describe, expect, test } from 'vitest'
import * as arithmetic from '#electron/trainer/engine/arithmetic'
import { trace } from '#electron/trainer/engine/ir'
import { initialValues, withDraws } from '#electron/trainer/engine/learner'
import * as ops from '#electron/trainer/engine/ops'
import { oneHot, recurrence, rowsOf } from '#electron/trainer/engine/sequence-ops'
import * as volumes from '#electron/trainer/engine/volume-ops'
import { rules } from '#electron/trainer/engine/webgpu/rules/index'
import { batchNorm } from '#electron/trainer/nn/layers'
import { updateRuleFor } from '#electron/trainer/nn/optimizers'
import { product, range, sum } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { relativeGap } from '../../../../support/models'
import { lacksNative } from '../../../../support/setting'
import { closeGpus, lacksAdapter, onTensorflow, onWebGpu } from '../../../../support/webgpu'

const { plus, multiply } = arithmetic
const RULE = updateRuleFor({ optimizer: 'sgd' })

const weight = (name, shape, sd = 0.5) => ops.variable(name, shape, (random) => sd * random.normal())
/** An input with a weight added to each value, whose gradient is then the input's. */
const given = (shape, name = 'x') => plus(ops.input(name, shape), weight(`${name}.shift`, [1, ...shape]))
const positive = (x) => plus(arithmetic.square(x), 0.5)
const sliding = (strides, rows, columns) => ({ strides, padding: [rows, columns] })
const conv = (shape, window, filters, ...how) =>
  ops.conv(given(shape), weight('kernel', [...window, shape[2], filters]), sliding(...how))
const groupNorm = (shape, groups) =>
  volumes.groupNorm(given(shape), weight('scale', [shape[3]]), weight('offset', [shape[3]]), { groups, epsilon: 1e-5 })
const lstm = (steps, width, units) =>
  ops.lstm(
    given([steps, width]),
    weight('kernel', [width + units, 4 * units], units ** -0.5),
    weight('bias', [4 * units]),
    weight('second', [4 * units]),
  )

function packed(gates, units, counts, hasStart) {
  const cell = {
    kernel: weight('kernel', [5, gates * units]),
    recurrentKernel: weight('recurrentKernel', [units, gates * units], 0.5 * units ** -0.5),
    bias: weight('bias', [gates * units]),
  }
  const start = hasStart ? given([units], 'start') : undefined
  return {
    output: recurrence(given([5]), cell, ops.input('counts', []), counts.length, start),
    size: sum(counts),
    inputs: { counts, ...(hasStart && { start: range(counts[0] * units).map(Math.sin) }) },
  }
}

const indices = (size, keys) => ({ size, inputs: { indices: range(size).map((row) => (row * row) % keys) } })

const TRAINED = {
  'dense, of odd sizes': () => ops.dense(given([37]), weight('kernel', [37, 7]), weight('bias', [7])),
  'dense, deep enough to be split': () => ops.dense(given([2052]), weight('kernel', [2052, 68]), weight('bias', [68])),
  'dense, on the largest tiles': () => ({
    output: ops.dense(given([9]), weight('kernel', [9, 1030]), weight('bias', [1030])),
    size: 2050,
  }),
  'dense, of one number': () => ({
    output: ops.dense(given([1]), weight('kernel', [1, 1]), weight('bias', [1])),
    size: 1,
  }),
  'conv of a signal, with an even window': () => conv([1, 41, 3], [1, 8], 20, [1, 1], [0, 0], [3, 4]),
  'conv with unequal strides and padding': () => conv([11, 14, 4], [3, 5], 5, [2, 3], [0, 2], [3, 1]),
  'conv whose stride skips inputs': () => conv([7, 9, 8], [1, 1], 36, [2, 3], [0, 0], [0, 0]),
  'conv whose window is larger than the image': () => conv([2, 3, 1], [7, 7], 66, [2, 2], [3, 3], [3, 3]),
  depthwiseConv: () =>
    ops.depthwiseConv(given([9, 12, 5]), weight('kernel', [3, 4, 5, 3]), sliding([2, 2], [1, 0], [2, 1])),
  conv3d: () => volumes.conv3d(given([3, 5, 7, 3]), weight('kernel', [3, 3, 3, 3, 8])),
  convTranspose3d: () => volumes.convTranspose3d(given([3, 1, 5, 4]), weight('kernel', [3, 3, 3, 5, 4])),
  'batchNorm, far from zero': () => batchNorm('norm', plus(given([3, 7, 35]), 30)),
  'batchNorm, in parts': () => ({ output: batchNorm('norm', given([33, 41, 3])), size: 13 }),
  groupNorm: () => groupNorm([3, 5, 7, 6], 2),
  'groupNorm, in parts': () => groupNorm([17, 19, 9, 20], 4),
  'maxPool, overlapping and padded': () =>
    ops.maxPool(given([8, 11, 3]), { window: [3, 4], ...sliding([2, 1], [1, 1], [2, 1]) }),
  'averagePool, with cells left over': () => ops.averagePool(given([7, 11, 5]), [2, 3]),
  globalAveragePool: () => ops.globalAveragePool(given([5, 9, 33])),
  'maxPool3d, upsample3d and pad': () =>
    volumes.pad(volumes.upsample3d(volumes.maxPool3d(given([2, 6, 4, 3]))), [3, 6, 7, 3]),
  bias: () => ops.bias(given([2, 3, 5]), weight('bias', [5])),
  lstm: () => lstm(7, 3, 5),
  'lstm, wider than a workgroup and too long for one dispatch': () => ({ output: lstm(45, 2, 300), size: 2 }),
  'lstm, narrow and very long': () => ({ output: lstm(3000, 1, 2), size: 1 }),
  'plain recurrence': () => packed(1, 7, [4, 4, 2, 1, 0, 0], false),
  'gated recurrence, from a start': () => packed(3, 37, [5, 3, 3, 1], true),
  'rowsOf, with rows repeated and unused': () => ({
    output: rowsOf(weight('table', [11, 5]), ops.input('indices', [])),
    ...indices(23, 11),
  }),
  oneHot: () => ({ output: multiply(oneHot(ops.input('indices', []), 11), given([11])), ...indices(9, 11) }),
  activations: () =>
    ops.concat(
      [ops.relu, ops.tanh, arithmetic.relu6, arithmetic.elu, arithmetic.sigmoid, arithmetic.abs].map((own, index) =>
        own(multiply(given([13], `x${index}`), 4)),
      ),
    ),
  'activations that saturate': () => {
    const x = multiply(given([50]), 60)
    return ops.concat([ops.tanh(x), arithmetic.sigmoid(x), arithmetic.elu(x)])
  },
  'exp, log and sqrt': () => {
    const x = given([13])
    return ops.concat([arithmetic.exp(x), arithmetic.log(positive(x)), arithmetic.sqrt(positive(x))])
  },
  'combinations that stretch': () => {
    const a = given([3, 1, 5], 'a')
    const b = given([1, 4, 1], 'b')
    const table = arithmetic.constant([1, 1, 4, 5], range(20))
    return ops.add(arithmetic.divide(a, positive(b)), multiply(arithmetic.subtract(b, a), table))
  },
  'a chain with too many tensors for one kernel': () =>
    range(12).reduce((x, index) => plus(ops.tanh(x), given([3], `x${index}`)), given([3])),
  'a chain whose work doubles at each link': () => range(25).reduce((x) => multiply(plus(x, x), 0.5), given([3])),
  'sum and mean': () => arithmetic.reduce('mean', arithmetic.sum(given([19, 3, 1100])), 1),
  'softmax and logSoftmax': () => {
    const x = plus(given([2, 301]), 200)
    return ops.concat([multiply(ops.softmax(x), 500), arithmetic.logSoftmax(x)])
  },
  'slice, transpose and reshape': () =>
    ops.reshape(ops.slice(ops.transpose(given([3, 5, 7]), [0, 3, 1, 2]), 1, 2, 4), [6, 10]),
  'dropout and reverseGradient': () =>
    ops.reverseGradient(ops.dropout('drop', given([9]), 0.3), ops.input('reversal', [1])),
  crossEntropy: () => ops.crossEntropy(given([7]), ops.softmax(ops.input('target', [7]))),
  weightedMean: () => ({ output: ops.weightedMean(given([]), positive(ops.input('weights', []))), size: 300 }),
  total: () => arithmetic.totalByChannel(given([5, 7, 3])),
}

const FOR_INFERENCE = {
  gather: () => ops.gather(given([4, 6, 3]), 2, [5, 0, 0, 3]),
  'largest, with ties': () => arithmetic.largest(arithmetic.clip(given([3, 21]), -1, 1), 9),
  matMul: () => arithmetic.matMul(given([5, 12], 'a'), given([12, 7], 'b')),
  'max and min': () => ops.concat([arithmetic.max(given([3, 70], 'a')), arithmetic.min(given([3, 2], 'b'))]),
  affine: () => ops.affine(given([3, 5]), weight('centre', [3, 1]), weight('scale', [5]), weight('shift', [1])),
  zScore: () => ops.zScore(plus(given([3, 45]), 100)),
  average: () => ops.average(range(11).map((index) => given([5], `x${index}`))),
}

/** Its loss weighs each value of the output at random. */
function problemOf(build) {
  const made = build()
  const { output, size = 5, inputs } = made.op ? { output: made } : made
  const probe = output.shape[0] === -1 ? ops.input('probe', output.shape.slice(1)) : weight('probe', output.shape)
  const traced = trace({ output, loss: arithmetic.total(multiply(output, probe)) })
  const random = randomFor('ops')
  const filled = traced.inputs.map(({ shape, attributes: { name } }) => [
    name,
    Float32Array.from(inputs?.[name] ?? range(product(shape.with(0, size))).map(() => random.normal())),
  ])
  return { traced, batch: withDraws(traced, { size, inputs: Object.fromEntries(filled) }, [1]) }
}

test('the cases have every op', () => {
  const used = Object.values({ ...TRAINED, ...FOR_INFERENCE }).flatMap((build) => problemOf(build).traced.nodes)
  expect(new Set(used.map(({ op }) => op))).toEqual(new Set(Object.keys(rules)))
})

describe.skipIf(lacksNative() || (await lacksAdapter()))('WebGPU agrees with TensorFlow', { tags: ['slow'] }, () => {
  afterEach(closeGpus)

  test.each(Object.entries(TRAINED))('on %s', async (_, build) => {
    const { traced, batch } = problemOf(build)
    const start = initialValues(traced, ['ops'])
    const ours = await onWebGpu(traced, RULE, start)
    const theirs = onTensorflow(traced, RULE, start)
    const expected = theirs.gradients(batch).gradients
    const { gradients } = await ours.gradients(batch)
    expect(Object.keys(gradients)).toEqual(Object.keys(expected))
    const statistics = traced.nodes.some(({ op }) => op === 'batchNorm') ? theirs.statistics(batch) : {}
    const found = { ...gradients, ...(await ours.statistics(batch)), ...(await ours.evaluate(batch, ['output'])) }
    for (const [name, values] of Object.entries({
      ...expected,
      ...statistics,
      ...theirs.evaluate(batch, ['output']),
    })) {
      expect(found[name], name).toHaveLength(values.length)
      expect(relativeGap(found[name], values), name).toBeLessThan(1e-4)
    }
  })

  test.each(Object.entries(FOR_INFERENCE))('on %s, for inference', async (_, build) => {
    const { traced, batch } = problemOf(build)
    // TensorFlow's learner needs something that it can train.
    const own = trace({ output: traced.outputs.output, loss: arithmetic.total(weight('unused', [1])) })
    const start = initialValues(own, ['ops'])
    const { output } = await (await onWebGpu(own, RULE, start)).evaluate(batch, ['output'])
    const expected = onTensorflow(own, RULE, start).evaluate(batch, ['output']).output
    expect(output).toHaveLength(expected.length)
    expect(relativeGap(output, expected)).toBeLessThan(1e-4)
  })
})
