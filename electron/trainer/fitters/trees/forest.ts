// Grown trees as they are stored, and how a sample goes down them.
import type { Matrix } from '../../kernels/matrix'

/**
 * A node is four numbers. For a split: its feature, its left child, which the right one follows, its threshold, and 1 over
 * the width of the ramp along which a sample passes from left to right. For a leaf: −1, and its first entry and their count.
 */
export const STORED = { feature: 0, left: 1, threshold: 2, slope: 3, firstEntry: 1, entries: 2, width: 4 } as const

export interface Tree {
  /** Children come after their parents. */
  nodes: Float32Array
  /** Pairs of an output and its mean in the leaf, where that is not 0. */
  entries: Float32Array
}

/** One tree after the other. `sizes` has each one's length of nodes, and then of entries. */
export type Forest = Tree & { sizes: Float32Array }

export function treesOf({ nodes, entries, sizes }: Forest): Tree[] {
  const trees: Tree[] = []
  for (let at = 0, node = 0, entry = 0; at < sizes.length; node += sizes[at], entry += sizes[at + 1], at += 2) {
    trees.push({
      nodes: nodes.subarray(node, node + sizes[at]),
      entries: entries.subarray(entry, entry + sizes[at + 1]),
    })
  }
  return trees
}

/** Adds `weight` times the leaves that the sample reaches from `node`. Its features begin at `first`. */
function descend(
  tree: Tree,
  node: number,
  weight: number,
  features: Float32Array,
  first: number,
  sums: Float64Array,
): void {
  const { nodes, entries } = tree
  let at = node * STORED.width
  while (nodes[at + STORED.feature] >= 0) {
    const left = nodes[at + STORED.left]
    if (!(left * STORED.width > at)) throw new Error('A stored tree leads back to its own root.')
    const right =
      (features[first + nodes[at + STORED.feature]] - nodes[at + STORED.threshold]) * nodes[at + STORED.slope] + 0.5
    if (right > 0 && right < 1) {
      descend(tree, left + 1, weight * right, features, first, sums)
      weight *= 1 - right
    }
    at = (left + Number(right >= 1)) * STORED.width
  }
  const start = 2 * nodes[at + STORED.firstEntry]
  const end = Math.min(entries.length, start + 2 * nodes[at + STORED.entries])
  for (let entry = start; entry < end; entry += 2) sums[entries[entry]] += weight * entries[entry + 1]
}

/** The mean over the trees, into `into`. */
export function predictWith(trees: readonly Tree[], features: Matrix, into: Matrix): void {
  const sums = new Float64Array(into.rows * into.columns)
  const rows = Array.from({ length: into.rows }, (_, row) =>
    sums.subarray(row * into.columns, (row + 1) * into.columns),
  )
  // Tree by tree, so that each stays in the cache.
  for (const tree of trees) {
    for (let row = 0; row < rows.length; row++) {
      descend(tree, 0, 1 / trees.length, features.values, row * features.rowStride, rows[row])
    }
  }
  into.values.set(sums)
}
