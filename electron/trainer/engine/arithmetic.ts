// Builders of the nodes that work value by value, or along an axis.
import { BATCH, type Node, type OpAttributes, type Shape } from './ir'
import { expectShapes } from './ops'

export const constant = (shape: Shape, values: ArrayLike<number>): Node => ({
  op: 'constant',
  inputs: [],
  shape,
  attributes: { values: Float32Array.from(values) },
})

const mapping =
  (name: OpAttributes['map']['name']) =>
  (x: Node): Node => ({ op: 'map', inputs: [x], shape: x.shape, attributes: { name } })

export const [relu6, elu, sigmoid, exp, log, sqrt, abs] = (
  ['relu6', 'elu', 'sigmoid', 'exp', 'log', 'sqrt', 'abs'] as const
).map(mapping)

/** Both have as many axes, and one of size 1 stretches to fit the other's. A number fits anything. */
const combining =
  (name: OpAttributes['combine']['name']) =>
  (first: Node | number, second: Node | number): Node => {
    const { shape: like } = [first, second].find((operand) => typeof operand !== 'number') ?? { shape: [] }
    const [a, b] = [first, second].map((operand) =>
      typeof operand === 'number'
        ? constant(
            like.map(() => 1),
            [operand],
          )
        : operand,
    )
    const fits = a.shape.every((size, axis) => size === b.shape[axis] || size === 1 || b.shape[axis] === 1)
    expectShapes(a.shape.length === b.shape.length && fits, name, a, b)
    return {
      op: 'combine',
      inputs: [a, b],
      shape: a.shape.map((size, axis) => (size === 1 ? b.shape[axis] : size)),
      attributes: { name },
    }
  }

export const [plus, subtract, multiply, divide] = (['add', 'subtract', 'multiply', 'divide'] as const).map(combining)

export const square = (x: Node): Node => multiply(x, x)

export function reduce(name: OpAttributes['reduce']['name'], x: Node, axis: number): Node {
  expectShapes(x.shape[axis] !== BATCH, name, x)
  return { op: 'reduce', inputs: [x], shape: x.shape.with(axis, 1), attributes: { name, axis } }
}

const reducing =
  (name: OpAttributes['reduce']['name']) =>
  (x: Node): Node =>
    reduce(name, x, x.shape.length - 1)

export const [sum, mean, max, min] = (['sum', 'mean', 'max', 'min'] as const).map(reducing)

export const logSoftmax = (x: Node): Node => ({ op: 'logSoftmax', inputs: [x], shape: x.shape, attributes: {} })

export const clip = (x: Node, low: number, high: number): Node => ({
  op: 'clip',
  inputs: [x],
  shape: x.shape,
  attributes: { low, high },
})

/** The `count` largest along the last axis, the largest first. */
export const largest = (x: Node, count: number): Node => ({
  op: 'largest',
  inputs: [x],
  shape: x.shape.with(-1, count),
  attributes: {},
})

/** Of each sample's two matrices. */
export function matMul(a: Node, b: Node): Node {
  expectShapes(a.shape.length === 3 && b.shape.length === 3 && a.shape[2] === b.shape[1], 'matMul', a, b)
  return { op: 'matMul', inputs: [a, b], shape: [BATCH, a.shape[1], b.shape[2]], attributes: {} }
}

/** Over the whole batch, to one number. */
export const total = (x: Node): Node => ({ op: 'total', inputs: [x], shape: [], attributes: {} })

/** Over the whole batch, to one number for each channel. */
export const totalByChannel = (x: Node): Node => ({
  op: 'total',
  inputs: [x],
  shape: x.shape.slice(-1),
  attributes: {},
})
