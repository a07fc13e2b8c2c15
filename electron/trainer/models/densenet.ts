// Huang, Liu, van der Maaten and Weinberger, 2017.
import type { Node } from '../engine/ir'
import { concat, globalAveragePool, relu } from '../engine/ops'
import { batchNorm, channelsLast } from '../nn/layers'
import { over } from '../nn/sliding'

const GROWTH = 32

const preactivated = (name: string, x: Node, filters: number, size: number): Node =>
  over.conv(`${name}.conv`, relu(batchNorm(`${name}.norm`, x)), { filters, size })

export const densenet =
  (layers: readonly number[]) =>
  (image: Node): Node => {
    let x = over.maxPool(over.block('stem', channelsLast(image), { filters: 64, size: 7, stride: 2 }), 3, 2, 'same')
    layers.forEach((count, block) => {
      if (block > 0) x = over.averagePool(preactivated(`transition${block}`, x, x.shape[3] / 2, 1), 2)
      for (let layer = 1; layer <= count; layer++) {
        const name = `block${block + 1}.layer${layer}`
        x = concat([x, preactivated(`${name}.second`, preactivated(`${name}.first`, x, 4 * GROWTH, 1), GROWTH, 3)])
      }
    })
    return globalAveragePool(relu(batchNorm('top.norm', x)))
  }
