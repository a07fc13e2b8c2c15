// What an eager rule is given, and gives.
import type { Tensor } from '@tensorflow/tfjs'
import type { Node, OpName, Trace, Variable } from '../ir'
import type { Tf } from './backend'

export interface Evaluation {
  tf: Tf
  trace: Trace
  training: boolean
  /** The tensor behind an input or a variable. */
  source(name: string): Tensor
  /** Asks that the step give a running statistic this value. */
  assignLater(variable: Variable, value: Tensor): void
}

export type Rule<Op extends OpName> = (evaluation: Evaluation, inputs: Tensor[], node: Node<Op>) => Tensor
