import type { Node } from '../engine/ir'
import { tanh } from '../engine/ops'
import { dense, flatten } from '../nn/layers'

export const mlp = (input: Node): Node =>
  [128, 64, 64].reduce((x, units, index) => tanh(dense(`hidden${index + 1}`, x, units)), flatten(input))
