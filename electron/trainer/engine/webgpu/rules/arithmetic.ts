// The ops that work value by value.
import type { OpAttributes } from '../../ir'
import { added, atLeast, atMost, pointwise, sigmoidOf, tanhOf } from '../kernels/pointwise'
import { summedTo } from '../kernels/reduce'
import { forInference, type Lowered, type Rules } from '../lowering'
import { filled, literal, type Value } from '../value'

/** `y` from `x`, and the gradient from `dy` and `y`. Only `y` is sure to be stored, so `x` is used where nothing else will do. */
type Mapping = readonly [forward: string, backward: string, from?: 'x']

const MAPS: Record<OpAttributes['map']['name'] | 'relu' | 'tanh', Mapping> = {
  relu: [atLeast('x', '0.0'), 'select(0.0, dy, y > 0.0)'],
  relu6: [`select(${atLeast('x', '0.0')}, 6.0, x > 6.0)`, 'select(0.0, dy, y > 0.0 && y < 6.0)'],
  elu: ['select(x, exp(min(x, 0.0)) - 1.0, x < 0.0)', 'select(dy, dy * (y + 1.0), y < 0.0)'],
  tanh: [tanhOf('x'), 'dy * (1.0 - y * y)'],
  sigmoid: [sigmoidOf('x'), 'dy * y * (1.0 - y)'],
  exp: ['exp(x)', 'dy * y'],
  log: ['log(x)', 'dy / x', 'x'],
  sqrt: ['sqrt(x)', '0.5 * dy / y'],
  abs: ['abs(x)', 'dy * sign(x)', 'x'],
}

function mapped(x: Value, [forward, backward, from]: Mapping): Lowered {
  const y = pointwise({ x }, forward)
  return { output: y, backward: (dy) => [pointwise(from ? { dy, x } : { dy, y }, backward)] }
}

type Operands = Record<'a' | 'b' | 'y' | 'dy', Value>

const COMBINATIONS: Record<OpAttributes['combine']['name'], [forward: string, backward: (of: Operands) => Value[]]> = {
  add: ['a + b', ({ dy }) => [dy, dy]],
  subtract: ['a - b', ({ dy }) => [dy, pointwise({ dy }, '-dy')]],
  multiply: ['a * b', ({ dy, a, b }) => [pointwise({ dy, b }, 'dy * b'), pointwise({ dy, a }, 'dy * a')]],
  divide: ['a / b', ({ dy, b, y }) => [pointwise({ dy, b }, 'dy / b'), pointwise({ dy, b, y }, '-dy / b * y')]],
}

export const arithmeticRules: Rules<
  | 'constant'
  | 'relu'
  | 'tanh'
  | 'map'
  | 'combine'
  | 'add'
  | 'bias'
  | 'dropout'
  | 'reverseGradient'
  | 'clip'
  | 'affine'
  | 'average'
> = {
  constant(lowering, _, node) {
    const { values } = node.attributes
    return { output: values.length === 1 ? filled(node.shape, values[0]) : lowering.constant(node, node.shape, values) }
  },

  relu: (_, [x]) => mapped(x, MAPS.relu),
  tanh: (_, [x]) => mapped(x, MAPS.tanh),
  map: (_, [x], { attributes }) => mapped(x, MAPS[attributes.name]),

  combine({ plan }, [a, b], { attributes }) {
    const [forward, backward] = COMBINATIONS[attributes.name]
    const y = pointwise({ a, b }, forward)
    return {
      output: y,
      backward: (dy) =>
        backward({ a, b, y, dy }).map((gradient, index) => summedTo(plan, gradient, [a, b][index].shape)),
    }
  },

  // Both branches of a residual block read the gradient, the main one twice.
  add: ({ plan }, parts) => ({ output: added(parts), backward: (dy) => [plan.store(dy), dy] }),

  bias: ({ plan }, [x, bias]) => ({
    output: added([x, bias]),
    backward: (dy) => [plan.store(dy), summedTo(plan, dy, bias.shape)],
  }),

  dropout({ training }, [x, mask]) {
    const masked = (own: Value): Value => (training ? pointwise({ own, mask }, 'own * mask') : own)
    return { output: masked(x), backward: (dy) => [masked(dy)] }
  },

  reverseGradient: (_, [x, weights]) => ({
    output: x,
    backward: (dy) => [pointwise({ dy, weights }, '-weights * dy')],
  }),

  clip(_, [x], node) {
    const raised = pointwise({ x }, atLeast('x', literal(node.attributes.low)))
    return forInference(node, pointwise({ raised }, atMost('raised', literal(node.attributes.high))))
  },

  affine: (_, [x, centre, scale, shift], node) =>
    forInference(node, pointwise({ x, centre, scale, shift }, '(x - centre) * scale + shift')),

  average: (_, parts, node) =>
    forInference(node, pointwise({ total: added(parts) }, `total * ${literal(1 / parts.length)}`)),
}
