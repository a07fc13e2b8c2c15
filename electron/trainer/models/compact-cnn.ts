// Small enough to train on a processor beside the other members of a blend.
import type { Node } from '../engine/ir'
import { globalAveragePool } from '../engine/ops'
import { channelsLast } from '../nn/layers'
import { along } from '../nn/sliding'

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
