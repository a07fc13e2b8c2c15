// Runs of ops that a tuned step computes in one go.
import { product, range } from '#shared/arrays'
import { BATCH, type Node } from '../ir'
import { upsampledFrom } from '../volume-ops'
import type { Ref } from './builder'
import { fusedNorm } from './compiled/norm'
import type { Fusion, Lowering } from './lowering'
import { lstmStack, stackUpTo } from './lstm-stack'
import { conv3d, sliding } from './rules/volumes'

const digits = (index: number, base: number): number[] =>
  [2, 1, 0].map((power) => Math.floor(index / base ** power) % base)

/** From a kernel of 3³ over doubled voxels to a transposed one of 4³ over the single ones: tap j is taps 2 − j and 3 − j. */
const WIDENING = Float32Array.from(
  range(64).flatMap((wide) =>
    range(27).map((tap) =>
      product(digits(wide, 4).map((j, axis) => Number([2, 3].includes(j + digits(tap, 3)[axis])))),
    ),
  ),
)

/** A U-Net's convolution of a skip joined to an upsampling. The upsampled part then takes 64 products a voxel, not 216. */
function convOfUpsampled({ op, inputs: [joined, kernel] }: Node): Fusion | undefined {
  if (op !== 'conv3d' || kernel.shape[0] !== 3 || joined.op !== 'concat' || joined.inputs.length !== 2) return undefined
  const skip = joined.inputs[0]
  const small = upsampledFrom.get(joined.inputs[1])
  if (!small) return undefined
  const kept = skip.shape[4]
  const channels = small.shape[4]
  const filters = kernel.shape[4]
  const ofSkip = kernel.shape.with(3, kept)
  const ofSmall = kernel.shape.with(3, channels)
  const wide = [4, 4, 4, filters, channels]
  return {
    inputs: [skip, small, kernel],
    lower(lowering, [x, low, weights]) {
      const { graph } = lowering
      const widening = graph.constant(WIDENING, [64, 27])
      const attributes = sliding(2, 'SAME')
      const swapped = (own: Ref): Ref => graph.float('Transpose', [own, graph.ints([0, 1, 2, 4, 3])])
      const own = graph.reshape(swapped(graph.slice(weights, [0, 0, 0, kept, 0], ofSmall)), [27, BATCH])
      const widened = graph.reshape(graph.float('MatMul', [widening, own]), wide)
      const { output, backward } = conv3d(
        lowering,
        x,
        graph.slice(weights, [0, 0, 0, 0, 0], ofSkip),
        skip.shape,
        ofSkip,
      )
      const risen = graph.float('Conv3DBackpropInputV2', [graph.float('Shape', [output]), widened, low], attributes)
      return {
        output: graph.float('AddV2', [output, risen]),
        backward(dy) {
          const [dx, first] = backward(dy)
          const ofWide = graph.reshape(graph.float('Conv3DBackpropFilterV2', [dy, graph.ints(wide), low], attributes), [
            64,
            BATCH,
          ])
          const second = swapped(
            graph.reshape(graph.float('MatMul', [widening, ofWide], { transpose_a: true }), [
              3,
              3,
              3,
              filters,
              channels,
            ]),
          )
          return [dx, graph.float('Conv3D', [dy, widened], attributes), graph.concat([first, second], 3)]
        },
      }
    },
  }
}

function staggeredLstms(node: Node): Fusion | undefined {
  const layers = stackUpTo(node)
  if (layers.length < 2) return undefined
  return {
    inputs: [layers[0].inputs[0], ...layers.flatMap(({ inputs }) => inputs.slice(1))],
    lower: ({ graph }, inputs) => lstmStack(graph, inputs, layers),
  }
}

export const fusionFor = (node: Node, { trace, isCompiled }: Lowering): Fusion | undefined =>
  convOfUpsampled(node) ?? (isCompiled ? fusedNorm(node, trace) : staggeredLstms(node))
