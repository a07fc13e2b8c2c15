// He, Zhang, Ren and Sun, 2016.
import type { Node } from '../engine/ir'
import { globalAveragePool } from '../engine/ops'
import { channelsLast } from '../nn/layers'
import type { Sliding } from '../nn/sliding'

function bottleneck(nn: Sliding, name: string, x: Node, filters: number, stride: number): Node {
  let y = nn.block(`${name}.first`, x, { filters, size: 1, start: 'he' })
  y = nn.block(`${name}.second`, y, { filters, size: 3, stride, start: 'he' })
  return nn.withShortcut(
    name,
    x,
    nn.normedConv(`${name}.third`, y, { filters: 4 * filters, size: 1, start: 'he' }),
    stride,
  )
}

export const resnet =
  (nn: Sliding, blocks: readonly number[], kind: 'plain' | 'bottleneck') =>
  (input: Node): Node => {
    let x = nn.maxPool(nn.block('stem', channelsLast(input), { filters: 64, size: 7, stride: 2 }), 3, 2, 'same')
    blocks.forEach((count, stage) => {
      for (let block = 0; block < count; block++) {
        const name = `stage${stage + 1}.block${block + 1}`
        const filters = 64 << stage
        const stride = stage > 0 && block === 0 ? 2 : 1
        x =
          kind === 'plain'
            ? nn.residual(name, x, { filters, size: 3, stride })
            : bottleneck(nn, name, x, filters, stride)
      }
    })
    return globalAveragePool(x)
  }
