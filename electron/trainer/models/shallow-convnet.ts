// Schirrmeister and others, 2017: filters in time and then in space, and the logarithm of their power.
import { log, multiply, plus, square } from '../engine/arithmetic'
import type { Initialiser, Node } from '../engine/ir'
import { add, averagePool, bias, conv, dropout, named, NO_PADDING, relu, reshape, slice, variable } from '../engine/ops'
import { batchNorm, flatten } from '../nn/layers'

const FILTERS = 40
const TAPS = 25
/** The pooling window is five strides of 15 points. */
const STRIDE = 15
const STRIDES_A_WINDOW = 5
const LEAST_POWER = 1e-6
const DROPOUT = 0.5

const glorot =
  (fanIn: number, fanOut: number): Initialiser =>
  (random) =>
    (2 * random.uniform() - 1) * Math.sqrt(6 / (fanIn + fanOut))

export function shallowConvNet(signal: Node): Node {
  const [, channels, length] = signal.shape
  const unpadded = { strides: [1, 1], padding: NO_PADDING } as const
  // The electrodes are the rows of an image with one channel.
  const inTime = variable('temporal.kernel', [1, TAPS, 1, FILTERS], glorot(TAPS, TAPS * FILTERS))
  const offsets = variable('temporal.bias', [FILTERS], () => 0)
  const filtered = named('temporal', bias(conv(reshape(signal, [channels, length, 1]), inTime, unpadded), offsets))
  const inSpace = variable(
    'spatial.conv.kernel',
    [channels, 1, FILTERS, FILTERS],
    glorot(channels * FILTERS, channels * FILTERS),
  )
  const mixed = batchNorm('spatial.norm', named('spatial.conv', conv(filtered, inSpace, unpadded)))

  const strides = averagePool(square(mixed), [1, STRIDE])
  const windows = strides.shape[2] - STRIDES_A_WINDOW + 1
  let total = slice(strides, 2, 0, windows)
  for (let shift = 1; shift < STRIDES_A_WINDOW; shift++) total = add(total, slice(strides, 2, shift, windows))
  const floored = plus(relu(plus(multiply(total, 1 / STRIDES_A_WINDOW), -LEAST_POWER)), LEAST_POWER)
  return flatten(dropout('power', named('power', log(floored)), DROPOUT))
}
