import type { Node } from '../engine/ir'
import { globalAveragePool } from '../engine/ops'
import { channelsLast } from '../nn/layers'
import { along } from '../nn/sliding'

export function fcn(signal: Node): Node {
  let x = channelsLast(signal)
  x = along.block('block1', x, { filters: 128, size: 8 })
  x = along.block('block2', x, { filters: 256, size: 5 })
  x = along.block('block3', x, { filters: 128, size: 3 })
  return globalAveragePool(x)
}
