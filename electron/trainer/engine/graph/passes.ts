// A trace's forward and backward passes, as nodes of a graph.
import { lookUp } from '#shared/errors'
import { BATCH, trainableOf, type Node } from '../ir'
import type { Ref } from './builder'
import { fusionFor } from './fusions'
import type { Fusion, Lowered, Lowering } from './lowering'
import { lowerNode } from './rules/index'
import { ONE_TOWER, type Tower, type Towers } from './towers'

const isPerSample = ({ shape }: Node): boolean => shape[0] === BATCH

export class Passes {
  /** One for each tower, or a single one that they share. */
  private readonly copies = new Map<Node, Lowered[]>()
  /** Unless they replace them, the nodes that these pass over are built too, but nothing fetches them. */
  private readonly fusions = new Map<Node, Fusion | undefined>()

  constructor(
    private readonly lowering: Lowering,
    private readonly towers: Towers = ONE_TOWER,
  ) {
    const { nodes } = lowering.trace
    if (lowering.tunedFor) for (const node of nodes) this.fusions.set(node, fusionFor(node, lowering))
    const replaced = new Set([...this.fusions.values()].flatMap((fusion) => fusion?.replaces ?? []))
    for (const node of nodes.filter((own) => !replaced.has(own))) {
      const copies = isPerSample(node)
        ? towers.all.map((tower, index) => this.lowerOn(tower, index, node))
        : [
            lowerNode(
              lowering,
              node.inputs.map((input) => this.valueOf(input)),
              node,
            ),
          ]
      this.copies.set(node, copies)
    }
  }

  /** For the whole batch. */
  valueOf(node: Node): Ref {
    const parts = lookUp(this.copies, node).map(({ output }) => output)
    return isPerSample(node) ? this.towers.join(parts) : parts[0]
  }

  /** Of the loss, for each weight that it depends on. */
  gradients(): Record<string, Ref> {
    const { graph, trace } = this.lowering
    const { towers } = this
    const parts = new Map<Node, Ref[][]>([[trace.outputs.loss, [[graph.scalar(1)]]]])
    const placeOf = (node: Node, copy: number): Tower => (isPerSample(node) ? towers.all[copy] : ONE_TOWER.all[0])
    function add(node: Node, copy: number, part: Ref): void {
      const all = parts.get(node) ?? []
      ;(all[copy] ??= []).push(part)
      parts.set(node, all)
    }
    const sums = new Map<Node, Ref>()
    for (const node of trace.nodes.toReversed()) {
      this.copies.get(node)?.forEach(({ backward }, copy) => {
        const own = parts.get(node)?.[copy]
        const place = placeOf(node, copy)
        if (!own) return
        const dy = place.on(() => own.reduce((all, part) => graph.float('AddV2', [all, part])))
        sums.set(node, dy)
        for (const [index, part] of place.on(() => backward?.(dy) ?? []).entries()) {
          const input = this.inputsOf(node)[index]
          if (!isPerSample(input)) add(input, 0, part)
          else if (isPerSample(node)) add(input, copy, part)
          else towers.all.forEach((tower, other) => add(input, other, tower.takeGradient(part)))
        }
      })
    }
    const reached = trainableOf(trace).filter((weight) => sums.has(weight))
    return Object.fromEntries(reached.map((weight) => [weight.attributes.name, lookUp(sums, weight)]))
  }

  private inputsOf(node: Node): readonly Node[] {
    return (this.fusions.get(node) ?? node).inputs
  }

  private lowerOn(tower: Tower, index: number, node: Node): Lowered {
    const { lowering } = this
    if (node.op === 'input') return { output: tower.take(lowering.source(node.attributes.name)) }
    const inputs = this.inputsOf(node).map((input) => lookUp(this.copies, input)[isPerSample(input) ? index : 0].output)
    const own: Lowering = {
      ...lowering,
      subtractLater: (variable, amount) => lowering.subtractLater(variable, tower.weigh(amount)),
    }
    return tower.on(() => this.fusions.get(node)?.lower(own, inputs) ?? lowerNode(own, inputs, node))
  }
}
