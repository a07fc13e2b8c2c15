// The ops on volumes as ONNX nodes.
import { range } from '#shared/arrays'
import type { Node } from '../../engine/ir'
import type { OnnxGraph } from './graph'
import { inOurOrder, turnedKernel, type Rule, type Value } from './values'

/** ONNX has the channels first. Both kinds of kernel go from [side, side, side, a, b] to [b, a, side, side, side]. */
function convolution(graph: OnnxGraph, op: string, x: Value, kernel: Node, more: Record<string, number[]> = {}): Value {
  const [side, , , inner, outer] = kernel.shape
  const turned = turnedKernel(kernel, side ** 3, inner)
  return inOurOrder(graph, [x], ([last]) => {
    const first = graph.node('Transpose', [last], { perm: [0, 4, 1, 2, 3] })
    const attributes = { kernel_shape: [side, side, side], pads: new Array<number>(6).fill(side >> 1), ...more }
    const made = graph.node(op, [first, graph.constant([outer, inner, side, side, side], turned)], attributes)
    return graph.node('Transpose', [made], { perm: [0, 2, 3, 4, 1] })
  })
}

export const volumeRules: { [Op in 'conv3d' | 'convTranspose3d' | 'groupNorm' | 'pad']: Rule<Op> } = {
  conv3d: (graph, [x], { inputs }) => convolution(graph, 'Conv', x, inputs[1]),
  convTranspose3d: (graph, [x], { inputs }) =>
    convolution(graph, 'ConvTranspose', x, inputs[1], { strides: [2, 2, 2], output_padding: [1, 1, 1] }),

  groupNorm: (graph, inputs, { shape, attributes: { groups, epsilon } }) =>
    inOurOrder(graph, inputs, ([x, scale, offset]) => {
      const last = shape.length - 1
      const axes = [last + 1, ...range(last).slice(1).reverse()]
      // An axis at a time, since one long sum in float32 would lose digits.
      const meanOf = (tensor: string): string =>
        axes.reduce((own, axis) => graph.node('ReduceMean', [own], { axes: [axis] }), tensor)
      const grouped = graph.node('Reshape', [x, graph.ints([...shape.slice(0, last), groups, shape[last] / groups])])
      const centred = graph.node('Sub', [grouped, meanOf(grouped)])
      const variance = graph.node('Add', [meanOf(graph.node('Mul', [centred, centred])), graph.scalar(epsilon)])
      const normal = graph.node('Reshape', [
        graph.node('Div', [centred, graph.node('Sqrt', [variance])]),
        graph.ints(shape),
      ])
      return graph.node('Add', [graph.node('Mul', [normal, scale]), offset])
    }),

  pad: (graph, inputs, { shape, inputs: [{ shape: before }] }) =>
    inOurOrder(graph, inputs, ([x]) =>
      graph.node('Pad', [x, graph.ints([...shape.map(() => 0), ...shape.map((size, axis) => size - before[axis])])]),
    ),
}
