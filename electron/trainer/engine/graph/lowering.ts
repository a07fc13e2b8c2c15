import type { Node, OpName, Trace, Variable } from '../ir'
import type { GraphBuilder, Ref } from './builder'

export interface Lowering {
  graph: GraphBuilder
  trace: Trace
  training: boolean
  /** Keeps to ops that TF.js has too. */
  isPortable?: boolean
  /** The usual batch size, if forms that are quicker on a CPU may be used. Their last bits differ. */
  tunedFor?: number
  /** Whether the tuned forms may use the ops of `compiled/`. */
  isCompiled?: boolean
  /** The tensor behind an input or a variable. */
  source(name: string): Ref
  /** Asks that the step take `amount` off a running statistic. */
  subtractLater(variable: Variable, amount: Ref): void
}

export interface Lowered {
  output: Ref
  /** The gradients of the leading inputs; the others have none. Those that nobody fetches are never computed. */
  backward?: (dy: Ref) => Ref[]
}

export interface Fusion {
  /** In the place of the node's own. */
  inputs: readonly Node[]
  /** Nodes that nothing else reads, and that must not be built beside it. */
  replaces?: readonly Node[]
  lower(lowering: Lowering, inputs: readonly Ref[]): Lowered
}

export type Rule<Op extends OpName> = (lowering: Lowering, inputs: readonly Ref[], node: Node<Op>) => Lowered

export type Rules<Op extends OpName> = { [Name in Op]: Rule<Name> }

export const forInference = ({ op }: Node, output: Ref): Lowered => ({
  output,
  backward() {
    throw new Error(`The op ${op} has no gradient, so it cannot be trained through.`)
  },
})
