// Each op as TensorFlow nodes, with its gradient.
import { BATCH, Z_SCORE_FLOORS, type Node, type OpName } from '../../ir'
import { arithmeticRules } from './arithmetic'
import { FLOAT, INT32, outputOf, type Ref } from '../builder'
import { imageRules } from './images'
import { forInference, type Lowered, type Lowering, type Rules } from '../lowering'
import { lstm } from './lstm'
import { sequenceRules } from './sequences'
import { volumeRules } from './volumes'

const rules: Rules<OpName> = {
  ...imageRules,
  ...volumeRules,
  ...sequenceRules,
  ...arithmeticRules,
  lstm,
  input: (lowering, _, { attributes }) => ({ output: lowering.source(attributes.name) }),
  variable: (lowering, _, { attributes }) => ({ output: lowering.source(attributes.name) }),

  dense: ({ graph }, [x, kernel, bias]) => ({
    output: graph.float('BiasAdd', [graph.float('MatMul', [x, kernel]), bias]),
    backward: (dy) => [
      graph.float('MatMul', [dy, kernel], { transpose_b: true }),
      graph.float('MatMul', [x, dy], { transpose_a: true }),
      // BiasAddGrad adds atomically on a GPU, in no fixed order.
      graph.sum(dy, [0]),
    ],
  }),

  relu({ graph }, [x]) {
    const output = graph.float('Relu', [x])
    return { output, backward: (dy) => [graph.float('ReluGrad', [dy, output])] }
  },

  tanh({ graph }, [x]) {
    const output = graph.float('Tanh', [x])
    return { output, backward: (dy) => [graph.float('TanhGrad', [output, dy])] }
  },

  softmax({ graph }, [x]) {
    const output = graph.float('Softmax', [x])
    return {
      output,
      backward(dy) {
        const expected = graph.sum(graph.float('Mul', [dy, output]), [-1], true)
        return [graph.float('Mul', [graph.float('Sub', [dy, expected]), output])]
      },
    }
  },

  dropout({ graph, training }, [x, mask]) {
    const masked = (tensor: Ref): Ref => (training ? graph.float('Mul', [tensor, mask]) : tensor)
    return { output: masked(x), backward: (dy) => [masked(dy)] }
  },

  add: ({ graph }, inputs) => ({ output: graph.float('AddV2', inputs), backward: (dy) => [dy, dy] }),

  concat({ graph }, parts, { inputs, shape }) {
    const axis = shape.length - 1
    return {
      output: graph.concat(parts, axis),
      backward(dy) {
        const sizes = graph.ints(inputs.map((part) => part.shape[axis]))
        const split = graph.float('SplitV', [dy, sizes, graph.int(axis)], {
          num_split: { int: parts.length },
          Tlen: INT32,
        })
        return parts.map((_, index) => outputOf(split, index))
      },
    }
  },

  reverseGradient: ({ graph }, [x, weights]) => ({
    output: x,
    backward: (dy) => [graph.float('Mul', [dy, graph.float('Neg', [weights])])],
  }),

  slice({ graph }, [x], { inputs, shape, attributes: { axis, start } }) {
    const rest = inputs[0].shape[axis] - start - shape[axis]
    const margins = shape.flatMap((_, own) => (own === axis ? [start, rest] : [0, 0]))
    return {
      output: graph.slice(
        x,
        shape.map((_, own) => (own === axis ? start : 0)),
        shape,
      ),
      backward: (dy) => [graph.float('Pad', [dy, graph.ints(margins, [shape.length, 2])])],
    }
  },

  gather({ graph }, [x], node) {
    const inputs = [x, graph.ints(node.attributes.indices), graph.int(node.attributes.axis)]
    return forInference(node, graph.node('GatherV2', inputs, { Tparams: FLOAT, Tindices: INT32, Taxis: INT32 }))
  },

  reshape: ({ graph }, [x], { inputs, shape }) => ({
    output: graph.reshape(x, shape),
    backward: (dy) => [graph.reshape(dy, inputs[0].shape)],
  }),

  transpose: ({ graph }, [x], { attributes: { order } }) => ({
    output: graph.float('Transpose', [x, graph.ints(order)]),
    backward: (dy) => [graph.float('Transpose', [dy, graph.ints(order.map((_, axis) => order.indexOf(axis)))])],
  }),

  // The fused SoftmaxCrossEntropyWithLogits has no deterministic GPU kernel.
  crossEntropy({ graph }, [logits, targets]) {
    const logProbabilities = graph.float('LogSoftmax', [logits])
    return {
      output: graph.float('Neg', [graph.sum(graph.float('Mul', [logProbabilities, targets]), [1])]),
      backward(dy) {
        const error = graph.float('Sub', [graph.float('Exp', [logProbabilities]), targets])
        return [graph.float('Mul', [error, graph.reshape(dy, [BATCH, 1])])]
      },
    }
  },

  weightedMean({ graph }, [values, weights]) {
    const shares = graph.float('RealDiv', [weights, graph.sum(weights, [0])])
    return {
      output: graph.sum(graph.float('Mul', [values, shares]), [0]),
      backward: (dy) => [graph.float('Mul', [shares, dy])],
    }
  },

  affine: ({ graph }, [x, centre, scale, shift], node) =>
    forInference(node, graph.float('AddV2', [graph.float('Mul', [graph.float('Sub', [x, centre]), scale]), shift])),

  zScore({ graph }, [x], node) {
    const along = (op: string, tensor: Ref): Ref =>
      graph.float(op, [tensor, graph.ints([node.shape.length - 1])], { keep_dims: true })
    const over = (tensor: Ref, divisor: Ref, floor: number): Ref =>
      graph.float('RealDiv', [tensor, graph.float('Maximum', [divisor, graph.scalar(floor)])])
    const top = along('Max', x)
    const unit = over(graph.float('Sub', [x, top]), graph.float('Sub', [top, along('Min', x)]), Z_SCORE_FLOORS.span)
    const centred = graph.float('Sub', [unit, along('Mean', unit)])
    const sd = graph.float('Sqrt', [along('Mean', graph.float('Mul', [centred, centred]))])
    return forInference(node, over(centred, sd, Z_SCORE_FLOORS.sd))
  },

  average({ graph }, parts, node) {
    const total = graph.float('AddN', parts, { N: { int: parts.length } })
    return forInference(node, graph.float('Mul', [total, graph.scalar(1 / parts.length)]))
  },
}

export const lowerNode = <Op extends OpName>(lowering: Lowering, inputs: readonly Ref[], node: Node<Op>): Lowered =>
  rules[node.op](lowering, inputs, node)
