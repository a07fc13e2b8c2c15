// MobileNet V2: Sandler and others, 2018.
import { relu6 } from '../engine/arithmetic'
import type { Node } from '../engine/ir'
import { add, globalAveragePool, named } from '../engine/ops'
import { batchNorm, channelsLast } from '../nn/layers'
import { over } from '../nn/sliding'

/** Expansion, width, blocks, and the first block's stride. */
const STAGES = [
  [1, 16, 1, 1],
  [6, 24, 2, 2],
  [6, 32, 3, 2],
  [6, 64, 4, 2],
  [6, 96, 3, 1],
  [6, 160, 3, 2],
  [6, 320, 1, 1],
]

function invertedResidual(name: string, x: Node, expansion: number, filters: number, stride: number): Node {
  const wide =
    expansion > 1 ? relu6(over.normedConv(`${name}.expand`, x, { filters: expansion * x.shape[3], size: 1 })) : x
  const mixed = relu6(batchNorm(`${name}.depthwise.norm`, over.depthwise(`${name}.depthwise.conv`, wide, 3, stride)))
  const y = over.normedConv(`${name}.project`, mixed, { filters, size: 1 })
  return stride === 1 && x.shape[3] === filters ? named(name, add(x, y)) : y
}

export function mobilenetV2(image: Node): Node {
  let x = relu6(over.normedConv('stem', channelsLast(image), { filters: 32, size: 3, stride: 2 }))
  STAGES.forEach(([expansion, filters, blocks, stride], stage) => {
    for (let block = 0; block < blocks; block++) {
      x = invertedResidual(`stage${stage + 1}.block${block + 1}`, x, expansion, filters, block === 0 ? stride : 1)
    }
  })
  return globalAveragePool(relu6(over.normedConv('top', x, { filters: 1280, size: 1 })))
}
