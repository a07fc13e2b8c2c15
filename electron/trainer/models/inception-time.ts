// Ismail Fawaz and others, 2020.
import type { Node } from '../engine/ir'
import { add, concat, globalAveragePool, named, relu } from '../engine/ops'
import { batchNorm, channelsLast } from '../nn/layers'
import { along } from '../nn/sliding'

const FILTERS = 32
const SIZES = [40, 20, 10]
const MODULES = 6
const SHORTCUT_EVERY = 3

function inception(name: string, x: Node): Node {
  const narrow = x.shape[3] > 1 ? along.conv(`${name}.bottleneck`, x, { filters: FILTERS, size: 1 }) : x
  const branches = SIZES.map((size) => along.conv(`${name}.conv${size}`, narrow, { filters: FILTERS, size }))
  const pooled = along.conv(`${name}.pooled`, along.maxPool(x, 3, 1, 'same'), { filters: FILTERS, size: 1 })
  return named(name, relu(batchNorm(`${name}.norm`, concat([...branches, pooled]))))
}

export function inceptionTime(signal: Node): Node {
  let x = channelsLast(signal)
  let before = x
  for (let module = 1; module <= MODULES; module++) {
    x = inception(`module${module}`, x)
    if (module % SHORTCUT_EVERY > 0) continue
    before = x = relu(
      add(x, along.normedConv(`shortcut${module / SHORTCUT_EVERY}`, before, { filters: x.shape[3], size: 1 })),
    )
  }
  return globalAveragePool(x)
}
