// A small problem with weights that test/oracles/make_expected.py computes too.
import { library } from '#electron/trainer/own/library'
import { traceTask } from '#electron/trainer/tasks/traces'
import { product } from '#shared/arrays'

export const PERIOD = 100003

export function pattern(name, count) {
  const offset = 613 * Buffer.from(name).reduce((total, byte) => total + byte, 0)
  return Array.from({ length: count }, (_, position) => {
    const index = position % PERIOD
    return ((index * index * 31 + index * 7919 + offset) % 10007) / 5003.5 - 1
  })
}

export const patternedWeights = ({ variables }) =>
  Object.fromEntries(
    variables.map(({ shape, attributes: { name, trainable, initialise } }) => {
      const scale = (value) =>
        shape.length > 1 ? value / Math.sqrt(product(shape.slice(0, -1))) : 0.2 * value + Number(name.endsWith('scale'))
      return [name, Float32Array.from(pattern(name, product(shape)), trainable ? scale : initialise)]
    }),
  )

export function problem(model, length = 32, { dropout = 0, freeze = [] } = {}) {
  const size = 6
  const channels = 2
  const classes = 3
  const trace = traceTask(
    { task: 'classify', model: { name: model, dropout }, warmStart: { freeze } },
    { channels, length, classes },
    model === 'custom' ? everyOp : undefined,
  )
  const start = patternedWeights(trace)
  const inputs = {
    signal: Float32Array.from(pattern('signal', size * channels * length)),
    target: Float32Array.from({ length: size * classes }, (_, index) =>
      Number(index % classes === Math.floor(index / classes) % classes),
    ),
    weight: Float32Array.from({ length: size }, (_, sample) => 1 + (sample % classes)),
  }
  return { trace, start, batch: { size, inputs } }
}

export function norm(values) {
  let total = 0
  for (let at = 0; at < values.length; at++) total += values[at] ** 2
  return Math.sqrt(total)
}

export const relativeGap = (found, expected) =>
  norm(Array.from(found, (value, index) => value - expected[index])) / norm(expected)

/** Stands in for a user's file, with every op that it may use. */
export const everyOp = {
  guard: (work) => work(),
  model(input) {
    const { nn, ops, along } = library
    let x = ops.elu(along.conv('first', nn.channelsLast(input), { filters: 4, size: 3, hasBias: true }))
    x = ops.relu6(ops.multiply(along.depthwise('second', along.averagePool(x, 2), 3, 2), 9))
    x = nn.lstm('third', ops.reshape(x, x.shape.slice(2)), 5)
    const gate = ops.softmax(ops.transpose(x, [0, 2, 1]))
    const pooled = nn.flatten(ops.sum(ops.multiply(gate, ops.sigmoid(ops.transpose(x, [0, 2, 1])))))
    const last = ops.slice(nn.lastStep(x), 1, 1, 3)
    const scaled = ops.divide(ops.subtract(last, ops.mean(last)), ops.sqrt(ops.add(ops.mean(ops.square(last)), 0.1)))
    return ops.concat([pooled, ops.logSoftmax(scaled), ops.log(ops.add(1, ops.exp(ops.abs(last))))])
  },
}
