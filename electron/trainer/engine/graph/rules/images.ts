// The ops on images, as TensorFlow nodes with their gradients.
import { range, sum } from '#shared/arrays'
import { asVariable, BATCH, learnsStatistics, type Node } from '../../ir'
import { FLOAT, outputOf, type Ref } from '../builder'
import { conv, perAxis, perSide } from './conv'
import type { Lowering, Rules } from '../lowering'

/** Has the step move a batch norm's running mean and variance towards those of the batch. */
export function followStatistics(
  lowering: Lowering,
  node: Node<'batchNorm'>,
  running: readonly Ref[],
  found: readonly Ref[],
): void {
  const { graph } = lowering
  running.forEach((statistic, index) => {
    const gap = graph.float('Sub', [statistic, found[index]])
    const amount = graph.float('Mul', [gap, graph.scalar(node.attributes.momentum)])
    lowering.subtractLater(asVariable(node.inputs[3 + index]), amount)
  })
}

export const imageRules: Rules<
  'conv' | 'depthwiseConv' | 'bias' | 'batchNorm' | 'maxPool' | 'averagePool' | 'globalAveragePool'
> = {
  conv,

  batchNorm(lowering, [x, scale, offset, ...running], node) {
    const { graph } = lowering
    const training = lowering.training && learnsStatistics(lowering.trace, node)
    const attributes = { U: FLOAT, epsilon: { float: node.attributes.epsilon }, is_training: training }
    const unused = graph.float('Fill', [graph.ints([0]), graph.scalar(0)])
    const output = graph.float(
      'FusedBatchNormV3',
      [x, scale, offset, ...(training ? [unused, unused] : running)],
      attributes,
    )
    if (!training) {
      // By hand, since the fused gradient for fixed statistics throws on a GPU when determinism is on.
      const spread = (): Ref => graph.float('AddV2', [running[1], graph.scalar(node.attributes.epsilon)])
      const slope = (): Ref => graph.float('Mul', [scale, graph.float('Rsqrt', [spread()])])
      return { output, backward: (dy) => [graph.float('Mul', [dy, slope()])] }
    }

    followStatistics(lowering, node, running, [outputOf(output, 1), outputOf(output, 2)])
    return {
      output,
      backward(dy) {
        const saved = [3, 4, 5].map((index) => outputOf(output, index))
        const gradients = graph.float('FusedBatchNormGradV3', [dy, x, scale, ...saved], attributes)
        return range(3).map((index) => outputOf(gradients, index))
      },
    }
  },

  maxPool({ graph }, [x], { inputs, attributes: { window, strides, padding } }) {
    const attributes = { ksize: perAxis(window), strides: perAxis(strides), padding: 'VALID' }
    const isPadded = sum(padding.flat()) > 0
    const padded = isPadded
      ? graph.float('PadV2', [x, graph.ints(perSide(padding), [4, 2]), graph.scalar(-Infinity)])
      : x
    const output = graph.float('MaxPool', [padded], attributes)
    return {
      output,
      backward(dy) {
        const gradient = graph.float('MaxPoolGrad', [padded, output, dy], attributes)
        return [isPadded ? graph.slice(gradient, [0, padding[0][0], padding[1][0], 0], inputs[0].shape) : gradient]
      },
    }
  },

  globalAveragePool({ graph }, [x], { inputs }) {
    const [, height, width, channels] = inputs[0].shape
    return {
      output: graph.float('Mean', [x, graph.ints([1, 2])]),
      backward(dy) {
        const share = graph.float('Mul', [
          graph.reshape(dy, [BATCH, 1, 1, channels]),
          graph.scalar(1 / (height * width)),
        ])
        return [graph.float('Tile', [share, graph.ints([1, height, width, 1])])]
      },
    }
  },

  depthwiseConv({ graph }, [x, kernel], { inputs, attributes: { strides, padding } }) {
    const attributes = { strides: perAxis(strides), padding: 'VALID' }
    const padded = graph.float('Pad', [x, graph.ints(perSide(padding), [4, 2])])
    return {
      output: graph.float('DepthwiseConv2dNative', [padded, kernel], attributes),
      backward(dy) {
        const whole = graph.float(
          'DepthwiseConv2dNativeBackpropInput',
          [graph.float('Shape', [padded]), kernel, dy],
          attributes,
        )
        return [
          graph.slice(whole, [0, padding[0][0], padding[1][0], 0], inputs[0].shape),
          graph.float('DepthwiseConv2dNativeBackpropFilter', [padded, graph.ints(inputs[1].shape), dy], attributes),
        ]
      },
    }
  },

  bias: ({ graph }, inputs, { shape }) => ({
    output: graph.float('BiasAdd', inputs),
    backward: (dy) => [dy, graph.sum(dy, range(shape.length - 1))],
  }),

  averagePool({ graph }, [x], { attributes: { window } }) {
    const attributes = { ksize: perAxis(window), strides: perAxis(window), padding: 'VALID' }
    return {
      output: graph.float('AvgPool', [x], attributes),
      backward: (dy) => [graph.float('AvgPoolGrad', [graph.float('Shape', [x]), dy], attributes)],
    }
  },
}
