// The ops on volumes, as TensorFlow nodes with their gradients.
import { product, range } from '#shared/arrays'
import { BATCH, type Node, type Shape } from '../../ir'
import { INT32, type Attributes, type GraphBuilder, type Ref } from '../builder'
import { convByPlanes, suitsPlanes, turnedRound } from '../compiled/volumes'
import { forInference, type Lowered, type Lowering, type Rules } from '../lowering'

export const sliding = (stride: number, padding: string): Attributes => ({
  strides: { ints: [1, stride, stride, stride, 1] },
  padding,
})

/** Not `Pad`, which TensorFlow fuses with a following Conv3D, losing that one's own padding. */
const padded = (graph: GraphBuilder, x: Ref, margins: readonly number[]): Ref =>
  graph.float('PadV2', [x, graph.ints(margins, [margins.length / 2, 2]), graph.scalar(0)])

const FEW_CHANNELS = 16

/** The same sums in the arrangement that oneDNN is quickest at: the narrower side as input and, if that is narrow, plane by plane. */
function kernelGradient(graph: GraphBuilder, x: Ref, dy: Ref, kernel: Shape, [, , height, width]: Shape): Ref {
  const [side, , , inner, outer] = kernel
  if (inner > outer) {
    return turnedRound(graph, kernelGradient(graph, dy, x, [side, side, side, outer, inner], [BATCH, 0, height, width]))
  }
  if (inner > FEW_CHANNELS || side !== 3) {
    return graph.float('Conv3DBackpropFilterV2', [x, graph.ints(kernel), dy], sliding(1, 'SAME'))
  }
  // All samples' planes in one stack, with empty ones between the samples.
  const [ofX, ofDy] = [x, dy].map((own, index) =>
    graph.reshape(padded(graph, own, [0, 0, 1, 1, 0, 0, 0, 0, 0, 0]), [BATCH, height, width, kernel[3 + index]]),
  )
  const from = (planes: Ref, first: number): Ref =>
    graph.float('StridedSlice', [planes, ...[first, first - 2, 1].map((value) => graph.ints([value]))], {
      Index: INT32,
      end_mask: { int: Number(first === 2) },
    })
  const middle = from(ofDy, 1)
  const attributes = { strides: { ints: [1, 1, 1, 1] }, padding: 'SAME' }
  const taps = range(side).map((tap) =>
    graph.float('Conv2DBackpropFilter', [from(ofX, tap), graph.ints(kernel.slice(1)), middle], attributes),
  )
  return graph.stack(taps)
}

/** For TF.js, which has no transposed convolution in its graphs: zeros between the voxels, and the kernel turned round. */
function spreadAndConvolve(graph: GraphBuilder, x: Ref, kernel: Ref, { inputs: [{ shape }] }: Node): Ref {
  const [, depth, height, width, channels] = shape
  const runs = [channels, 2 * width * channels, 4 * height * width * channels]
  const spread = runs.reduce((own, run) => padded(graph, graph.reshape(own, [BATCH, run]), [0, 0, 0, run]), x)
  const turned = turnedRound(graph, kernel)
  return graph.float(
    'Conv3D',
    [graph.reshape(spread, [BATCH, 2 * depth, 2 * height, 2 * width, channels]), turned],
    sliding(1, 'SAME'),
  )
}

export function conv3d(
  { graph, isCompiled }: Lowering,
  x: Ref,
  kernel: Ref,
  shape: Shape,
  ofKernel: Shape,
): Required<Lowered> {
  if (isCompiled && suitsPlanes(shape, ofKernel)) return convByPlanes(graph, [x, kernel], shape, ofKernel)
  const attributes = sliding(1, 'SAME')
  return {
    output: graph.float('Conv3D', [x, kernel], attributes),
    backward: (dy) => [
      graph.float('Conv3DBackpropInputV2', [graph.float('Shape', [x]), kernel, dy], attributes),
      graph.isForCpu
        ? kernelGradient(graph, x, dy, ofKernel, shape)
        : graph.float('Conv3DBackpropFilterV2', [x, graph.ints(ofKernel), dy], attributes),
    ],
  }
}

