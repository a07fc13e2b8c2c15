import type { Node } from '../engine/ir'
import { concat, globalAveragePool } from '../engine/ops'
import { channelsLast } from '../nn/layers'
import type { Sliding } from '../nn/sliding'

export const multiScaleResnet =
  (nn: Sliding, firstSize: number, widths: readonly number[]) =>
  (input: Node): Node => {
    const stem = nn.maxPool(
      nn.block('stem', channelsLast(input), { filters: 64, size: firstSize, stride: 2 }),
      3,
      2,
      'same',
    )
    const branch = (size: number): Node =>
      widths.reduce(
        (x, filters, index) =>
          nn.residual(`branch${size}.block${index + 1}`, x, { filters, size, stride: index > 0 ? 2 : 1 }),
        stem,
      )
    return concat([3, 5, 7].map((size) => globalAveragePool(branch(size))))
  }
