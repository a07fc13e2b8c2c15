// From a trained trace to one for inference: raw input, no dropout, batch norm folded, and weights as constants.
import { mapValues } from '#shared/arrays'
import { lookUp } from '#shared/errors'
import { INPUT } from '#shared/runs/export'
import type { PreprocessStep } from '../../datasets/signals/preprocess'
import { constant } from '../engine/arithmetic'
import { asVariable, trace, type Node, type Shape, type Trace } from '../engine/ir'
import type { Arrays } from '../engine/learner'
import * as ops from '../engine/ops'
import { preprocessor } from './preprocessing'

export interface Trained {
  weights: Arrays
  preprocessing: PreprocessStep[]
}

/** `signal` takes the place of the input of that name. */
export function freezeOne(outputs: Record<string, Node>, weights: Arrays, signal?: Node): Record<string, Node> {
  const frozen = new Map<Node, Node>()
  const users = new Map<Node, number>()
  for (const input of trace(outputs).nodes.flatMap(({ inputs }) => inputs)) {
    users.set(input, 1 + (users.get(input) ?? 0))
  }
  const valuesOf = (variable: Node): Float32Array => weights[asVariable(variable).attributes.name]

  /** x × slope + shift by channel, worked into the weights that made x. Undefined if they cannot take it. */
  function folded(x: Node, slope: number[], shift: number[]): Node | undefined {
    if (users.get(x) !== 1) return undefined
    const [source, kernel, bias] = x.inputs
    const scaled = (): Node =>
      constant(
        kernel.shape,
        valuesOf(kernel).map((value, index) => value * slope[index % slope.length]),
      )
    const shifted = (own: Node): number[] =>
      Array.from(valuesOf(own), (value, channel) => value * slope[channel] + shift[channel])
    if (x.op === 'conv' || x.op === 'depthwiseConv' || x.op === 'conv3d') {
      return ops.bias({ ...x, inputs: [visit(source), scaled()] }, constant([shift.length], shift))
    }
    if (x.op === 'dense') return ops.dense(visit(source), scaled(), constant(bias.shape, shifted(bias)))
    if (x.op === 'bias') return folded(source, slope, shifted(kernel))
    const inner =
      x.op === 'reshape' && source.shape.at(-1) === x.shape.at(-1) ? folded(source, slope, shift) : undefined
    return inner && { ...x, inputs: [inner] }
  }

  function foldBatchNorm({ inputs: [x, ...variables], attributes: { epsilon } }: Node<'batchNorm'>): Node {
    const [scale, offset, mean, variance] = variables.map(valuesOf)
    const slope = Array.from(scale, (own, channel) => own / Math.sqrt(variance[channel] + epsilon))
    const perChannel = (values: ArrayLike<number>): Node => constant([slope.length], values)
    return (
      folded(
        x,
        slope,
        slope.map((own, channel) => offset[channel] - own * mean[channel]),
      ) ?? ops.affine(visit(x), perChannel(mean), perChannel(slope), perChannel(offset))
    )
  }

  function rewrite(node: Node): Node {
    if (node.op === 'input' && node.attributes.name === INPUT) return signal ?? node
    if (node.op === 'constant') return node
    if (node.op === 'variable') return constant(node.shape, valuesOf(node))
    if (node.op === 'dropout') return visit(node.inputs[0])
    return node.op === 'batchNorm' ? foldBatchNorm(node) : { ...node, inputs: node.inputs.map(visit) }
  }

  function visit(node: Node): Node {
    if (!frozen.has(node)) frozen.set(node, rewrite(node))
    return lookUp(frozen, node)
  }

  return mapValues(outputs, visit)
}

/** From a preprocessed signal to a model's outputs, with no variables. */
type Graph = (signal: Node) => Record<string, Node>

/** `rawShape` is one sample's. Each model keeps its own preprocessing, and their outputs are averaged. */
export function freezeGraphs(
  outputs: readonly string[],
  rawShape: Shape,
  models: readonly (Pick<Trained, 'preprocessing'> & { graph: Graph })[],
): Trace {
  const raw = ops.input(INPUT, rawShape)
  const preprocess = preprocessor()
  const parts = models.map(({ graph, preprocessing }) => graph(preprocess(raw, preprocessing)))
  return trace(Object.fromEntries(outputs.map((name) => [name, ops.average(parts.map((part) => part[name]))])))
}

export const freeze = (outputs: Record<string, Node>, rawShape: Shape, models: readonly Trained[]): Trace =>
  freezeGraphs(
    Object.keys(outputs),
    rawShape,
    models.map(({ weights, preprocessing }) => ({
      preprocessing,
      graph: (signal) => freezeOne(outputs, weights, signal),
    })),
  )
