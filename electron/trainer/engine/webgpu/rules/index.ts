// Each op as kernels and formulas of a plan, with its gradient.
import type { Node, OpName } from '../../ir'
import { matMul } from '../kernels/matmul'
import { pointwise } from '../kernels/pointwise'
import { summedTo } from '../kernels/reduce'
import { forInference, type Lowered, type Lowering, type Rules } from '../lowering'
import type { Value } from '../value'
import { arithmeticRules } from './arithmetic'
import { arrangementRules } from './arrangements'
import { normRules } from './norms'
import { reductionRules } from './reductions'
import { sequenceRules } from './sequences'
import { slidingRules } from './sliding'

export const rules: Rules<OpName> = {
  ...arithmeticRules,
  ...arrangementRules,
  ...normRules,
  ...reductionRules,
  ...sequenceRules,
  ...slidingRules,
  input: (lowering, _, node) => ({ output: lowering.source(node) }),
  variable: (lowering, _, node) => ({ output: lowering.source(node) }),

  dense: ({ plan }, [x, kernel, bias]) => ({
    output: pointwise({ sums: matMul(plan, x, kernel), bias }, 'sums + bias'),
    backward: (dy) => [
      matMul(plan, dy, kernel, 'second'),
      matMul(plan, x, dy, 'first'),
      summedTo(plan, dy, bias.shape),
    ],
  }),

  matMul: ({ plan }, [a, b], node) => forInference(node, matMul(plan, a, b)),
}

export const lowerNode = <Op extends OpName>(lowering: Lowering, inputs: readonly Value[], node: Node<Op>): Lowered =>
  rules[node.op](lowering, inputs, node)
