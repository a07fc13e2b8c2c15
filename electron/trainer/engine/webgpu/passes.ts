// Records a trace's forward and backward passes in a plan.
import { lookUp } from '#shared/errors'
import { trace as traceOf, type Node, type Variable } from '../ir'
import { added } from './kernels/pointwise'
import type { Lowered, Lowering } from './lowering'
import { lowerNode } from './rules/index'
import { filled, type Value } from './value'

export class Passes {
  private readonly lowered = new Map<Node, Lowered>()

  constructor(private readonly lowering: Lowering) {}

  /** Records what these need, and is not recorded yet. */
  forward(outputs: readonly Node[]): Value[] {
    const nodes = traceOf(Object.fromEntries(outputs.entries())).nodes.filter((node) => !this.lowered.has(node))
    const readers = new Map<Node, number>()
    for (const input of nodes.flatMap(({ inputs }) => [...new Set(inputs)])) {
      readers.set(input, (readers.get(input) ?? 0) + 1)
    }
    for (const node of nodes) {
      const lowered = lowerNode(this.lowering, node.inputs.map(this.valueOf), node)
      // Each reader would work it out again.
      if ((readers.get(node) ?? 0) > 1 && node.op !== 'constant' && node.op !== 'oneHot') {
        this.lowering.plan.store(lowered.output)
      }
      this.lowered.set(node, lowered)
    }
    return outputs.map(this.valueOf)
  }

  /** The gradient of the loss for each of these weights. */
  backward(loss: Node, weights: readonly Variable[]): Value[] {
    const { nodes } = traceOf({ loss })
    const matters = new Set<Node>(weights)
    for (const node of nodes) if (node.inputs.some((input) => matters.has(input))) matters.add(node)
    const parts = new Map<Node, Value[]>([[loss, [filled([], 1)]]])
    for (const node of nodes.toReversed()) {
      const own = parts.get(node)
      if (!own || !matters.has(node)) continue
      lookUp(this.lowered, node)
        .backward?.(added(own))
        .forEach((part, index) => parts.set(node.inputs[index], [...(parts.get(node.inputs[index]) ?? []), part]))
    }
    return weights.map((weight) => added(parts.get(weight) ?? [filled(weight.shape, 0)]))
  }

  private readonly valueOf = (node: Node): Value => lookUp(this.lowered, node).output
}
