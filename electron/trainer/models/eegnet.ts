// Lawhern and others, 2018: EEGNet-8,2, without its limits on the weights' norms.
import { elu } from '../engine/arithmetic'
import type { Node } from '../engine/ir'
import { depthwiseConv, dropout, named, NO_PADDING, reshape, variable } from '../engine/ops'
import { batchNorm, flatten, uniformByFanIn } from '../nn/layers'
import { along } from '../nn/sliding'

const TEMPORAL = 8
const DEPTH = 2
const DROPOUT = 0.25

export function eegnet(signal: Node): Node {
  const [, channels, length] = signal.shape
  // The electrodes are the rows of an image with one channel.
  let x = along.normedConv('temporal', reshape(signal, [channels, length, 1]), { filters: TEMPORAL, size: 64 })
  const spatial = variable('spatial.conv.kernel', [channels, 1, TEMPORAL, DEPTH], uniformByFanIn(channels))
  x = batchNorm(
    'spatial.norm',
    named('spatial.conv', depthwiseConv(x, spatial, { strides: [1, 1], padding: NO_PADDING })),
  )
  x = dropout('spatial', along.averagePool(elu(x), 4), DROPOUT)
  x = along.normedConv('separable', along.depthwise('separable.depthwise', x, 16), {
    filters: TEMPORAL * DEPTH,
    size: 1,
  })
  return flatten(dropout('separable', along.averagePool(elu(x), 8), DROPOUT))
}
