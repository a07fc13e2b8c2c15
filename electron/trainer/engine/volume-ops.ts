// Builders of the nodes on volumes, [batch, depth, height, width, channels].
import { BATCH, type Node, type OpAttributes, type Shape } from './ir'
import { concat, expectShapes, maxPool, NO_PADDING, reshape } from './ops'

/** Keeps the size. The kernel is [side, side, side, input channels, output channels], with an odd side. */
export function conv3d(x: Node, kernel: Node): Node {
  expectShapes(x.shape.length === 5 && x.shape[4] === kernel.shape[3] && kernel.shape[0] % 2 === 1, 'conv3d', x, kernel)
  return { op: 'conv3d', inputs: [x, kernel], shape: x.shape.with(4, kernel.shape[4]), attributes: {} }
}

/** Doubles the size, as PyTorch's with stride 2, padding 1 and output padding 1. The kernel is [3, 3, 3, output, input]. */
export function convTranspose3d(x: Node, kernel: Node): Node {
  expectShapes(x.shape.length === 5 && x.shape[4] === kernel.shape[4], 'convTranspose3d', x, kernel)
  const shape = [BATCH, ...x.shape.slice(1, 4).map((size) => 2 * size), kernel.shape[3]]
  return { op: 'convTranspose3d', inputs: [x, kernel], shape, attributes: {} }
}

/** Of an image too. */
export function groupNorm(x: Node, scale: Node, offset: Node, attributes: OpAttributes['groupNorm']): Node {
  expectShapes(
    x.shape.length >= 4 && x.shape.at(-1) === scale.shape[0] && scale.shape[0] % attributes.groups === 0,
    'groupNorm',
    x,
    scale,
  )
  return { op: 'groupNorm', inputs: [x, scale, offset], shape: x.shape, attributes }
}

/** With zeros at the far end of each axis. */
export function pad(x: Node, sampleShape: Shape): Node {
  const shape = [BATCH, ...sampleShape]
  return shape.join() === x.shape.join() ? x : { op: 'pad', inputs: [x], shape, attributes: {} }
}

/** Halves even sides. It is two poolings of images, which every device and format has. */
export function maxPool3d(x: Node): Node {
  const [, depth, height, width, channels] = x.shape
  expectShapes(x.shape.length === 5 && [depth, height, width].every((size) => size % 2 === 0), 'maxPool3d', x)
  const pool = (image: Node, columns: number): Node =>
    maxPool(image, { window: [2, columns], strides: [2, columns], padding: NO_PADDING })
  const planes = pool(reshape(x, [depth * height, width, channels]), 2)
  return reshape(pool(reshape(planes, [depth, (height * width) / 4, channels]), 1), [
    depth / 2,
    height / 2,
    width / 2,
    channels,
  ])
}

/** For a lowering that can do without the large copy. */
export const upsampledFrom = new WeakMap<Node, Node>()

/** Repeats each voxel, row and plane. The gradient of TensorFlow's own resize is not deterministic on a GPU. */
export function upsample3d(x: Node): Node {
  const [, depth, height, width, channels] = x.shape
  expectShapes(x.shape.length === 5, 'upsample3d', x)
  const twice = (runs: Node): Node => concat([runs, runs])
  const rows = twice(reshape(twice(x), [depth * height, 2 * width * channels]))
  const planes = twice(reshape(rows, [depth, 4 * height * width * channels]))
  const doubled = reshape(planes, [2 * depth, 2 * height, 2 * width, channels])
  upsampledFrom.set(doubled, x)
  return doubled
}
