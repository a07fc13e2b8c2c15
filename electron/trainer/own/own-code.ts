import type { CodePart } from '#shared/runs/code'
import type { Hook } from '../../../types/foldwise'
import { BATCH, type Node } from '../engine/ir'

/** What the user's file exports. What its functions return is not to be trusted to have any shape. */
export interface OwnCode {
  name: string
  defines: CodePart[]
  model?: (input: Node, options: { codeSize: number }) => unknown
  loss?: (output: Node, target: Node) => unknown
  hook?: Hook
  /** Turns whatever the work throws into a message with the file and its line. */
  guard: <Value>(work: () => Value) => Value
}

/** `fits` gets one sample's shape. */
export function asTensor(value: unknown, expected: string, fits: (shape: readonly number[]) => boolean): Node {
  const { op, shape } = (value ?? {}) as Partial<Node>
  if (op && shape?.[0] === BATCH && fits(shape.slice(1))) return value as Node
  throw new Error(
    `expected ${expected}, but got ${op && shape ? `a tensor of [${shape.join(', ')}]` : 'something that is no tensor'}.`,
  )
}
