// Layers are ops with named weights. Those that slide over signals or images are in sliding.ts.
import { product } from '#shared/arrays'
import type { Initialiser, Node } from '../engine/ir'
import * as ops from '../engine/ops'

export const uniformByFanIn =
  (fanIn: number): Initialiser =>
  (random) =>
    (2 * random.uniform() - 1) / Math.sqrt(fanIn)

/** To the layout that sliding layers take: [batch, height, width, channels], in which a signal is one row high. */
export function channelsLast(input: Node): Node {
  if (input.shape.length === 5) return ops.transpose(input, [0, 2, 3, 4, 1])
  if (input.shape.length === 4) return ops.transpose(input, [0, 2, 3, 1])
  const [, channels, length] = input.shape
  return ops.reshape(ops.transpose(input, [0, 2, 1]), [1, length, channels])
}

export const flatten = (x: Node): Node => ops.reshape(x, [product(x.shape.slice(1))])

export function dense(name: string, x: Node, units: number): Node {
  const initialise = uniformByFanIn(x.shape[1])
  const kernel = ops.variable(`${name}.kernel`, [x.shape[1], units], initialise)
  return ops.named(name, ops.dense(x, kernel, ops.variable(`${name}.bias`, [units], initialise)))
}

/** Over the last axis of an image, a volume, or [batch, units]. */
export function batchNorm(name: string, x: Node): Node {
  if (x.shape.length === 2) return flatten(batchNorm(name, ops.reshape(x, [1, 1, x.shape[1]])))
  if (x.shape.length === 5) {
    const [, depth, height, ...rest] = x.shape
    const { layer, ...normed } = batchNorm(name, ops.reshape(x, [depth * height, ...rest]))
    return ops.named(name, ops.reshape(normed, x.shape.slice(1)))
  }
  const shape = [x.shape[3]]
  const variables = {
    scale: ops.variable(`${name}.scale`, shape, () => 1),
    offset: ops.variable(`${name}.offset`, shape, () => 0),
    mean: ops.variable(`${name}.mean`, shape, () => 0, false),
    variance: ops.variable(`${name}.variance`, shape, () => 1, false),
  }
  return ops.named(name, ops.batchNorm(x, variables, { epsilon: 1e-5, momentum: 0.1 }))
}

/** From [batch, steps, values] to [batch, steps, units]. */
export function lstm(name: string, x: Node, units: number): Node {
  const weight = (kind: string, ...shape: number[]): Node =>
    ops.variable(`${name}.${kind}`, shape, uniformByFanIn(units))
  const kernel = weight('kernel', x.shape[2] + units, 4 * units)
  return ops.named(name, ops.lstm(x, kernel, weight('bias', 4 * units), weight('recurrentBias', 4 * units)))
}

export const lastStep = (x: Node): Node => flatten(ops.slice(x, 1, x.shape[1] - 1, 1))

/** One sample's shape as users think of it, with the channels first, and the axis of its values that has them. */
export function usersView({ op, shape, layer }: Node): { shape: number[]; channelAxis: 'first' | 'last' } {
  if (op === 'lstm') return { shape: [shape[2], shape[1]], channelAxis: 'last' }
  const isLikeTheData = op === 'input' || layer === 'reconstruction'
  if (isLikeTheData || shape.length < 4) return { shape: shape.slice(1), channelAxis: 'first' }
  if (shape.length === 5) return { shape: [shape[4], ...shape.slice(1, 4)], channelAxis: 'last' }
  return { shape: [shape[3], ...shape.slice(shape[1] === 1 ? 2 : 1, 3)], channelAxis: 'last' }
}
