// Losses of a batch of patches. Tensors have their channels last.
import type { VoxelLoss } from '#shared/experiment/segmenting'
import {
  abs,
  divide,
  logSoftmax,
  mean,
  multiply,
  plus,
  square,
  subtract,
  sum,
  total,
  totalByChannel,
} from '../engine/arithmetic'
import type { Node } from '../engine/ir'
import { relu } from '../engine/ops'
import { binaryCrossEntropy } from './losses'

export interface Voxels {
  logits: Node
  /** After the activation. */
  output: Node
  target: Node
  /** These two have one channel. `counts` is 1, or 0 where a voxel is ignored; `weight` also has class and voxel weights. */
  counts: Node
  weight: Node
}

const EPSILON = 1e-5

const atLeast = (x: Node): Node => plus(relu(subtract(x, EPSILON)), EPSILON)

export const weighted = (byVoxel: Node, weight: Node): Node =>
  divide(total(multiply(byVoxel, weight)), atLeast(total(weight)))

/** For each channel, over the whole batch. */
function overlapOf({ output, target, counts }: Voxels): Record<'shared' | 'truth' | 'both', Node> {
  const own = multiply(target, counts)
  const truth = totalByChannel(own)
  return {
    shared: totalByChannel(multiply(output, own)),
    truth,
    both: plus(totalByChannel(multiply(output, counts)), truth),
  }
}

export function softDice(voxels: Voxels): Node {
  const { shared, both } = overlapOf(voxels)
  return divide(multiply(shared, 2), atLeast(both))
}

export const VOXEL_LOSSES: Record<VoxelLoss, (voxels: Voxels) => Node> = {
  'cross-entropy': ({ logits, target, weight }) =>
    multiply(weighted(sum(multiply(logSoftmax(logits), target)), weight), -1),
  bce: ({ logits, target, weight }) => weighted(mean(binaryCrossEntropy(logits, target)), weight),
  dice: (voxels) => subtract(1, total(mean(softDice(voxels)))),
  'generalised-dice'(voxels) {
    const { shared, truth, both } = overlapOf(voxels)
    // A class that the batch lacks weighs as one voxel would. With 1 / epsilon it would drown out the others.
    const rarity = divide(1, plus(relu(subtract(square(truth), 1)), 1))
    return subtract(1, divide(multiply(total(multiply(rarity, shared)), 2), atLeast(total(multiply(rarity, both)))))
  },
  mse: ({ output, target, weight }) => weighted(mean(square(subtract(output, target))), weight),
  l1: ({ output, target, weight }) => weighted(mean(abs(subtract(output, target))), weight),
}
