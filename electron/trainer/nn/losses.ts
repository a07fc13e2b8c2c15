import { abs, exp, log, multiply, plus, subtract } from '../engine/arithmetic'
import type { Node } from '../engine/ir'
import { relu } from '../engine/ops'

/** Value by value, from the logits, in the form that cannot overflow. */
export function binaryCrossEntropy(logits: Node, target: Node): Node {
  const softplus = plus(relu(logits), log(plus(exp(multiply(abs(logits), -1)), 1)))
  return subtract(softplus, multiply(logits, target))
}
