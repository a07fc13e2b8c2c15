import type { GraphBuilder, Ref } from '../builder'
import type { Lowered } from '../lowering'

/** Adds the values at one place, times a matrix, to another place. */
export type Link = Record<'from' | 'to' | 'matrix', number>

export interface Linking {
  /** In the order of their matrices. */
  links: readonly Link[]
  /** How many places the input and the output have, and how many matrices there are. */
  counts: Link
}

export const ONE_MATRIX: Linking = { links: [{ from: 0, to: 0, matrix: 0 }], counts: { from: 1, to: 1, matrix: 1 } }

/** From [rows, places, channels] and [matrices, channels, filters] to [rows, places, filters]. */
export function linkedProducts(
  graph: GraphBuilder,
  [x, weights]: readonly Ref[],
  { links, counts }: Linking,
): Required<Lowered> {
  const table = graph.ints(
    links.flatMap(({ from, to, matrix }) => [from, to, matrix]),
    [links.length, 3],
  )
  return {
    output: graph.node('FoldwiseProducts', [x, weights, table, graph.int(counts.to)]),
    backward: (dy) => [
      graph.node('FoldwiseProductsBack', [dy, weights, table, graph.int(counts.from)]),
      graph.node('FoldwiseProductsOfWeights', [x, dy, table, graph.int(counts.matrix)]),
    ],
  }
}
