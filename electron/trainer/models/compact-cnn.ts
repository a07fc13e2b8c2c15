// Small enough to train on a processor beside the other members of a blend.
import type { Node } from '../engine/ir'
import { globalAveragePool } from '../engine/ops'
import { channelsLast } from '../nn/layers'
import { along, over } from '../nn/sliding'

const BLOCKS = [
  { filters: 32, size: 7 },
  { filters: 64, size: 5 },
  { filters: 64, size: 5 },
  { filters: 128, size: 3 },
]
/** A block halves the length while it is above this. */
const SHORTEST = 32

export const compactCnn = (signal: Node): Node =>
  globalAveragePool(
    BLOCKS.reduce(
      (x, block, index) => along.block(`block${index + 1}`, x, { ...block, stride: x.shape[2] > SHORTEST ? 2 : 1 }),
      channelsLast(signal),
    ),
  )

const STAGES = [[32], [64, 64], [128, 128]]
/** The first layer shrinks an image to about this many pixels, so that a large one takes little longer than a small one. */
const WORKING_PIXELS = 40 ** 2

export function compactCnn2d(image: Node): Node {
  const [, , height, width] = image.shape
  const stride = Math.max(1, Math.round(Math.sqrt((height * width) / WORKING_PIXELS)))
  let x = over.block('stem', channelsLast(image), { filters: 32, size: Math.max(3, stride + 1), stride })
  STAGES.forEach((widths, stage) => {
    if (stage > 0) x = over.maxPool(x, 2, 2, 'end')
    widths.forEach((filters, index) => (x = over.block(`stage${stage + 1}.block${index + 1}`, x, { filters, size: 3 })))
  })
  return globalAveragePool(x)
}
