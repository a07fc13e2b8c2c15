// A norm, with the shortcut and the ReLU that follow it, as one op each way.
import { product } from '#shared/arrays'
import { BATCH, learnsStatistics, type Node, type Trace } from '../../ir'
import { FLOAT, INT32, outputOf, type Ref } from '../builder'
import type { Fusion, Lowered, Lowering } from '../lowering'
import { followStatistics } from '../rules/images'

type Norm = Node<'batchNorm' | 'groupNorm'>

const isNorm = (trace: Trace, node: Node): node is Norm =>
  node.op === 'groupNorm' || (node.op === 'batchNorm' && learnsStatistics(trace, node))

const isReadOnce = ({ nodes, outputs }: Trace, node: Node): boolean =>
  [...nodes.flatMap(({ inputs }) => inputs), ...Object.values(outputs)].filter((own) => own === node).length === 1

/** The running variance is of the population, so it is that of the values times n / (n − 1). */
function corrected({ graph }: Lowering, variance: Ref, rows: Ref): Ref {
  const size = graph.node('Slice', [graph.float('Shape', [rows]), graph.ints([1]), graph.ints([1])], {
    T: INT32,
    Index: INT32,
  })
  const count = graph.node('Cast', [size], { SrcT: INT32, DstT: FLOAT })
  const fewer = graph.float('Maximum', [graph.float('Sub', [count, graph.scalar(1)]), graph.scalar(1)])
  return graph.float('Mul', [variance, graph.float('RealDiv', [count, fewer])])
}

function lowerNorm(lowering: Lowering, inputs: readonly Ref[], node: Norm, hasRelu: boolean, shortcut?: Ref): Lowered {
  const { graph } = lowering
  const { shape } = node
  const [x, scale, offset, ...running] = inputs
  const channels = shape[shape.length - 1]
  const sets = node.op === 'groupNorm' ? [BATCH, product(shape.slice(1, -1))] : [1, BATCH]
  const groups = node.op === 'groupNorm' ? node.attributes.groups : channels
  const rows = graph.reshape(x, [...sets, channels])
  const how = [graph.scalar(node.attributes.epsilon), graph.ints([groups, shortcut ? 1 : 0, Number(hasRelu)])]
  const normed = graph.node('FoldwiseNorm', [rows, scale, offset, shortcut ?? graph.scalar(0), ...how])
  const moments = [1, 2].map((index) => outputOf(normed, index))
  if (node.op === 'batchNorm') {
    const [mean, variance] = moments.map((own) => graph.reshape(own, [channels]))
    followStatistics(lowering, node, running, [mean, corrected(lowering, variance, rows)])
  }
  return {
    output: graph.reshape(normed, shape),
    backward(dy) {
      const slopes = graph.node('FoldwiseNormBack', [dy, rows, normed, scale, ...moments, ...how])
      const own = [graph.reshape(slopes, shape), outputOf(slopes, 1), outputOf(slopes, 2)]
      return shortcut ? [graph.reshape(outputOf(slopes, 3), shape), ...own] : own
    },
  }
}

/** For a norm, or for a ReLU of one, or of its sum with a shortcut. */
export function fusedNorm(node: Node, trace: Trace): Fusion | undefined {
  if (isNorm(trace, node)) {
    return { inputs: node.inputs, lower: (lowering, inputs) => lowerNorm(lowering, inputs, node, false) }
  }
  if (node.op !== 'relu') return undefined
  const [before] = node.inputs
  const parts = before.op === 'add' ? before.inputs : [before]
  const norm = parts.find((part) => isNorm(trace, part))
  if (!norm || !isReadOnce(trace, norm) || !isReadOnce(trace, before)) return undefined
  const shortcuts = parts.filter((part) => part !== norm)
  return {
    inputs: [...shortcuts, ...norm.inputs],
    replaces: [before, norm],
    lower: (lowering, inputs) =>
      lowerNorm(lowering, inputs.slice(shortcuts.length), norm, true, shortcuts.length > 0 ? inputs[0] : undefined),
  }
}
