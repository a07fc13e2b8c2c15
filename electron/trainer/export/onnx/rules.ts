// Each op as ONNX nodes.
import { Z_SCORE_FLOORS, type Node, type OpAttributes, type OpName } from '../../engine/ir'
import { lacksOp } from '../format'
import { INT64, type OnnxGraph } from './graph'
import { asTheyAre, image, inOurOrder, plain, turnedKernel, valuesOf, type Rule, type Value } from './values'
import { volumeRules } from './volume-rules'

const MAPS = { elu: 'Elu', sigmoid: 'Sigmoid', exp: 'Exp', log: 'Log', sqrt: 'Sqrt', abs: 'Abs' }
const COMBINATIONS = { add: 'Add', subtract: 'Sub', multiply: 'Mul', divide: 'Div' }
const REDUCTIONS = { mean: 'ReduceMean', max: 'ReduceMax', min: 'ReduceMin' }
/** ONNX has an LSTM's gates as input, output, forget and cell. */
const GATES = [0, 3, 1, 2]

const elementwise =
  (op: string) =>
  (graph: OnnxGraph, inputs: readonly Value[]): Value =>
    asTheyAre(graph, inputs, (names) => graph.node(op, names))

const clipped = (graph: OnnxGraph, inputs: readonly Value[], low: number, high: number): Value =>
  asTheyAre(graph, inputs, ([x]) => graph.node('Clip', [x, graph.scalar(low), graph.scalar(high)]))

const sliding = ({ strides, padding: [rows, columns] }: OpAttributes['conv']): Record<string, readonly number[]> => ({
  strides,
  pads: [rows[0], columns[0], rows[1], columns[1]],
})

function convolution(graph: OnnxGraph, x: Value, kernel: Node, attributes: OpAttributes['conv'], group: number): Value {
  const [height, width] = kernel.shape
  const channels = kernel.shape[2] / group
  const turned = turnedKernel(kernel, height * width, channels)
  const filters = turned.length / (height * width * channels)
  return image(graph, () =>
    graph.node('Conv', [x.image(), graph.constant([filters, channels, height, width], turned)], {
      kernel_shape: [height, width],
      group,
      ...sliding(attributes),
    }),
  )
}

const lstm: Rule<'lstm'> = (graph, [x], { inputs: [{ shape }, kernel, ...biases], shape: [, steps, units] }) => {
  const columnOf = (row: number): number => GATES[Math.floor(row / units) % 4] * units + (row % units)
  const weights = (first: number, count: number): string =>
    graph.constant(
      [1, 4 * units, count],
      new Float32Array(4 * units * count).map(
        (_, at) => valuesOf(kernel)[(first + (at % count)) * 4 * units + columnOf(Math.floor(at / count))],
      ),
    )
  const bias = new Float32Array(8 * units).map((_, row) => valuesOf(biases[row < 4 * units ? 0 : 1])[columnOf(row)])
  return inOurOrder(graph, [x], ([own]) => {
    const byStep = graph.node('Transpose', [own], { perm: [1, 0, 2] })
    const all = graph.node(
      'LSTM',
      [byStep, weights(0, shape[2]), weights(shape[2], units), graph.constant([1, 8 * units], bias)],
      { hidden_size: units },
    )
    return graph.node('Transpose', [graph.node('Reshape', [all, graph.ints([steps, -1, units])])], { perm: [1, 0, 2] })
  })
}

