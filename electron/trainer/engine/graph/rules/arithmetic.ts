// The ops that work value by value or along an axis, as TensorFlow nodes with their gradients.
import type { OpAttributes } from '../../ir'
import { FLOAT, type GraphBuilder, type Ref } from '../builder'
import { forInference, type Rules } from '../lowering'

type Slope = (graph: GraphBuilder, dy: Ref, x: Ref, y: Ref) => Ref

const MAPS: Record<OpAttributes['map']['name'], [op: string, backward: Slope]> = {
  relu6: ['Relu6', (graph, dy, x) => graph.float('Relu6Grad', [dy, x])],
  elu: ['Elu', (graph, dy, _, y) => graph.float('EluGrad', [dy, y])],
  sigmoid: ['Sigmoid', (graph, dy, _, y) => graph.float('SigmoidGrad', [y, dy])],
  exp: ['Exp', (graph, dy, _, y) => graph.float('Mul', [dy, y])],
  log: ['Log', (graph, dy, x) => graph.float('RealDiv', [dy, x])],
  sqrt: ['Sqrt', (graph, dy, _, y) => graph.float('SqrtGrad', [y, dy])],
  abs: ['Abs', (graph, dy, x) => graph.float('Mul', [dy, graph.float('Sign', [x])])],
}

const COMBINATIONS: Record<
  OpAttributes['combine']['name'],
  [op: string, backward: (graph: GraphBuilder, dy: Ref, operands: readonly Ref[], y: Ref) => Ref[]]
> = {
  add: ['AddV2', (_, dy) => [dy, dy]],
  subtract: ['Sub', (graph, dy) => [dy, graph.float('Neg', [dy])]],
  multiply: ['Mul', (graph, dy, [a, b]) => [graph.float('Mul', [dy, b]), graph.float('Mul', [dy, a])]],
  divide: [
    'RealDiv',
    (graph, dy, [, b], y) => {
      const share = graph.float('RealDiv', [dy, b])
      return [share, graph.float('Neg', [graph.float('Mul', [share, y])])]
    },
  ],
}

const REDUCTIONS = { sum: 'Sum', mean: 'Mean', max: 'Max', min: 'Min' }

export const arithmeticRules: Rules<
  'constant' | 'map' | 'combine' | 'reduce' | 'logSoftmax' | 'clip' | 'largest' | 'matMul'
> = {
  constant: ({ graph }, _, { shape, attributes }) => ({
    output: graph.node('Const', [], { dtype: FLOAT, value: { tensor: attributes.values, dimensions: shape } }),
  }),

  map({ graph }, [x], { attributes }) {
    const [op, backward] = MAPS[attributes.name]
    const output = graph.float(op, [x])
    return { output, backward: (dy) => [backward(graph, dy, x, output)] }
  },

  combine({ graph }, operands, { inputs, shape, attributes }) {
    const [op, backward] = COMBINATIONS[attributes.name]
    const output = graph.float(op, operands)
    function unstretched(gradient: Ref, operand: number): Ref {
      const axes = inputs[operand].shape.flatMap((size, axis) => (size === shape[axis] ? [] : axis))
      return axes.length > 0 ? graph.sum(gradient, axes, true) : gradient
    }
    return { output, backward: (dy) => backward(graph, dy, operands, output).map(unstretched) }
  },

  reduce({ graph }, [x], node) {
    const { name, axis } = node.attributes
    const [{ shape }] = node.inputs
    const output = graph.float(REDUCTIONS[name], [x, graph.ints([axis])], { keep_dims: true })
    if (name === 'max' || name === 'min') return forInference(node, output)
    return {
      output,
      backward(dy) {
        const share = name === 'mean' ? graph.float('Mul', [dy, graph.scalar(1 / shape[axis])]) : dy
        return [graph.float('Tile', [share, graph.ints(shape.map((size, own) => (own === axis ? size : 1)))])]
      },
    }
  },

  logSoftmax({ graph }, [x]) {
    const output = graph.float('LogSoftmax', [x])
    const spread = (dy: Ref): Ref => graph.float('Mul', [graph.float('Exp', [output]), graph.sum(dy, [-1], true)])
    return { output, backward: (dy) => [graph.float('Sub', [dy, spread(dy)])] }
  },

  clip({ graph }, [x], node) {
    const raised = graph.float('Maximum', [x, graph.scalar(node.attributes.low)])
    return forInference(node, graph.float('Minimum', [raised, graph.scalar(node.attributes.high)]))
  },

  matMul: ({ graph }, inputs, node) => forInference(node, graph.float('BatchMatMulV2', inputs)),

  largest: ({ graph }, [x], node) =>
    forInference(node, graph.float('TopKV2', [x, graph.int(node.shape[node.shape.length - 1])], { sorted: true })),
}