export const volumeRules: Rules<'conv3d' | 'convTranspose3d' | 'groupNorm' | 'pad' | 'total'> = {
  conv3d: (lowering, [x, kernel], { inputs }) => conv3d(lowering, x, kernel, inputs[0].shape, inputs[1].shape),

  convTranspose3d({ graph, isPortable }, [x, kernel], node) {
    if (isPortable) return forInference(node, spreadAndConvolve(graph, x, kernel, node))
    // One voxel too many comes first on each axis, since TensorFlow's own padding would take the last instead.
    const attributes = sliding(2, 'VALID')
    const whole = node.shape.map((size, axis) => (axis % 4 > 0 ? size + 1 : size))
    const ints = { T: INT32 }
    const batch = graph.node('Mul', [graph.float('Shape', [x]), graph.ints([1, 0, 0, 0, 0])], ints)
    const sizes = graph.node('AddV2', [batch, graph.ints(whole.with(0, 0))], ints)
    return {
      output: graph.slice(
        graph.float('Conv3DBackpropInputV2', [sizes, kernel, x], attributes),
        [0, 1, 1, 1, 0],
        node.shape,
      ),
      backward(dy) {
        const ofWhole = padded(graph, dy, [0, 0, 1, 0, 1, 0, 1, 0, 0, 0])
        return [
          graph.float('Conv3D', [ofWhole, kernel], attributes),
          graph.float('Conv3DBackpropFilterV2', [ofWhole, graph.ints(node.inputs[1].shape), x], attributes),
        ]
      },
    }
  },

  groupNorm({ graph }, [x, scale, offset], { shape, attributes: { groups, epsilon } }) {
    const channels = shape[shape.length - 1]
    const voxels = product(shape.slice(1, -1))
    const times = (a: Ref, b: Ref): Ref => graph.float('Mul', [a, b])
    const plus = (a: Ref, b: Ref): Ref => graph.float('AddV2', [a, b])
    const flat = (tensor: Ref): Ref => graph.reshape(tensor, [BATCH, voxels, channels])
    const byChannel = (tensor: Ref): Ref => graph.sum(tensor, [1], true)
    /** From each channel's sum to its group's mean, in every channel of the group. */
    function groupMean(sums: Ref): Ref {
      const own = graph.sum(graph.reshape(sums, [BATCH, channels / groups]), [1], true)
      const shares: Shape = [1, channels / groups]
      return graph.reshape(times(own, graph.filled(shares, groups / channels / voxels)), [BATCH, 1, channels])
    }
    // Each pass over the voxels counts, so whatever can be is worked into one factor and one term for each channel.
    const minus = (a: Ref, b: Ref): Ref => graph.float('Sub', [a, b])
    const own = flat(x)
    const mean = groupMean(byChannel(own))
    const variance = groupMean(byChannel(graph.float('SquaredDifference', [own, mean])))
    const inverse = graph.float('Rsqrt', [plus(variance, graph.scalar(epsilon))])
    const slope = times(inverse, scale)
    return {
      output: graph.reshape(plus(times(own, slope), minus(offset, times(mean, slope))), shape),
      backward(whole) {
        const dy = flat(whole)
        const ofOffset = byChannel(dy)
        const ofScale = times(minus(byChannel(times(dy, own)), times(ofOffset, mean)), inverse)
        const ofSpread = times(groupMean(times(ofScale, slope)), inverse)
        const term = minus(groupMean(times(ofOffset, slope)), times(mean, ofSpread))
        const dx = minus(times(dy, slope), plus(times(own, ofSpread), term))
        return [graph.reshape(dx, shape), graph.sum(ofScale, [0, 1]), graph.sum(ofOffset, [0, 1])]
      },
    }
  },

  pad: ({ graph }, [x], { shape, inputs: [{ shape: before }] }) => ({
    output: padded(
      graph,
      x,
      shape.flatMap((size, axis) => [0, size - before[axis]]),
    ),
    backward: (dy) => [
      graph.slice(
        dy,
        before.map(() => 0),
        before,
      ),
    ],
  }),

  total: ({ graph }, [x], { shape, inputs }) => ({
    output: graph.sum(x, range(inputs[0].shape.length - shape.length)),
    backward: (dy) => [graph.float('BroadcastTo', [dy, graph.float('Shape', [x])])],
  }),
}
