import { constant } from '../engine/arithmetic'
import type { Node } from '../engine/ir'
import { conv, reshape, slice, transpose } from '../engine/ops'
import { TAPS } from '../kernels/kernels'
import { withZerosTo } from './views'

/**
 * From [batch, channels, time] to [batch, time, filters], with `weights` as [9, channels, filters]. Time is folded into
 * rows of the dilation's length, so that a plain convolution down the columns is the dilated one.
 */
export function dilatedConv(signal: Node, dilation: number, weights: Float32Array): Node {
  const [, channels, length] = signal.shape
  const filters = weights.length / TAPS / channels
  const rows = Math.ceil(length / dilation)
  const folded = reshape(transpose(withZerosTo(signal, rows * dilation), [0, 2, 1]), [rows, dilation, channels])
  const outputs = conv(folded, constant([TAPS, 1, channels, filters], weights), {
    strides: [1, 1],
    padding: [
      [4, 4],
      [0, 0],
    ],
  })
  return slice(reshape(outputs, [rows * dilation, filters]), 1, 0, length)
}
