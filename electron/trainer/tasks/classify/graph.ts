import type { Node } from '../../engine/ir'
import { crossEntropy, input, softmax } from '../../engine/ops'
import { classHead } from '../../nn/heads'
import type { OwnCode } from '../../own/own-code'
import { featuresOf, withLoss, type ModelSettings, type Outputs, type Problem, type TaskGraph } from '../graph'

export function classifier(settings: ModelSettings, features: Node, { classes }: Problem, own?: OwnCode): Outputs {
  const logits = classHead(features, classes, settings.model)
  const target = input('target', [classes])
  return { probabilities: softmax(logits), ...withLoss(crossEntropy(logits, target), logits, target, own) }
}

export const classifyGraph: TaskGraph = {
  build: (settings, signal, problem, own) => classifier(settings, featuresOf(settings, signal, own), problem, own),
}
