// Builders of nodes. They compute nothing; they work out shapes and refuse those that do not fit.
import { product, sum } from '#shared/arrays'
import {
  BATCH,
  type Initialiser,
  type Node,
  type OpAttributes,
  type Padding,
  type Pair,
  type Shape,
  type Variable,
} from './ir'

export class ShapeError extends Error {}

export function expectShapes(holds: boolean, op: string, ...nodes: readonly Node[]): void {
  if (!holds) {
    throw new ShapeError(`${op} cannot take ${nodes.map(({ shape }) => `[${shape.join(', ')}]`).join(' and ')}.`)
  }
}

const sameShape = (a: Shape, b: Shape): boolean => a.length === b.length && a.every((size, axis) => size === b[axis])

function slide(x: Node, window: Shape, { strides, padding }: OpAttributes['conv']): number[] {
  const sizes = [0, 1].map(
    (axis) => Math.floor((x.shape[axis + 1] + sum(padding[axis]) - window[axis]) / strides[axis]) + 1,
  )
  expectShapes(x.shape.length === 4 && sizes.every((size) => size > 0), `A window of ${window[0]} x ${window[1]}`, x)
  return sizes
}

/** `sampleShape` leaves out the batch axis. */
export const input = (name: string, sampleShape: Shape): Node => ({
  op: 'input',
  inputs: [],
  shape: [BATCH, ...sampleShape],
  attributes: { name },
})

export const variable = (name: string, shape: Shape, initialise: Initialiser, trainable = true): Variable => ({
  op: 'variable',
  inputs: [],
  shape,
  attributes: { name, initialise, trainable },
})

/** The kernel is [height, width, input channels, output channels]. */
export function conv(x: Node, kernel: Node, attributes: OpAttributes['conv']): Node {
  expectShapes(x.shape[3] === kernel.shape[2], 'conv', x, kernel)
  const shape = [BATCH, ...slide(x, kernel.shape, attributes), kernel.shape[3]]
  return { op: 'conv', inputs: [x, kernel], shape, attributes }
}

/** The kernel is [height, width, channels, outputs for each]. Both strides must be the same. */
export function depthwiseConv(x: Node, kernel: Node, attributes: OpAttributes['conv']): Node {
  expectShapes(
    x.shape[3] === kernel.shape[2] && attributes.strides[0] === attributes.strides[1],
    'depthwiseConv',
    x,
    kernel,
  )
  const shape = [BATCH, ...slide(x, kernel.shape, attributes), x.shape[3] * kernel.shape[3]]
  return { op: 'depthwiseConv', inputs: [x, kernel], shape, attributes }
}

export function batchNorm(
  x: Node,
  { scale, offset, mean, variance }: Record<'scale' | 'offset' | 'mean' | 'variance', Variable>,
  attributes: OpAttributes['batchNorm'],
): Node {
  expectShapes(x.shape.length === 4 && x.shape[3] === scale.shape[0], 'batchNorm', x, scale)
  return { op: 'batchNorm', inputs: [x, scale, offset, mean, variance], shape: x.shape, attributes }
}

export function maxPool(x: Node, attributes: OpAttributes['maxPool']): Node {
  const shape = [BATCH, ...slide(x, attributes.window, attributes), x.shape[3]]
  return { op: 'maxPool', inputs: [x], shape, attributes }
}

export const NO_PADDING: Padding = [
  [0, 0],
  [0, 0],
]

/** Over windows that lie side by side. */
export function averagePool(x: Node, window: Pair): Node {
  const shape = [BATCH, ...slide(x, window, { strides: window, padding: NO_PADDING }), x.shape[3]]
  return { op: 'averagePool', inputs: [x], shape, attributes: { window } }
}

export function globalAveragePool(x: Node): Node {
  expectShapes(x.shape.length === 4, 'globalAveragePool', x)
  return { op: 'globalAveragePool', inputs: [x], shape: [BATCH, x.shape[3]], attributes: {} }
}

export function dense(x: Node, kernel: Node, bias: Node): Node {
  expectShapes(x.shape.length === 2 && sameShape(kernel.shape, [x.shape[1], ...bias.shape]), 'dense', x, kernel, bias)
  return { op: 'dense', inputs: [x, kernel, bias], shape: [BATCH, kernel.shape[1]], attributes: {} }
}

/**
 * From [batch, steps, values] to [batch, steps, units]. The kernel is [values + units, 4 × units], for the gates input,
 * forget, cell and output. There are two biases, as in PyTorch.
 */
export function lstm(x: Node, kernel: Node, ...biases: [Node, Node]): Node {
  const units = kernel.shape[1] / 4
  expectShapes(x.shape.length === 3 && kernel.shape[0] === x.shape[2] + units, 'lstm', x, kernel)
  return { op: 'lstm', inputs: [x, kernel, ...biases], shape: [BATCH, x.shape[1], units], attributes: {} }
}

export const relu = (x: Node): Node => ({ op: 'relu', inputs: [x], shape: x.shape, attributes: {} })
export const tanh = (x: Node): Node => ({ op: 'tanh', inputs: [x], shape: x.shape, attributes: {} })
export const softmax = (x: Node): Node => ({ op: 'softmax', inputs: [x], shape: x.shape, attributes: {} })

