// A frozen trace as TensorFlow nodes, by the very rules that it was trained with.
import { mapValues } from '#shared/arrays'
import { FLOAT, GraphBuilder, type GraphNode } from '../engine/graph/builder'
import { Passes } from '../engine/graph/passes'
import type { Signature } from '../engine/graph/saved-model'
import type { Trace } from '../engine/ir'
import { lacksOp } from './format'

/** TF.js runs each of these, and none of them touches a file or the network. */
const PORTABLE_OPS = new Set(
  `Placeholder Const Identity Conv2D BiasAdd MatMul MaxPool PadV2 Relu Tanh Softmax AddV2 AddN Sub Mul RealDiv Maximum Sqrt
   Mean Max Min ConcatV2 Reshape Transpose DepthwiseConv2dNative AvgPool Pad Slice GatherV2 TopKV2 Relu6 Elu Sigmoid Exp Log
   Abs Minimum Sum LogSoftmax Split Pack Unpack Conv3D Rsqrt ReverseV2 Cast SquaredDifference BatchMatMulV2`.split(
    /\s+/,
  ),
)

/** With what TensorFlow's fused LSTM and its transposed convolution take. */
export const SERVING_OPS = new Set([
  ...PORTABLE_OPS,
  'BlockLSTMV2',
  'Fill',
  'Tile',
  'ZerosLike',
  'Conv3DBackpropInputV2',
  'Shape',
])

export function servingGraph(
  trace: Trace,
  format: 'savedmodel' | 'tfjs',
): { nodes: GraphNode[]; signature: Signature } {
  const graph = new GraphBuilder()
  for (const { shape, attributes } of trace.inputs) {
    graph.node('Placeholder', [], { dtype: FLOAT, shape: { shape } }, attributes.name)
  }
  const passes = new Passes({
    graph,
    trace,
    training: false,
    isPortable: format === 'tfjs',
    source: (name) => name,
    subtractLater: () => undefined,
  })
  for (const [name, node] of Object.entries(trace.outputs)) {
    graph.node('Identity', [passes.valueOf(node)], { T: FLOAT }, name)
  }

  const foreign = graph.nodes.find(({ op }) => !(format === 'tfjs' ? PORTABLE_OPS : SERVING_OPS).has(op))
  if (foreign) throw lacksOp(format, foreign.op)
  const inputs = Object.fromEntries(trace.inputs.map(({ shape, attributes }) => [attributes.name, shape]))
  return { nodes: graph.nodes, signature: { inputs, outputs: mapValues(trace.outputs, ({ shape }) => shape) } }
}
