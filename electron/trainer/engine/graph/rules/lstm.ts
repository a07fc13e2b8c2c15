import { range } from '#shared/arrays'
import { BATCH, type Node } from '../../ir'
import { INT32, outputOf, type GraphBuilder, type Ref } from '../builder'
import { compiledLstm, fitsCompiledLstm } from '../compiled/lstm'
import { forInference, type Rule } from '../lowering'
import { isShortLstm, lstmStack, swapped, zeroState } from '../lstm-stack'

const INT64 = { type: 9 }

/** Step by step, for TF.js, which lacks TensorFlow's fused kernel. */
function unrolled(graph: GraphBuilder, x: Ref, kernel: Ref, bias: Ref, { inputs, shape: [, steps, units] }: Node): Ref {
  const width = inputs[0].shape[2]
  const forInput = graph.slice(kernel, [0, 0], [width, 4 * units])
  const forState = graph.slice(kernel, [width, 0], [units, 4 * units])
  const driven = graph.float('BiasAdd', [graph.float('MatMul', [graph.reshape(x, [BATCH, width]), forInput]), bias])
  const byStep = graph.float('Unpack', [graph.reshape(driven, [BATCH, steps, 4 * units])], {
    num: { int: steps },
    axis: { int: 1 },
  })
  let [hidden, cell]: (Ref | undefined)[] = []
  const all = range(steps).map((step) => {
    const own = outputOf(byStep, step)
    const total = hidden ? graph.float('AddV2', [own, graph.float('MatMul', [hidden, forState])]) : own
    const gates = graph.float('Split', [graph.int(1), total], { num_split: { int: 4 } })
    const gate = (index: number): Ref => graph.float(index === 2 ? 'Tanh' : 'Sigmoid', [outputOf(gates, index)])
    const added = graph.float('Mul', [gate(0), gate(2)])
    cell = cell ? graph.float('AddV2', [graph.float('Mul', [gate(1), cell]), added]) : added
    return (hidden = graph.float('Mul', [gate(3), graph.float('Tanh', [cell])]))
  })
  return graph.stack(all, 1)
}

export const lstm: Rule<'lstm'> = ({ graph, isPortable, tunedFor, isCompiled }, [x, kernel, ...biases], node) => {
  if (tunedFor && isCompiled && fitsCompiledLstm(node, tunedFor)) {
    return compiledLstm(graph, [x, kernel, ...biases], node)
  }
  if (tunedFor && isShortLstm(node)) return lstmStack(graph, [x, kernel, ...biases], [node])
  const [, steps, units] = node.shape
  const bias = graph.float('AddV2', biases)
  if (isPortable) return forInference(node, unrolled(graph, x, kernel, bias, node))

  const start = zeroState(graph, x, units)
  const noPeephole = graph.float('Fill', [graph.ints([units]), graph.scalar(0)])
  const count = graph.node('Cast', [graph.int(steps)], { SrcT: INT32, DstT: INT64 })
  const given = [count, swapped(graph, x), start, start, kernel, noPeephole, noPeephole, noPeephole, bias]
  const block = graph.float('BlockLSTMV2', given, { use_peephole: false })
  return {
    output: swapped(graph, outputOf(block, 6)),
    backward(dy) {
      const saved = range(7).map((index) => outputOf(block, index))
      const ofHidden = swapped(graph, dy)
      const inputs = [...given, ...saved, graph.float('ZerosLike', [ofHidden]), ofHidden]
      const gradients = graph.float('BlockLSTMGradV2', inputs, { use_peephole: false })
      return [swapped(graph, gradients), ...[3, 7, 7].map((index) => outputOf(gradients, index))]
    },
  }
}
