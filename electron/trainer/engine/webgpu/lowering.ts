// What a rule is given, and gives.
import type { Node, OpName, Shape, Trace, Variable } from '../ir'
import type { Plan } from './plan'
import type { Value } from './value'

export interface Lowering {
  plan: Plan
  trace: Trace
  training: boolean
  /** The value behind an input or a variable. */
  source(node: Node<'input' | 'variable'>): Value
  /** Numbers that the CPU works out for each batch from one of its inputs, and sends along with it. */
  derive(input: Node, shape: Shape, work: (values: Float32Array) => Float32Array): Value
  /** Numbers that never change. */
  constant(key: Node, shape: Shape, values: ArrayLike<number>): Value
  /** Where to write what a step would make of a running statistic. */
  nextOf(statistic: Variable): Value
}

export interface Lowered {
  output: Value
  /** The gradients of the leading inputs; the others have none. Those that no weight needs are never computed. */
  backward?: (dy: Value) => Value[]
}

export type Rule<Op extends OpName> = (lowering: Lowering, inputs: readonly Value[], node: Node<Op>) => Lowered

export type Rules<Op extends OpName> = { [Name in Op]: Rule<Name> }

/** The node's shape, with as many rows as this value has. */
export const shapeLike = ({ shape }: Node, value: Value): Shape => shape.with(0, value.shape[0])

export const forInference = ({ op }: Node, output: Value): Lowered => ({
  output,
  backward() {
    throw new Error(`The op ${op} has no gradient, so it cannot be trained through.`)
  },
})
