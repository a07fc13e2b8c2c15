// Each op as plain TF.js calls. Gradients come from TF.js's tape, so this shares nothing with the graph's rules.
import type { Rank, Tensor, Tensor2D, Tensor4D } from '@tensorflow/tfjs'
import { range } from '#shared/arrays'
import {
  asVariable,
  learnsStatistics,
  Z_SCORE_FLOORS,
  type Node,
  type OpName,
  type Padding,
  type Pair,
  type Trace,
} from '../ir'
import { shapeFor, type Batch } from '../learner'
import type { Tf } from './backend'
import type { Evaluation, Rule } from './evaluation'
import { sequenceRules } from './sequence-rules'
import { volumeRules } from './volume-rules'

const pad = (tf: Tf, x: Tensor, [rows, columns]: Padding, value: number): Tensor4D =>
  tf.pad(x as Tensor4D, [[0, 0], [...rows], [...columns], [0, 0]], value)

/** One matrix product for each tap. The JavaScript back end's own gradients of a convolution are ten times slower. */
function convByProducts(tf: Tf, x: Tensor4D, kernel: Tensor, strides: Pair): Tensor {
  const [rows, columns, channels, filters] = kernel.shape
  const batch = x.shape[0]
  const height = x.shape[1] - rows + 1
  const width = x.shape[2] - columns + 1
  const taps = tf.reshape(kernel, [-1, filters])
  const products = range(rows * columns).map((index) => {
    const tap = tf.slice(taps, index * channels, channels)
    const shifted = tf.slice(x, [0, Math.floor(index / columns), index % columns, 0], [batch, height, width, channels])
    return tf.matMul(tf.reshape(shifted, [-1, channels]), tap)
  })
  const everywhere = tf.reshape<Rank.R4>(tf.addN(products), [batch, height, width, filters])
  return strides.every((stride) => stride === 1) ? everywhere : tf.avgPool(everywhere, 1, [...strides], 'valid')
}

const COMBINATIONS = { add: 'add', subtract: 'sub', multiply: 'mul', divide: 'div' } as const

