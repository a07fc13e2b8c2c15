// Builders of the nodes on rows of tokens.
import { BATCH, type Node } from './ir'
import { expectShapes } from './ops'

export function rowsOf(table: Node, indices: Node): Node {
  expectShapes(table.shape.length === 2 && indices.shape.length === 1, 'rowsOf', table, indices)
  return { op: 'rowsOf', inputs: [table, indices], shape: [BATCH, table.shape[1]], attributes: {} }
}

export const oneHot = (indices: Node, size: number): Node => ({
  op: 'oneHot',
  inputs: [indices],
  shape: [BATCH, size],
  attributes: {},
})

/** With three times as many columns as units, a cell is gated: reset, update, then the candidate. */
export type Cell = Record<'kernel' | 'recurrentKernel' | 'bias', Node>

/**
 * The state after each row. The rows are packed: `counts[t]` of them for step t, and no more than for the step before,
 * whose first rows they go on from. Without `start`, the first states are 0.
 */
export function recurrence(
  x: Node,
  { kernel, recurrentKernel, bias }: Cell,
  counts: Node,
  steps: number,
  start?: Node,
): Node {
  expectShapes(x.shape.length === 2 && x.shape[1] === kernel.shape[0], 'recurrence', x, kernel)
  const inputs = [x, kernel, recurrentKernel, bias, ...(start ? [start] : []), counts]
  return { op: 'recurrence', inputs, shape: [BATCH, recurrentKernel.shape[0]], attributes: { steps } }
}
