// The layers of a U-Net on images, [batch, height, width, channels].
import type { Node } from '../engine/ir'
import * as ops from '../engine/ops'
import { uniformByFanIn } from './layers'
import { over } from './sliding'
import { through, type UnetLayers } from './volumes'

/** With a kernel of 2 x 2 and a stride of 2, each pixel gives a block of four. So it is a pointwise convolution, laid out anew. */
function convTranspose(name: string, x: Node, filters: number): Node {
  const [, height, width, channels] = x.shape
  const initialise = uniformByFanIn(4 * filters)
  const kernel = ops.variable(`${name}.kernel`, [1, 1, channels, 4 * filters], initialise)
  const blocks = ops.conv(x, kernel, { strides: [1, 1], padding: ops.NO_PADDING })
  const rows = ops.transpose(ops.reshape(blocks, [height, width, 2, 2 * filters]), [0, 1, 3, 2, 4])
  const doubled = ops.reshape(rows, [2 * height, 2 * width, filters])
  return ops.named(name, ops.bias(doubled, ops.variable(`${name}.bias`, [filters], initialise)))
}

/** Repeats each pixel and row. */
function upsample(x: Node): Node {
  const [, height, width, channels] = x.shape
  ops.expectShapes(x.shape.length === 4, 'upsample', x)
  const rows = ops.reshape(ops.concat([x, x]), [height, 2 * width * channels])
  return ops.reshape(ops.concat([rows, rows]), [2 * height, 2 * width, channels])
}

export const across: UnetLayers = {
  conv: (name, x, options) => over.conv(name, x, options),
  convTranspose,
  groupNorm: through.groupNorm,
  maxPool: (x) => over.maxPool(x, 2),
  upsample,
}