/** Gives a result a name, by which it is listed and can be probed. */
export const named = (layer: string, node: Node): Node => Object.assign(node, { layer })

/** The mask is drawn outside the graph, so that it is the same on every device and back end. */
export function dropout(name: string, x: Node, rate: number, isByChannel = false): Node {
  if (rate === 0) return x
  const draw: Initialiser = (random) => (random.uniform() < rate ? 0 : 1 / (1 - rate))
  const shape = x.shape.map((size, axis) => (isByChannel && axis > 0 && axis < x.shape.length - 1 ? 1 : size))
  const mask: Node = { op: 'input', inputs: [], shape, attributes: { name: `${name}.mask`, draw } }
  return { op: 'dropout', inputs: [x, mask], shape: x.shape, attributes: {} }
}

/** The identity, whose gradient is turned round and multiplied by each sample's weight. */
export function reverseGradient(x: Node, weights: Node): Node {
  expectShapes(x.shape.length === 2 && sameShape(weights.shape, [BATCH, 1]), 'reverseGradient', x, weights)
  return { op: 'reverseGradient', inputs: [x, weights], shape: x.shape, attributes: {} }
}

export function slice(x: Node, axis: number, start: number, size: number): Node {
  expectShapes(
    axis > 0 && start >= 0 && size > 0 && start + size <= x.shape[axis],
    `a slice of ${size} from ${start}`,
    x,
  )
  return { op: 'slice', inputs: [x], shape: x.shape.with(axis, size), attributes: { axis, start } }
}

export const gather = (x: Node, axis: number, indices: readonly number[]): Node => ({
  op: 'gather',
  inputs: [x],
  shape: x.shape.with(axis, indices.length),
  attributes: { axis, indices },
})

export function add(a: Node, b: Node): Node {
  expectShapes(sameShape(a.shape, b.shape), 'add', a, b)
  return { op: 'add', inputs: [a, b], shape: a.shape, attributes: {} }
}

/** Joins along the last axis. */
export function concat(parts: readonly Node[]): Node {
  if (parts.length === 1) return parts[0]
  const leading = parts[0].shape.slice(0, -1)
  expectShapes(
    parts.every(({ shape }) => sameShape(shape.slice(0, -1), leading)),
    'concat',
    ...parts,
  )
  const shape = [...leading, sum(parts.map((part) => part.shape[leading.length]))]
  return { op: 'concat', inputs: parts, shape, attributes: {} }
}

export function reshape(x: Node, sampleShape: Shape): Node {
  expectShapes(product(sampleShape) === product(x.shape.slice(1)), `reshape to [${sampleShape.join(', ')}]`, x)
  return { op: 'reshape', inputs: [x], shape: [BATCH, ...sampleShape], attributes: {} }
}

export function transpose(x: Node, order: readonly number[]): Node {
  expectShapes(order.length === x.shape.length && order[0] === 0, 'transpose', x)
  return { op: 'transpose', inputs: [x], shape: order.map((axis) => x.shape[axis]), attributes: { order } }
}

/** One loss a sample, from logits and rows of targets that sum to 1. */
export function crossEntropy(logits: Node, targets: Node): Node {
  expectShapes(logits.shape.length === 2 && sameShape(logits.shape, targets.shape), 'crossEntropy', logits, targets)
  return { op: 'crossEntropy', inputs: [logits, targets], shape: [BATCH], attributes: {} }
}

export function weightedMean(values: Node, weights: Node): Node {
  expectShapes(values.shape.length === 1 && sameShape(values.shape, weights.shape), 'weightedMean', values, weights)
  return { op: 'weightedMean', inputs: [values, weights], shape: [], attributes: {} }
}

/** Adds one value to each channel of an image or a volume. */
export function bias(x: Node, values: Node): Node {
  expectShapes(x.shape.length >= 4 && sameShape(values.shape, x.shape.slice(-1)), 'bias', x, values)
  return { op: 'bias', inputs: [x, values], shape: x.shape, attributes: {} }
}

/** (x − centre) × scale + shift, where those three broadcast over x's last axes. */
export function affine(x: Node, ...terms: [centre: Node, scale: Node, shift: Node]): Node {
  const fits = ({ shape }: Node): boolean =>
    shape.every((size, axis) => size === 1 || size === x.shape.at(axis - shape.length))
  expectShapes(terms.every(fits), 'affine', x, ...terms)
  return { op: 'affine', inputs: [x, ...terms], shape: x.shape, attributes: {} }
}

/**
 * To mean 0 and sd 1 along the last axis. Each row is first brought into [−1, 0] by its own extremes, so that in float32
 * an offset costs no digits, tiny units do not underflow, and a flat row gives exactly 0.
 */
export const zScore = (x: Node): Node => ({ op: 'zScore', inputs: [x], shape: x.shape, attributes: {} })

export function average(parts: readonly Node[]): Node {
  expectShapes(
    parts.every(({ shape }) => sameShape(shape, parts[0].shape)),
    'average',
    ...parts,
  )
  return parts.length === 1 ? parts[0] : { op: 'average', inputs: parts, shape: parts[0].shape, attributes: {} }
}