/** Null for an op that freezing removes, or that only training has. */
const rules: { [Op in OpName]: Rule<Op> | null } = {
  ...volumeRules,
  input: (graph, _, { attributes }) => plain(graph, () => attributes.name),
  constant: (graph, _, { shape, attributes }) => plain(graph, () => graph.constant(shape, attributes.values)),

  conv: (graph, [x], { inputs: [, kernel], attributes }) => convolution(graph, x, kernel, attributes, 1),
  depthwiseConv: (graph, [x], { inputs: [, kernel], attributes }) =>
    convolution(graph, x, kernel, attributes, kernel.shape[2]),
  bias: (graph, inputs, { shape, inputs: [, own] }) =>
    shape.length === 4
      ? image(graph, () => graph.node('Add', [inputs[0].image(), graph.constant([...own.shape, 1, 1], valuesOf(own))]))
      : inOurOrder(graph, inputs, (names) => graph.node('Add', names)),
  maxPool: (graph, [x], { attributes }) =>
    image(graph, () => graph.node('MaxPool', [x.image()], { kernel_shape: attributes.window, ...sliding(attributes) })),
  averagePool: (graph, [x], { attributes: { window } }) =>
    image(graph, () => graph.node('AveragePool', [x.image()], { kernel_shape: window, strides: window })),
  globalAveragePool: (graph, [x]) =>
    plain(graph, () => graph.node('Flatten', [graph.node('GlobalAveragePool', [x.image()])])),

  dense: (graph, inputs) => inOurOrder(graph, inputs, (names) => graph.node('Gemm', names)),
  lstm,
  relu: elementwise('Relu'),
  tanh: elementwise('Tanh'),
  add: elementwise('Add'),
  average: elementwise('Mean'),
  map: (graph, inputs, { attributes: { name } }) =>
    name === 'relu6' ? clipped(graph, inputs, 0, 6) : elementwise(MAPS[name])(graph, inputs),
  combine: (graph, inputs, { attributes }) => elementwise(COMBINATIONS[attributes.name])(graph, inputs),
  clip: (graph, inputs, { attributes }) => clipped(graph, inputs, attributes.low, attributes.high),
  reduce: (graph, inputs, { attributes: { name, axis } }) =>
    inOurOrder(graph, inputs, ([x]) =>
      name === 'sum'
        ? graph.node('ReduceSum', [x, graph.ints([axis])])
        : graph.node(REDUCTIONS[name], [x], { axes: [axis] }),
    ),
  matMul: (graph, inputs) => inOurOrder(graph, inputs, (names) => graph.node('MatMul', names)),
  largest: (graph, inputs, { shape }) =>
    inOurOrder(graph, inputs, ([x]) => graph.node('TopK', [x, graph.ints(shape.slice(-1))])),
  softmax: (graph, inputs) => inOurOrder(graph, inputs, (names) => graph.node('Softmax', names, { axis: -1 })),
  logSoftmax: (graph, inputs) => inOurOrder(graph, inputs, (names) => graph.node('LogSoftmax', names, { axis: -1 })),
  concat: (graph, inputs) =>
    asTheyAre(graph, inputs, (names, isImage) => graph.node('Concat', names, { axis: isImage ? 1 : -1 })),
  // A 0 copies the batch axis. After a −1 its size would be a new unknown, and ONNX Runtime's load time quadratic in those.
  reshape: (graph, inputs, { shape }) =>
    inOurOrder(graph, inputs, ([x]) => graph.node('Reshape', [x, graph.ints(shape.with(0, 0))])),
  transpose: (graph, inputs, { attributes }) =>
    inOurOrder(graph, inputs, (names) => graph.node('Transpose', names, { perm: attributes.order })),
  slice: (graph, inputs, { shape, attributes: { axis, start } }) =>
    inOurOrder(graph, inputs, ([x]) =>
      graph.node('Slice', [x, ...[start, start + shape[axis], axis].map((value) => graph.ints([value]))]),
    ),
  rowsOf: (graph, inputs) =>
    inOurOrder(graph, inputs, ([table, indices]) =>
      graph.node('Gather', [table, graph.node('Cast', [indices], { to: INT64 })]),
    ),
  gather: (graph, inputs, { attributes: { axis, indices } }) =>
    inOurOrder(graph, inputs, ([x]) => graph.node('Gather', [x, graph.ints(indices)], { axis })),

  affine: (graph, inputs) =>
    inOurOrder(graph, inputs, ([x, centre, scale, shift]) =>
      graph.node('Add', [graph.node('Mul', [graph.node('Sub', [x, centre]), scale]), shift]),
    ),

  zScore: (graph, inputs) =>
    inOurOrder(graph, inputs, ([x]) => {
      const along = (op: string, tensor: string): string => graph.node(op, [tensor], { axes: [-1] })
      const over = (tensor: string, divisor: string, floor: number): string =>
        graph.node('Div', [tensor, graph.node('Max', [divisor, graph.scalar(floor)])])
      const top = along('ReduceMax', x)
      const unit = over(
        graph.node('Sub', [x, top]),
        graph.node('Sub', [top, along('ReduceMin', x)]),
        Z_SCORE_FLOORS.span,
      )
      const centred = graph.node('Sub', [unit, along('ReduceMean', unit)])
      return over(
        centred,
        graph.node('Sqrt', [along('ReduceMean', graph.node('Mul', [centred, centred]))]),
        Z_SCORE_FLOORS.sd,
      )
    }),

  variable: null,
  batchNorm: null,
  dropout: null,
  reverseGradient: null,
  crossEntropy: null,
  weightedMean: null,
  total: null,
  oneHot: null,
  recurrence: null,
}

export function lowerToOnnx<Op extends OpName>(graph: OnnxGraph, inputs: readonly Value[], node: Node<Op>): Value {
  const rule = rules[node.op]
  if (!rule) throw lacksOp('onnx', node.op)
  const value = rule(graph, inputs, node)
  // Made now, in order, since a deep model made on demand from its output would overflow the stack.
  if (node.op !== 'constant') void (value.isImage ? value.image() : value.own())
  return value
}
