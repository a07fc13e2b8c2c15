// Normalisation. Only its sums take kernels: the scaling is a formula, fused with the activation that follows.
import { product } from '#shared/arrays'
import { asVariable, learnsStatistics, type Node } from '../../ir'
import { components, pointwise } from '../kernels/pointwise'
import { extentOf, keptTotal, MOMENTS, reduce, summedTo, totalsOf, TWO_SUMS } from '../kernels/reduce'
import type { Lowered, Lowering, Rules } from '../lowering'
import { empty, lazy, literal, reshaped, type Shader, type Value } from '../value'

const momentsOf = (x: Value) => (shader: Shader) => `return vec3f(1.0, ${shader.at(x, 'i')}, 0.0);`

/** The terms of the gradients of the scale and of the offset. */
const slopesOf = (dy: Value, normal: Value) => (shader: Shader) =>
  `return vec2f(${shader.at(normal, 'i')}, 1.0) * ${shader.at(dy, 'i')};`

function withBatchStatistics(
  lowering: Lowering,
  [x, scale, offset, ...running]: readonly Value[],
  node: Node<'batchNorm'>,
): Lowered {
  const { plan } = lowering
  const { epsilon, momentum } = node.attributes
  const extent = extentOf(x.shape, 0, 3)
  const next = node.inputs.slice(3).map((statistic) => lowering.nextOf(asVariable(statistic)))
  // In one tensor, which leaves the kernels that fuse them more bindings for other things.
  const factors = empty([extent.inner, 3])
  const [centre, inverse, slope] = components(factors, 3, scale.shape)
  plan.store(x)
  reduce(plan, {
    ...extent,
    monoid: MOMENTS,
    term: momentsOf(x),
    finish(shader) {
      const blends = ['total.y', 'total.z / max(total.x - 1.0, 1.0)'].map((observed, index) => {
        const old = shader.at(running[index], 'at')
        return `${shader.place(next[index], 'at')} = ${old} - (${old} - ${observed}) * ${literal(momentum)};`
      })
      return `let inverse = inverseSqrt(total.z / total.x + ${literal(epsilon)});
        ${shader.place(factors, '3u * at')} = total.y;
        ${shader.place(factors, '3u * at + 1u')} = inverse;
        ${shader.place(factors, '3u * at + 2u')} = inverse * ${shader.at(scale, 'at')};
        ${blends.join('\n')}`
    },
  })
  return {
    output: pointwise({ x, centre, slope, offset }, '(x - centre) * slope + offset'),
    backward(dy) {
      const normal = pointwise({ x, centre, inverse }, '(x - centre) * inverse')
      const ofScale = empty(scale.shape)
      const ofOffset = empty(offset.shape)
      reduce(plan, {
        ...extent,
        monoid: TWO_SUMS,
        term: slopesOf(dy, normal),
        finish: (shader) => `${shader.place(ofScale, 'at')} = total.x; ${shader.place(ofOffset, 'at')} = total.y;`,
      })
      const count = lazy([], (shader) => `return f32(${shader.parameter(extent.count)});`)
      const operands = { dy, normal, slope, ofScale, ofOffset, count }
      return [pointwise(operands, 'slope * (dy - (ofOffset + normal * ofScale) / count)'), ofScale, ofOffset]
    },
  }
}

export const normRules: Rules<'batchNorm' | 'groupNorm'> = {
  batchNorm(lowering, inputs, node) {
    if (lowering.training && learnsStatistics(lowering.trace, node)) return withBatchStatistics(lowering, inputs, node)
    const [x, scale, offset, centre, variance] = inputs
    const slope = pointwise({ scale, variance }, `scale * inverseSqrt(variance + ${literal(node.attributes.epsilon)})`)
    return {
      output: pointwise({ x, centre, slope, offset }, '(x - centre) * slope + offset'),
      backward: (dy) => [pointwise({ dy, slope }, 'dy * slope')],
    }
  },

  groupNorm({ plan }, [whole, ...weights], { attributes: { groups, epsilon } }) {
    const samples = whole.shape[0]
    const members = weights[0].shape[0] / groups
    const shape = [samples, product(whole.shape.slice(1, -1)), groups, members]
    const ofGroups = [samples, 1, groups, 1]
    const x = plan.store(reshaped(whole, shape))
    const [scale, offset] = weights.map((weight) => reshaped(weight, [groups, members]))
    // Over the voxels for each channel, whose reads fall together, and then over a group's channels.
    const byChannel = extentOf(shape, 1)
    const byGroup = { outer: samples * groups, count: members, inner: 1 }
    const moments = totalsOf(plan, { ...byChannel, monoid: MOMENTS, term: momentsOf(x) })
    const factors = empty([samples * groups, 2])
    reduce(plan, {
      ...byGroup,
      monoid: MOMENTS,
      term: keptTotal(moments, MOMENTS),
      finish: (shader) => `${shader.place(factors, '2u * at')} = total.y;
        ${shader.place(factors, '2u * at + 1u')} = inverseSqrt(total.z / total.x + ${literal(epsilon)});`,
    })
    const [centre, inverse] = components(factors, 2, ofGroups)
    const normal = pointwise({ x, centre, inverse }, '(x - centre) * inverse')
    return {
      output: reshaped(pointwise({ normal, scale, offset }, 'normal * scale + offset'), whole.shape),
      backward(given) {
        const dy = reshaped(given, shape)
        const slopes = totalsOf(plan, { ...byChannel, monoid: TWO_SUMS, term: slopesOf(dy, normal) })
        const [ofScale, ofOffset] = components(slopes, 2, [samples, groups * members])
        const weighted = totalsOf(plan, {
          ...byGroup,
          monoid: TWO_SUMS,
          term: (shader) =>
            `return vec2f(${shader.at(ofScale, 'i')}, ${shader.at(ofOffset, 'i')}) * ${shader.at(scale, `i % ${groups * members}u`)};`,
        })
        const [along, level] = components(weighted, 2, ofGroups)
        const dx = pointwise(
          { dy, normal, scale, inverse, along, level },
          `inverse * (dy * scale - (level + normal * along) * ${literal(1 / shape[1] / members)})`,
        )
        return [reshaped(dx, whole.shape), ...[ofScale, ofOffset].map((own) => summedTo(plan, own, weights[0].shape))]
      },
    }
  },
}
