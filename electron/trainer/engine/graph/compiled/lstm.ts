// An LSTM layer whose steps are one op. What does not depend on the step before is done for all steps at once.
import { range } from '#shared/arrays'
import { LIMITS } from '#shared/limits'
import { BATCH, type Node } from '../../ir'
import { outputOf, type GraphBuilder, type Ref } from '../builder'
import type { Lowered } from '../lowering'
import { linkedProducts, ONE_MATRIX } from './products'

/** The gates of all steps are one tensor, which Electron must be able to allocate. */
export const fitsCompiledLstm = ({ shape: [, steps, units] }: Node, batch: number): boolean =>
  4 * batch * steps * 4 * units <= LIMITS.tensorBytes

export function compiledLstm(graph: GraphBuilder, [x, kernel, ...biases]: readonly Ref[], node: Node): Lowered {
  const { shape } = node.inputs[0]
  const [, steps, width] = shape
  const units = node.shape[2]
  const gates = 4 * units
  const rowsOfKernel = (first: number, count: number): Ref =>
    graph.reshape(graph.slice(kernel, [first, 0], [count, gates]), [1, count, gates])
  const forState = rowsOfKernel(width, units)
  const driven = linkedProducts(graph, [graph.reshape(x, [BATCH, 1, width]), rowsOfKernel(0, width)], ONE_MATRIX)
  const states = graph.node('FoldwiseLstm', [
    graph.reshape(driven.output, [BATCH, steps, gates]),
    forState,
    graph.float('AddV2', biases),
  ])
  return {
    output: graph.reshape(states, node.shape),
    backward(dy) {
      const slopes = graph.node('FoldwiseLstmBack', [dy, forState, outputOf(states, 1), outputOf(states, 2)])
      const [dx, ofInputs] = driven.backward(graph.reshape(slopes, [BATCH, 1, gates]))
      const [, ofStates] = linkedProducts(graph, [states, forState], {
        links: range(steps - 1).map((step) => ({ from: step, to: step + 1, matrix: 0 })),
        counts: { from: steps, to: steps, matrix: 1 },
      }).backward(slopes)
      const ofKernel = graph.reshape(graph.concat([ofInputs, ofStates], 1), [width + units, gates])
      const ofBias = graph.sum(outputOf(slopes, 1), [0])
      return [graph.reshape(dx, shape), ofKernel, ofBias, ofBias]
    },
  }
}