const rules: { [Op in OpName]: Rule<Op> } = {
  ...volumeRules,
  ...sequenceRules,
  input: (evaluation, _, { attributes }) => evaluation.source(attributes.name),
  variable: (evaluation, _, { attributes }) => evaluation.source(attributes.name),

  conv({ tf }, [x, kernel], { attributes: { strides, padding } }) {
    const padded = pad(tf, x, padding, 0)
    return tf.getBackend() === 'cpu'
      ? convByProducts(tf, padded, kernel, strides)
      : tf.conv2d(padded, kernel as Tensor4D, [...strides], 'valid')
  },

  depthwiseConv: ({ tf }, [x, kernel], { attributes: { strides, padding } }) =>
    tf.depthwiseConv2d(pad(tf, x, padding, 0), kernel as Tensor4D, [...strides], 'valid'),

  lstm({ tf }, [x, kernel, ...biases], { shape: [, , units] }) {
    let hidden = tf.zeros([x.shape[0], units])
    let cell = tf.zeros([x.shape[0], units])
    const all = tf.unstack(x, 1).map((values) => {
      const total = tf.add(tf.matMul(tf.concat([values, hidden], 1), kernel), tf.addN(biases))
      const [input, forget, candidate, output] = tf.split(total, 4, 1)
      cell = tf.add(tf.mul(tf.sigmoid(forget), cell), tf.mul(tf.sigmoid(input), tf.tanh(candidate)))
      return (hidden = tf.mul(tf.sigmoid(output), tf.tanh(cell)))
    })
    return tf.stack(all, 1)
  },

  batchNorm(evaluation, [x, scale, offset, ...running], node) {
    const {
      inputs,
      attributes: { epsilon, momentum },
    } = node
    const { tf, training, trace } = evaluation
    let [mean, variance] = running
    if (training && learnsStatistics(trace, node)) {
      mean = tf.mean(x, [0, 1, 2])
      variance = tf.mean(tf.square(tf.sub(x, mean)), [0, 1, 2])
      const count = x.size / scale.size
      const unbiased = tf.mul(variance, count / Math.max(1, count - 1))
      for (const [index, observed] of [mean, unbiased].entries()) {
        const blended = tf.add(tf.mul(running[index], 1 - momentum), tf.mul(observed, momentum))
        evaluation.assignLater(asVariable(inputs[3 + index]), blended)
      }
    }
    return tf.add(tf.mul(tf.sub(x, mean), tf.div(scale, tf.sqrt(tf.add(variance, epsilon)))), offset)
  },

  maxPool: ({ tf }, [x], { attributes: { window, strides, padding } }) =>
    tf.maxPool(pad(tf, x, padding, -Infinity), [...window], [...strides], 'valid'),

  averagePool: ({ tf }, [x], { attributes: { window } }) =>
    tf.avgPool(x as Tensor4D, [...window], [...window], 'valid'),
  constant: ({ tf }, _, { shape, attributes }) => tf.tensor(attributes.values.slice(), [...shape]),
  map: ({ tf }, [x], { attributes }) => tf[attributes.name](x),
  combine: ({ tf }, [a, b], { attributes }) => tf[COMBINATIONS[attributes.name]](a, b),
  reduce: ({ tf }, [x], { attributes }) => tf[attributes.name](x, attributes.axis, true),
  matMul: ({ tf }, [a, b]) => tf.matMul(a, b),
  logSoftmax: ({ tf }, [x]) => tf.logSoftmax(x),
  clip: ({ tf }, [x], { attributes }) => tf.clipByValue(x, attributes.low, attributes.high),
  largest: ({ tf }, [x], { shape }) => tf.topk(x, shape.at(-1)).values,
  gather: ({ tf }, [x], { attributes }) => tf.gather(x, [...attributes.indices], attributes.axis),
  slice: ({ tf }, [x], { shape, attributes: { axis, start } }) =>
    tf.slice(
      x,
      shape.map((_, own) => (own === axis ? start : 0)),
      shape.with(0, x.shape[0]),
    ),
  reverseGradient({ tf }, [x, weights]) {
    // As values, since the tape frees the tensor before the backward pass.
    const factors = valuesOf(weights).map((weight) => -weight)
    const shape = weights.shape
    const gradFunc = (dy: Tensor): Tensor => tf.mul(dy, tf.tensor(factors, shape))
    return tf.customGrad((own) => ({ value: tf.clone(own as Tensor), gradFunc }))(x)
  },
  globalAveragePool: ({ tf }, [x]) => tf.mean(x, [1, 2]),
  dense: ({ tf }, [x, kernel, bias]) => tf.add(tf.matMul(x as Tensor2D, kernel as Tensor2D), bias),
  relu: ({ tf }, [x]) => tf.relu(x),
  tanh: ({ tf }, [x]) => tf.tanh(x),
  softmax: ({ tf }, [x]) => tf.softmax(x),
  dropout: ({ tf, training }, [x, mask]) => (training ? tf.mul(x, mask) : x),
  add: ({ tf }, [a, b]) => tf.add(a, b),
  concat: ({ tf }, parts, { shape }) => tf.concat(parts, shape.length - 1),
  reshape: ({ tf }, [x], { shape }) => tf.reshape(x, [...shape]),
  transpose: ({ tf }, [x], { attributes }) => tf.transpose(x, [...attributes.order]),
  crossEntropy: ({ tf }, [logits, targets]) => tf.neg(tf.sum(tf.mul(tf.logSoftmax(logits), targets), 1)),
  weightedMean: ({ tf }, [values, weights]) => tf.div(tf.sum(tf.mul(values, weights)), tf.sum(weights)),
  bias: ({ tf }, [x, values]) => tf.add(x, values),
  affine: ({ tf }, [x, centre, scale, shift]) => tf.add(tf.mul(tf.sub(x, centre), scale), shift),
  average: ({ tf }, parts) => tf.div(tf.addN(parts), parts.length),

  zScore({ tf }, [x]) {
    const top = tf.max(x, -1, true)
    const unit = tf.div(tf.sub(x, top), tf.maximum(tf.sub(top, tf.min(x, -1, true)), Z_SCORE_FLOORS.span))
    const { mean, variance } = tf.moments(unit, -1, true)
    return tf.div(tf.sub(unit, mean), tf.maximum(tf.sqrt(variance), Z_SCORE_FLOORS.sd))
  },
}

const evaluateNode = <Op extends OpName>(evaluation: Evaluation, inputs: Tensor[], node: Node<Op>): Tensor =>
  rules[node.op](evaluation, inputs, node)

/** Returns a function that computes any node, each only once. Nodes in `known` keep the values given there. */
export function computer(evaluation: Evaluation, known = new Map<Node, Tensor>()): (node: Node) => Tensor {
  const compute = (node: Node): Tensor => {
    const tensor = known.get(node) ?? evaluateNode(evaluation, node.inputs.map(compute), node)
    known.set(node, tensor)
    return tensor
  }
  return compute
}

export function inputTensors(tf: Tf, trace: Trace, { inputs }: Batch): Record<string, Tensor> {
  const given = trace.inputs.filter(({ attributes }) => Object.hasOwn(inputs, attributes.name))
  return Object.fromEntries(
    given.map(({ shape, attributes: { name } }) => [name, tf.tensor(inputs[name], shapeFor(shape, inputs[name]))]),
  )
}

export const valuesOf = (tensor: Tensor): Float32Array => Float32Array.from(tensor.dataSync())

/** Like `tf.tidy`, for results that hold no tensors and so need no search for them. */
export function scoped<Result>(tf: Tf, work: () => Result): Result {
  tf.engine().startScope()
  try {
    return work()
  } finally {
    tf.engine().endScope()
  }
}
