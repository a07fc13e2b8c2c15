// Arithmetic value by value, and other arrangements of a value. All of it is formulas, so none takes a kernel of its own.
import { product, range, sum } from '#shared/arrays'
import type { Shape } from '../../ir'
import { lazy, type Shader, type Value } from '../value'

const stridesOf = (shape: Shape): number[] => shape.map((_, axis) => product(shape.slice(axis + 1)))

/** Of flat index `i`. The first axis may be the batch, so its size is never spelt out. */
export const coordinatesIn = (shape: Shape): string[] =>
  stridesOf(shape).map((stride, axis) => `(i / ${stride}u${axis > 0 ? ` % ${shape[axis]}u` : ''})`)

export const indexIn = (shape: Shape, coordinates: readonly string[]): string =>
  stridesOf(shape)
    .map((stride, axis) => `${coordinates[axis]} * ${stride}u`)
    .join(' + ')

/** A value at `i` of a shape to which its axes of size 1, and those that it lacks in front, are stretched. */
function stretchedAt(shader: Shader, value: Value, shape: Shape): string {
  const own = [...range(shape.length - value.shape.length).fill(1), ...value.shape]
  const first = own.findIndex((size) => size !== 1)
  if (own.every((size, axis) => size === shape[axis])) return shader.at(value, 'i')
  if (first < 0) return shader.at(value, '0u')
  if (first > 0 && own.every((size, axis) => axis < first || size === shape[axis])) {
    return shader.at(value, `i % ${value.tensor.size}u`)
  }
  const coordinates = coordinatesIn(shape).map((coordinate, axis) => (own[axis] === 1 ? '0u' : coordinate))
  return shader.at(value, indexIn(own, coordinates))
}

function commonShape(operands: readonly Value[]): Shape {
  const rank = Math.max(...operands.map(({ shape }) => shape.length))
  return range(rank).map(
    (axis) => operands.map(({ shape }) => shape.at(axis - rank) ?? 1).find((size) => size !== 1) ?? 1,
  )
}

/** `expression` is WGSL in the operands' names. */
export function pointwise(operands: Readonly<Record<string, Value>>, expression: string, shape?: Shape): Value {
  const whole = shape ?? commonShape(Object.values(operands))
  return lazy(whole, (shader) => {
    const names = Object.entries(operands).map(([name, value]) => `let ${name} = ${stretchedAt(shader, value, whole)};`)
    return `${names.join(' ')} return ${expression};`
  })
}

export const stretched = (x: Value, shape: Shape): Value => pointwise({ x }, 'x', shape)

/** In order, so that the bits are always the same. */
export const added = (parts: readonly Value[]): Value => parts.reduce((a, b) => pointwise({ a, b }, 'a + b'))

export const scalarAt = (x: Value, index: number): Value => lazy([], (shader) => `return ${shader.at(x, `${index}u`)};`)

export function transposed(x: Value, order: readonly number[]): Value {
  const shape = order.map((axis) => x.shape[axis])
  const coordinates = order.map((_, axis) => coordinatesIn(shape)[order.indexOf(axis)])
  return lazy(shape, (shader) => `return ${shader.at(x, indexIn(x.shape, coordinates))};`)
}

/** The box of this shape whose corner is at `starts`. */
export function cut(x: Value, starts: readonly number[], shape: Shape): Value {
  const coordinates = coordinatesIn(shape).map((coordinate, axis) => `(${coordinate} + ${starts[axis]}u)`)
  return lazy(shape, (shader) => `return ${shader.at(x, indexIn(x.shape, coordinates))};`)
}

export const sliced = (x: Value, axis: number, start: number, size: number): Value =>
  cut(x, range(x.shape.length).fill(0).with(axis, start), x.shape.with(axis, size))

/** Zeros of this shape, with the value's corner at `starts`. The first axis stays as it is. */
export function padded(x: Value, starts: readonly number[], shape: Shape): Value {
  // Before the corner, an unsigned coordinate wraps round to a very large one.
  const coordinates = coordinatesIn(shape).map((coordinate, axis) => `(${coordinate} - ${starts[axis]}u)`)
  const outside = coordinates.map((coordinate, axis) => `${coordinate} >= ${x.shape[axis]}u`).slice(1)
  return lazy(
    shape,
    (shader) => `if (${outside.join(' || ')}) { return 0.0; } return ${shader.at(x, indexIn(x.shape, coordinates))};`,
  )
}

const MOST_JOINED = 4

/** Along the last axis. */
export function joined(parts: readonly Value[]): Value {
  if (parts.length > MOST_JOINED) {
    const half = parts.length >> 1
    return joined([joined(parts.slice(0, half)), joined(parts.slice(half))])
  }
  const widths = parts.map(({ shape }) => shape[shape.length - 1])
  const width = sum(widths)
  return lazy(parts[0].shape.with(-1, width), (shader) => {
    const cases = parts.map((part, index) => {
      const start = sum(widths.slice(0, index))
      const found = `return ${shader.at(part, `row * ${widths[index]}u + column - ${start}u`)};`
      return index < parts.length - 1 ? `if (column < ${start + widths[index]}u) { ${found} }` : found
    })
    return `let row = i / ${width}u; let column = i % ${width}u; ${cases.join(' ')}`
  })
}

/** Of a value that has `count` numbers side by side for each place of `shape`: the first of each, the second, and so on. */
export const components = (x: Value, count: number, shape: Shape): Value[] =>
  range(count).map((index) => lazy(shape, (shader) => `return ${shader.at(x, `i * ${count}u + ${index}u`)};`))

// A GPU's max and clamp drop a NaN, which must reach the loss. Some GPUs' tanh and exp overflow into one.
export const atLeast = (x: string, low: string): string => `select(${x}, ${low}, ${x} < ${low})`
export const atMost = (x: string, high: string): string => `select(${x}, ${high}, ${x} > ${high})`
export const tanhOf = (x: string): string => `select(tanh(${x}), sign(${x}), abs(${x}) > 10.0)`
export const sigmoidOf = (x: string): string => `(1.0 / (1.0 + exp(-${atLeast(x, '-80.0')})))`
