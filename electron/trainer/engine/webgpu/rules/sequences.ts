// Recurrent layers, and the ops on rows of tokens.
import { GATED, LSTM, PLAIN } from '../kernels/cells'
import { matMul } from '../kernels/matmul'
import { added, joined, sliced } from '../kernels/pointwise'
import { recur } from '../kernels/recurrence'
import { summedTo } from '../kernels/reduce'
import type { Sequences } from '../kernels/sweep'
import { shapeLike, type Rules } from '../lowering'
import { empty, lazy, reshaped } from '../value'

/** The total before each count, and then that of all. */
function runningTotals(counts: Float32Array): Float32Array {
  const totals = new Float32Array(counts.length + 1)
  counts.forEach((count, index) => (totals[index + 1] = totals[index] + count))
  return totals
}

/** Where each of `keys` indices begins in the list that follows, and then that list: the rows, sorted by their index. */
function rowsByIndex(indices: Float32Array, keys: number): Float32Array {
  const counts = new Float32Array(keys)
  for (const index of indices) counts[index]++
  const next = runningTotals(counts)
  const all = new Float32Array(keys + 1 + indices.length)
  all.set(next)
  indices.forEach((index, row) => (all[keys + 1 + next[index]++] = row))
  return all
}

export const sequenceRules: Rules<'rowsOf' | 'oneHot' | 'recurrence' | 'lstm'> = {
  rowsOf(lowering, [table, indices], node) {
    const { plan } = lowering
    const [keys, width] = table.shape
    const output = lazy(
      shapeLike(node, indices),
      (shader) =>
        `return ${shader.at(table, `u32(${shader.at(indices, `i / ${width}u`)}) * ${width}u + i % ${width}u`)};`,
    )
    return {
      output,
      backward(dy) {
        const lists = lowering.derive(node.inputs[1], [keys + 1 + indices.shape[0]], (own) => rowsByIndex(own, keys))
        const gradient = empty(table.shape)
        plan.each('rowsOf, gradient', keys * width, (shader) => {
          const row = `u32(${shader.at(lists, `${shader.parameter(keys + 1)} + at`)})`
          return `var total = 0.0;
            for (var at = u32(${shader.at(lists, `i / ${width}u`)}); at < u32(${shader.at(lists, `i / ${width}u + 1u`)}); at++) {
              total += ${shader.at(dy, `${row} * ${width}u + i % ${width}u`)};
            }
            ${shader.place(gradient, 'i')} = total;`
        })
        return [gradient]
      },
    }
  },

  oneHot(_, [indices], node) {
    const size = node.shape[1]
    const shape = shapeLike(node, indices)
    return {
      output: lazy(shape, (shader) => `return f32(u32(${shader.at(indices, `i / ${size}u`)}) == i % ${size}u);`),
    }
  },

  recurrence(lowering, [x, kernel, recurrentKernel, bias, ...rest], node) {
    const { plan } = lowering
    const { steps } = node.attributes
    const start = rest.length > 1 ? rest[0] : undefined
    const firsts = lowering.derive(node.inputs[node.inputs.length - 1], [steps + 1], runningTotals)
    const sequences: Sequences = {
      most: (start ?? x).shape[0],
      steps,
      rowAt: (shader, step) => `u32(${shader.at(firsts, step)}) + sequence`,
      reaches: (shader, step) => `f32(sequence) < ${shader.at(firsts, `${step} + 1u`)} - ${shader.at(firsts, step)}`,
    }
    const driven = added([matMul(plan, x, kernel), bias])
    const swept = recur(plan, kernel.shape[1] === node.shape[1] ? PLAIN : GATED, {
      sequences,
      driven,
      recurrentKernel,
      start,
    })
    return {
      output: swept.states,
      backward(dy) {
        const of = swept.backward(dy)
        return [
          matMul(plan, of.driven, kernel, 'second'),
          matMul(plan, x, of.driven, 'first'),
          of.recurrentKernel,
          summedTo(plan, of.driven, bias.shape),
          ...(start ? [of.start] : []),
        ]
      },
    }
  },

  lstm({ plan }, [x, kernel, ...biases], node) {
    const [samples, steps, width] = x.shape
    const units = node.shape[2]
    const rows = reshaped(x, [samples * steps, width])
    const forInput = sliced(kernel, 0, 0, width)
    const swept = recur(plan, LSTM, {
      sequences: { most: samples, steps, rowAt: (_, step) => `sequence * ${steps}u + ${step}`, reaches: () => 'true' },
      driven: added([matMul(plan, rows, forInput), ...biases]),
      recurrentKernel: sliced(kernel, 0, width, units),
    })
    return {
      output: reshaped(swept.states, shapeLike(node, x)),
      backward(dy) {
        const of = swept.backward(reshaped(dy, swept.states.shape))
        const halves = [matMul(plan, rows, of.driven, 'first'), of.recurrentKernel]
        const ofKernel = joined(halves.map((half) => reshaped(half, [half.tensor.size])))
        const ofBias = summedTo(plan, of.driven, biases[0].shape)
        return [
          reshaped(matMul(plan, of.driven, forInput, 'second'), x.shape),
          reshaped(ofKernel, kernel.shape),
          ofBias,
          ofBias,
        ]
      },
    }
  },
}
