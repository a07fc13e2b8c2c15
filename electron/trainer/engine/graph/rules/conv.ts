// A convolution of images, in whichever form suits its shapes.
import { product, sum } from '#shared/arrays'
import { BATCH, type Node, type Padding, type Pair } from '../../ir'
import type { Attributes, GraphBuilder, Ref } from '../builder'
import { COMPILED_COSTS } from '../compiled/costs'
import { compiledByTap, compiledTiles } from '../compiled/conv'
import type { Lowered, Rule } from '../lowering'
import { convByTap } from '../tiled/by-tap'
import { chooseForm } from '../tiled/choice'
import { tiledConv } from '../tiled/conv'

type Form = (graph: GraphBuilder, inputs: readonly Ref[], node: Node<'conv'>) => Required<Lowered>

export const perAxis = ([height, width]: Pair): { ints: number[] } => ({ ints: [1, height, width, 1] })
export const perSide = (padding: Padding): number[] => [0, 0, ...padding.flat(), 0, 0]

/** The fastest kernels take only SAME and VALID, so say so whenever the padding amounts to one of them. */
function convPadding({ inputs: [x, kernel], shape, attributes: { strides, padding } }: Node<'conv'>): Attributes {
  if (sum(padding.flat()) === 0) return { padding: 'VALID' }
  const isSame = [0, 1].every((axis) => {
    const size = x.shape[axis + 1]
    const outputSize = shape[axis + 1]
    const total = Math.max(0, (outputSize - 1) * strides[axis] + kernel.shape[axis] - size)
    return outputSize === Math.ceil(size / strides[axis]) && padding[axis][0] === total >> 1
  })
  return isSame ? { padding: 'SAME' } : { padding: 'EXPLICIT', explicit_paddings: { ints: perSide(padding) } }
}

function plain(
  graph: GraphBuilder,
  [x, kernel]: readonly Ref[],
  node: Node<'conv'>,
  padding = convPadding(node),
): Required<Lowered> {
  const attributes = { strides: perAxis(node.attributes.strides), ...padding }
  return {
    output: graph.float('Conv2D', [x, kernel], attributes),
    backward: (dy) => [
      graph.float('Conv2DBackpropInput', [graph.float('Shape', [x]), kernel, dy], attributes),
      graph.float('Conv2DBackpropFilter', [x, graph.ints(node.inputs[1].shape), dy], attributes),
    ],
  }
}

/** With explicit padding, the gradients would miss oneDNN and take up to ten times as long. */
const paddedFirst: Form = (graph, [x, kernel], node) => {
  const { padding } = node.attributes
  const padded = graph.float('PadV2', [x, graph.ints(perSide(padding), [4, 2]), graph.scalar(0)])
  const { output, backward } = plain(graph, [padded, kernel], node, { padding: 'VALID' })
  return {
    output,
    backward(dy) {
      const [ofPadded, ofKernel] = backward(dy)
      return [graph.slice(ofPadded, [0, padding[0][0], padding[1][0], 0], node.inputs[0].shape), ofKernel]
    },
  }
}

export const isPointwise = ({ inputs, attributes: { strides, padding } }: Node<'conv'>): boolean =>
  sum(padding.flat()) === 0 && product([...inputs[1].shape.slice(0, 2), ...strides]) === 1

const pointwise: Form = (graph, [x, kernel], { shape, inputs }) => {
  const [, , channels, filters] = inputs[1].shape
  const rows = graph.reshape(x, [BATCH, channels])
  const weights = graph.reshape(kernel, [channels, filters])
  return {
    output: graph.reshape(graph.float('MatMul', [rows, weights]), shape),
    backward(dy) {
      const slopes = graph.reshape(dy, [BATCH, filters])
      return [
        graph.reshape(graph.float('MatMul', [slopes, weights], { transpose_b: true }), inputs[0].shape),
        graph.reshape(graph.float('MatMul', [rows, slopes], { transpose_a: true }), inputs[1].shape),
      ]
    },
  }
}

export const conv: Rule<'conv'> = ({ graph, tunedFor, isCompiled }, inputs, node) => {
  if (!tunedFor) return plain(graph, inputs, node)
  if (isPointwise(node)) return pointwise(graph, inputs, node)
  const form = chooseForm(node, tunedFor, isCompiled ? COMPILED_COSTS : undefined)
  if (form === 'by tap') return (isCompiled ? compiledByTap : convByTap)(graph, inputs, node)
  if (form) return (isCompiled ? compiledTiles : tiledConv)(graph, inputs, node, form)
  return (convPadding(node).padding === 'EXPLICIT' ? paddedFirst : plain)(graph, inputs, node)
}
