import { add, crossEntropy, input, reverseGradient, weightedMean } from '../../engine/ops'
import { domainHead } from '../../nn/heads'
import { classifier, classifyGraph } from '../classify/graph'
import { featuresOf, type TaskGraph } from '../graph'

export const adaptGraph: TaskGraph = {
  /** Source and target go through as one batch, in which the target's rows have a class weight of 0. */
  build(settings, signal, problem, own) {
    const features = featuresOf(settings, signal, own)
    const { domains = 2 } = problem
    const outputs = classifier(settings, features, problem, own)
    const logits = domainHead(reverseGradient(features, input('reversal', [1])), domains)
    const losses = crossEntropy(logits, input('domainTarget', [domains]))
    const sourceDomainLoss = weightedMean(losses, input('isSource', []))
    const targetDomainLoss = weightedMean(losses, input('isTarget', []))
    return {
      ...outputs,
      sourceDomainLoss,
      targetDomainLoss,
      loss: add(outputs.loss, add(sourceDomainLoss, targetDomainLoss)),
    }
  },
  buildForUse: classifyGraph.build,
  // Each source sample comes with one of the target.
  rowsPerSample: () => 2,
}
