import { USUAL_THRESHOLD } from '#shared/tasks/multilabel/ranking'
import { mean, multiply, plus, sigmoid } from '../../engine/arithmetic'
import { input, reshape, variable } from '../../engine/ops'
import { classHead } from '../../nn/heads'
import { binaryCrossEntropy } from '../../nn/losses'
import { featuresOf, withLoss, type TaskGraph } from '../graph'

/** Kept with the weights, so that an export decides as the scored model did. */
export const THRESHOLDS = 'label.thresholds'

export const multilabelGraph: TaskGraph = {
  build(settings, signal, { classes: labels }, own) {
    const logits = classHead(featuresOf(settings, signal, own), labels, settings.model)
    const target = input('target', [labels])
    const probabilities = sigmoid(logits)
    // An output has a row for each sample.
    const thresholds = plus(
      multiply(probabilities, 0),
      variable(THRESHOLDS, [1, labels], () => USUAL_THRESHOLD, false),
    )
    const losses = reshape(mean(binaryCrossEntropy(logits, target)), [])
    return { probabilities, thresholds, ...withLoss(losses, logits, target, own) }
  },
}
