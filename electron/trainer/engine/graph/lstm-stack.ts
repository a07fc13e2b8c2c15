// LSTM layers on top of each other. Each hands on a stretch of steps as soon as it has it, so two can be at work at once.
import { range } from '#shared/arrays'
import { BATCH, type Node } from '../ir'
import type { GraphBuilder, Ref } from './builder'
import type { Lowered } from './lowering'
import { tunedLstm } from './tuned-lstm'

/** Beyond this, a graph with nodes for every step would be slow to load. */
const MOST_STEPS_UNROLLED = 512
const STEPS_A_STRETCH = 20

export const isShortLstm = ({ op, shape }: Node): boolean => op === 'lstm' && shape[1] <= MOST_STEPS_UNROLLED

/** The layers that end in this node, the lowest first. */
export const stackUpTo = (node: Node): Node[] => (isShortLstm(node) ? [...stackUpTo(node.inputs[0]), node] : [])

/** Between the batch first and the steps first. */
export const swapped = (graph: GraphBuilder, x: Ref): Ref => graph.float('Transpose', [x, graph.ints([1, 0, 2])])

export function zeroState(graph: GraphBuilder, x: Ref, units: number): Ref {
  const column = graph.float('ZerosLike', [graph.reshape(graph.slice(x, [0, 0, 0], [BATCH, 1, 1]), [BATCH, 1])])
  return graph.float('Tile', [column, graph.ints([1, units])])
}

/** After the input come each layer's kernel and two biases. */
export function lstmStack(graph: GraphBuilder, [x, ...weights]: readonly Ref[], layers: readonly Node[]): Lowered {
  const [, steps, width] = layers[0].inputs[0].shape
  const units = layers[layers.length - 1].shape[2]
  const length = layers.length > 1 ? STEPS_A_STRETCH : steps
  const stretches = range(Math.ceil(steps / length)).map((at) => range(steps).slice(at * length, (at + 1) * length))
  function cut(whole: Ref, size: number): Ref[] {
    const turned = swapped(graph, whole)
    return stretches.map((own) =>
      graph.reshape(graph.slice(turned, [own[0], 0, 0], [own.length, BATCH, size]), [BATCH, size]),
    )
  }
  const joined = (parts: readonly Ref[], size: number): Ref =>
    swapped(graph, graph.reshape(graph.concat(parts), [steps, BATCH, size]))

  let values = cut(x, width)
  const built = layers.map(({ shape, inputs }, at) => {
    const [kernel, ...biases] = weights.slice(3 * at, 3 * at + 3)
    const own = [kernel, graph.float('AddV2', biases), zeroState(graph, x, shape[2])]
    const layer = tunedLstm(graph, values, own, { width: inputs[0].shape[2], units: shape[2], stretches })
    values = layer.outputs
    return layer
  })
  return {
    output: joined(values, units),
    backward(dy) {
      let slopes = cut(dy, units)
      const ofWeights: Ref[] = []
      for (const layer of built.toReversed()) {
        const { ofInputs, ofKernel, ofBias } = layer.backward(slopes)
        slopes = ofInputs
        ofWeights.unshift(ofKernel, ofBias, ofBias)
      }
      return [joined(slopes, width), ...ofWeights]
    },
  }
}
