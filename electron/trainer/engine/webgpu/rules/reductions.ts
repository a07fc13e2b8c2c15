// The ops that sum along axes, losses among them.
import { Z_SCORE_FLOORS } from '../../ir'
import { components, pointwise, stretched } from '../kernels/pointwise'
import {
  EXPONENTIALS,
  extentOf,
  MAX,
  MIN,
  MOMENTS,
  reduced,
  SUM,
  summedTo,
  totalsOf,
  TWO_SUMS,
  type Monoid,
} from '../kernels/reduce'
import { forInference, type Rules } from '../lowering'
import type { Plan } from '../plan'
import { literal, reshaped, type Value } from '../value'

const MONOIDS = { sum: SUM, mean: SUM, max: MAX, min: MIN }

const scaled = (x: Value, factor: number): Value => (factor === 1 ? x : pointwise({ x }, `x * ${literal(factor)}`))

const alongLast = (plan: Plan, x: Value, monoid: Monoid): Value => reduced(plan, x, monoid, x.shape.length - 1)

/** Each number of the monoid's total along the last axis. `lift` makes a term of one value. */
function totalsAlongLast(plan: Plan, x: Value, monoid: Monoid, lift: (value: string) => string): Value[] {
  const extent = extentOf(x.shape, x.shape.length - 1)
  const totals = totalsOf(plan, { ...extent, monoid, term: (shader) => `return ${lift(shader.at(x, 'i'))};` })
  return components(totals, monoid.width, x.shape.with(-1, 1))
}

function logSoftmax(plan: Plan, x: Value): Value {
  const [top, total] = totalsAlongLast(plan, x, EXPONENTIALS, (value) => `vec2f(${value}, 1.0)`)
  return pointwise({ x, top, total }, 'x - top - log(total)')
}

export const reductionRules: Rules<
  'reduce' | 'total' | 'globalAveragePool' | 'softmax' | 'logSoftmax' | 'crossEntropy' | 'weightedMean' | 'zScore'
> = {
  reduce({ plan }, [x], node) {
    const { name, axis } = node.attributes
    const share = name === 'mean' ? 1 / x.shape[axis] : 1
    const output = scaled(reduced(plan, x, MONOIDS[name], axis), share)
    if (name === 'max' || name === 'min') return forInference(node, output)
    return { output, backward: (dy) => [stretched(scaled(dy, share), x.shape)] }
  },

  total: ({ plan }, [x], { shape }) => ({
    output: summedTo(plan, x, shape),
    backward: (dy) => [stretched(dy, x.shape)],
  }),

  globalAveragePool({ plan }, [x]) {
    const [rows, height, width, channels] = x.shape
    const share = 1 / (height * width)
    return {
      output: reshaped(scaled(reduced(plan, x, SUM, 1, 3), share), [rows, channels]),
      backward: (dy) => [stretched(reshaped(scaled(dy, share), [rows, 1, 1, channels]), x.shape)],
    }
  },

  softmax({ plan }, [x]) {
    const y = pointwise({ own: logSoftmax(plan, x) }, 'exp(own)')
    return {
      output: y,
      backward(dy) {
        const expected = alongLast(plan, pointwise({ dy, y }, 'dy * y'), SUM)
        return [pointwise({ dy, y, expected }, '(dy - expected) * y')]
      },
    }
  },

  logSoftmax({ plan }, [x]) {
    const y = logSoftmax(plan, x)
    return {
      output: y,
      backward: (dy) => [pointwise({ dy, y, total: alongLast(plan, dy, SUM) }, 'dy - exp(y) * total')],
    }
  },

  crossEntropy({ plan }, [logits, targets]) {
    const own = logSoftmax(plan, logits)
    const losses = alongLast(plan, pointwise({ own, targets }, '-own * targets'), SUM)
    return {
      output: reshaped(losses, losses.shape.slice(0, 1)),
      backward: (dy) => [pointwise({ own, targets, dy: reshaped(dy, losses.shape) }, '(exp(own) - targets) * dy')],
    }
  },

  weightedMean({ plan }, [values, weights]) {
    const totals = totalsOf(plan, {
      ...extentOf(values.shape, 0),
      monoid: TWO_SUMS,
      term: (shader) => `return vec2f(${shader.at(values, 'i')}, 1.0) * ${shader.at(weights, 'i')};`,
    })
    const [total, weight] = components(totals, 2, [])
    return {
      output: pointwise({ total, weight }, 'total / weight'),
      backward: (dy) => [pointwise({ dy, weights, weight }, 'weights / weight * dy')],
    }
  },

  zScore({ plan }, [x], node) {
    const [top, bottom] = [MAX, MIN].map((monoid) => alongLast(plan, x, monoid))
    const unit = pointwise({ x, top, bottom }, `(x - top) / max(top - bottom, ${literal(Z_SCORE_FLOORS.span)})`)
    const [count, centre, squares] = totalsAlongLast(plan, unit, MOMENTS, (value) => `vec3f(1.0, ${value}, 0.0)`)
    const scores = `(unit - centre) / max(sqrt(squares / count), ${literal(Z_SCORE_FLOORS.sd)})`
    return forInference(node, pointwise({ unit, count, centre, squares }, scores))
  },
}
