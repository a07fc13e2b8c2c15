// A forest as a graph. Level by level, it works out how much of a sample reaches every node of every tree.
import { range } from '#shared/arrays'
import { clip, constant, multiply, plus, subtract, sum } from '../../engine/arithmetic'
import type { Node } from '../../engine/ir'
import { concat, gather, reshape, slice } from '../../engine/ops'
import { STORED, type Tree } from './forest'

/** A node, and the column of its level's tensor that says how much reaches it. */
interface Reached {
  tree: Tree
  node: number
  column: number
}

const fieldOf = ({ tree, node }: Reached, field: number): number => tree.nodes[node * STORED.width + field]

export function forestGraph(trees: readonly Tree[], features: Node, outputs: number): Node {
  const levels = [plus(multiply(slice(features, 1, 0, 1), 0), 1)]
  const byOutput = range(outputs).map(() => ({ columns: [] as number[], values: [] as number[] }))
  let before = 0
  for (let level = trees.map((tree): Reached => ({ tree, node: 0, column: 0 })); level.length > 0;) {
    for (const leaf of level.filter((own) => fieldOf(own, STORED.feature) < 0)) {
      for (const entry of range(fieldOf(leaf, STORED.entries))) {
        const at = 2 * (fieldOf(leaf, STORED.firstEntry) + entry)
        byOutput[leaf.tree.entries[at]].columns.push(before + leaf.column)
        byOutput[leaf.tree.entries[at]].values.push(leaf.tree.entries[at + 1] / trees.length)
      }
    }
    const splits = level.filter((own) => fieldOf(own, STORED.feature) >= 0)
    if (splits.length === 0) break
    const all = (field: number): number[] => splits.map((split) => fieldOf(split, field))
    const row = (field: number): Node => constant([1, splits.length], all(field))
    const gaps = subtract(gather(features, 1, all(STORED.feature)), row(STORED.threshold))
    const above = levels[levels.length - 1]
    const reached = gather(
      above,
      1,
      splits.map(({ column }) => column),
    )
    const right = multiply(reached, clip(plus(multiply(gaps, row(STORED.slope)), 0.5), 0, 1))
    before += above.shape[1]
    levels.push(concat([subtract(reached, right), right]))
    level = [0, 1].flatMap((side) =>
      splits.map((split, index) => ({
        tree: split.tree,
        node: fieldOf(split, STORED.left) + side,
        column: side * splits.length + index,
      })),
    )
  }

  // Each output gets as many terms, and the spare ones weigh 0.
  const terms = byOutput.reduce((most, { columns }) => Math.max(most, columns.length), 1)
  const padded = (list: 'columns' | 'values'): number[] =>
    byOutput.flatMap((own) => range(terms).map((term) => own[list][term] ?? 0))
  const leaves = multiply(
    gather(concat(levels), 1, padded('columns')),
    constant([1, outputs * terms], padded('values')),
  )
  return reshape(sum(reshape(leaves, [outputs, terms])), [outputs])
}
