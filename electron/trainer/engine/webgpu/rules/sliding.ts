// The ops whose windows slide over images and volumes.
import type { Node, Padding, Pair, Shape } from '../../ir'
import { NO_PADDING } from '../../ops'
import { convolve, inputGradient, kernelGradient } from '../kernels/conv'
import type { Sliding } from '../kernels/sliding'
import { averagePool, depthwise, maxPool } from '../kernels/windows'
import { shapeLike, type Lowered, type Rules } from '../lowering'
import type { Plan } from '../plan'
import type { Value } from '../value'

const overImage = (node: Node, window: Shape, { strides, padding }: { strides: Pair; padding: Padding }): Sliding => ({
  input: [1, ...node.inputs[0].shape.slice(1, 3)],
  output: [1, ...node.shape.slice(1, 3)],
  window: [1, ...window.slice(0, 2)],
  strides: [1, ...strides],
  before: [0, padding[0][0], padding[1][0]],
})

const overVolume = (input: Shape, output: Shape, [side]: Shape, stride: number): Sliding => ({
  input: input.slice(1, 4),
  output: output.slice(1, 4),
  window: [side, side, side],
  strides: [stride, stride, stride],
  before: [side >> 1, side >> 1, side >> 1],
})

const convolution = (plan: Plan, [x, kernel]: readonly Value[], sliding: Sliding, node: Node): Lowered => ({
  output: convolve(plan, x, kernel, sliding, shapeLike(node, x)),
  backward: (dy) => [
    inputGradient(plan, dy, kernel, sliding, x.shape),
    kernelGradient(plan, x, dy, sliding, kernel.shape),
  ],
})

export const slidingRules: Rules<'conv' | 'conv3d' | 'convTranspose3d' | 'depthwiseConv' | 'maxPool' | 'averagePool'> =
  {
    conv: ({ plan }, inputs, node) =>
      convolution(plan, inputs, overImage(node, inputs[1].shape, node.attributes), node),

    conv3d: ({ plan }, inputs, node) =>
      convolution(plan, inputs, overVolume(node.shape, node.shape, inputs[1].shape, 1), node),

    /** It is the input's gradient of the convolution that halves its output. */
    convTranspose3d({ plan }, [x, kernel], node) {
      const sliding = overVolume(node.shape, x.shape, kernel.shape, 2)
      return {
        output: inputGradient(plan, x, kernel, sliding, shapeLike(node, x)),
        backward: (dy) => [
          convolve(plan, dy, kernel, sliding, x.shape),
          kernelGradient(plan, dy, x, sliding, kernel.shape),
        ],
      }
    },

    depthwiseConv: ({ plan }, [x, kernel], node) =>
      depthwise(plan, x, kernel, overImage(node, kernel.shape, node.attributes), shapeLike(node, x)),

    maxPool: ({ plan }, [x], node) =>
      maxPool(plan, x, overImage(node, node.attributes.window, node.attributes), shapeLike(node, x)),

    averagePool({ plan }, [x], node) {
      const { window } = node.attributes
      return averagePool(plan, x, overImage(node, window, { strides: window, padding: NO_PADDING }), shapeLike(node, x))
    },
  }
