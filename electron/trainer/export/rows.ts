// What the steps of an export's preprocessing share. They convolve a signal as an image with a row for each channel.
import { square } from '../engine/arithmetic'
import type { Node, Pair, Shape } from '../engine/ir'
import { add, conv, reshape, slice } from '../engine/ops'

/** Gives the same node for the same name, so that the folds of an average share what is not fitted. */
export type Kernels = (name: string, shape: Shape, valueAt: (index: number) => number) => Node

export const rowsOf = (x: Node): Node => reshape(x, [x.shape[1], x.shape[2], 1])

export const alongRows = (x: Node, kernel: Node, stride = 1, padding: Pair = [0, 0]): Node =>
  conv(x, kernel, { strides: [1, stride], padding: [[0, 0], padding] })

/** Of an image whose channels are all the real parts, then all the imaginary ones. */
export function powers(x: Node): Node {
  const squares = square(x)
  const half = x.shape[3] / 2
  return add(slice(squares, 3, 0, half), slice(squares, 3, half, half))
}
