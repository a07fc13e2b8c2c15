// Sizes a model. The service asks before launch, so this needs no TensorFlow, and loads nobody's code.
import { product, sum } from '#shared/arrays'
import type { ModelDescription } from '#shared/runs/model'
import { BATCH, trace as traceOf, weightsOf, type Node } from './engine/ir'
import { usersView } from './nn/layers'
import type { OwnCode } from './own/own-code'
import type { ModelSettings, Problem } from './tasks/graph'
import { taskGraphs, traceForUse, traceTask } from './tasks/traces'

export { pointsLeftOver } from './models/lstm'

const bytesOf = ({ shape }: Node): number => 4 * Math.abs(product(shape))
const countWeights = (nodes: readonly Node[]): number =>
  sum(nodes.map((node) => (node.op === 'variable' && node.attributes.trainable ? product(node.shape) : 0)))

/** A bias counts with its convolution, and a volume's batch norm with its reshaping. */
const ownWeights = ({ op, inputs }: Node): number =>
  countWeights(
    op === 'bias' || (op === 'reshape' && inputs[0].op === 'batchNorm' && !inputs[0].layer)
      ? [...inputs, ...inputs[0].inputs]
      : inputs,
  )

function multiplications({ op, inputs, shape }: Node): number {
  if (op === 'recurrence') return product(inputs[1].shape) + product(inputs[2].shape)
  if (op === 'convTranspose3d') return product(inputs[0].shape.slice(1, -1)) * product(inputs[1].shape)
  return ['conv', 'conv3d', 'depthwiseConv', 'dense', 'lstm'].includes(op)
    ? product(shape.slice(1, -1)) * product(inputs[1].shape)
    : 0
}

export function describeModel(settings: ModelSettings, problem: Problem, own?: OwnCode): ModelDescription {
  const trace = traceTask(settings, problem, own)
  const { variables, frozen } = trace
  const graph = taskGraphs[settings.task]
  const { nodes } = graph.trainsOnLossAlone ? traceOf({ loss: trace.outputs.loss }) : trace
  const copies = graph.rowsPerSample?.(problem) ?? 1
  const perSample = nodes
    .filter(({ op, shape }) => shape[0] === BATCH && op !== 'reshape')
    .map((node) => copies * bytesOf(node))
  // An LSTM keeps its gates and cells too.
  const ofGates = 7 * copies * sum(nodes.filter(({ op }) => op === 'lstm' || op === 'recurrence').map(bytesOf))
  const inUse = graph.buildForUse ? traceForUse(settings, problem, own) : trace
  return {
    parameters: countWeights(variables),
    // A multiplication and an addition, once forward and twice back.
    flops: 6 * copies * sum(nodes.map(multiplications)),
    largestSampleBytes: Math.max(...perSample),
    sampleBytes: sum(perSample) + ofGates,
    largestWeightBytes: Math.max(...variables.map(bytesOf)),
    layers: inUse.nodes.flatMap((node) =>
      node.layer ? [{ name: node.layer, op: node.op, shape: usersView(node).shape, parameters: ownWeights(node) }] : [],
    ),
    variables: variables.map(({ shape, attributes: { name } }) => ({ name, shape })),
    frozen: [...frozen],
    canLearn: frozen.size < weightsOf(trace).length,
  }
}
