import { reachOf } from '../../../datasets/conversations/packing'
import { multiply } from '../../engine/arithmetic'
import { crossEntropy, input } from '../../engine/ops'
import { oneHot } from '../../engine/sequence-ops'
import { flatGru, hred } from '../../models/conversations'
import { withLoss, type TaskGraph } from '../graph'

export const suggestGraph: TaskGraph = {
  build({ model }, _, { classes, reach = reachOf([]) }, own) {
    const { logits, ...steps } = (model.name === 'hred' ? hred : flatGru)(model, classes, reach)
    const target = oneHot(input('target', []), classes)
    return { ...steps, ...withLoss(multiply(crossEntropy(logits, target), Math.LOG2E), logits, target, own) }
  },
  // A conversation has a row a token.
  rowsPerSample: ({ length }) => length,
  trainsOnLossAlone: true,
}
