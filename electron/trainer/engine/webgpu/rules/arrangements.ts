// The ops that only move values about.
import { sum } from '#shared/arrays'
import { coordinatesIn, cut, indexIn, joined, padded, sliced, transposed } from '../kernels/pointwise'
import { forInference, shapeLike, type Rules } from '../lowering'
import { empty, lazy, reshaped } from '../value'

export const arrangementRules: Rules<'reshape' | 'transpose' | 'slice' | 'pad' | 'concat' | 'gather' | 'largest'> = {
  reshape: (_, [x], node) => ({ output: reshaped(x, shapeLike(node, x)), backward: (dy) => [reshaped(dy, x.shape)] }),

  transpose: (_, [x], { attributes: { order } }) => ({
    output: transposed(x, order),
    backward: (dy) => [
      transposed(
        dy,
        order.map((_, axis) => order.indexOf(axis)),
      ),
    ],
  }),

  slice(_, [x], node) {
    const { axis, start } = node.attributes
    const starts = x.shape.map((_, own) => (own === axis ? start : 0))
    return { output: cut(x, starts, shapeLike(node, x)), backward: (dy) => [padded(dy, starts, x.shape)] }
  },

  pad(_, [x], node) {
    const starts = x.shape.map(() => 0)
    return { output: padded(x, starts, shapeLike(node, x)), backward: (dy) => [cut(dy, starts, x.shape)] }
  },

  concat(_, parts, { shape }) {
    const axis = shape.length - 1
    const widths = parts.map((part) => part.shape[axis])
    return {
      output: joined(parts),
      backward: (dy) => widths.map((width, index) => sliced(dy, axis, sum(widths.slice(0, index)), width)),
    }
  },

  gather(lowering, [x], node) {
    const { axis, indices } = node.attributes
    const table = lowering.constant(node, [indices.length], indices)
    const shape = x.shape.with(axis, indices.length)
    const output = lazy(shape, (shader) => {
      const coordinates = coordinatesIn(shape)
      return `return ${shader.at(x, indexIn(x.shape, coordinates.with(axis, `u32(${shader.at(table, coordinates[axis])})`)))};`
    })
    return forInference(node, output)
  },

  /** Each value counts those that come before it. */
  largest({ plan }, [x], node) {
    const width = x.shape[x.shape.length - 1]
    const count = node.shape[node.shape.length - 1]
    const output = empty(shapeLike(node, x))
    plan.store(x)
    plan.each(
      'largest',
      x.tensor.size,
      (shader) => `let own = ${shader.at(x, 'i')};
      var rank = 0u;
      for (var other = i - i % ${width}u; other < i - i % ${width}u + ${width}u; other++) {
        let rival = ${shader.at(x, 'other')};
        rank += u32(rival > own || (rival == own && other < i));
      }
      if (rank < ${count}u) { ${shader.place(output, `i / ${width}u * ${count}u + rank`)} = own; }`,
    )
    return forInference(node, output)
  },
}
