// Ridge regression on scaled features, whose penalty is chosen with whole subjects left out.
import { range } from '#shared/arrays'
import { RIDGE } from '#shared/members/cost'
import { randomFor } from '#shared/random'
import { constant } from '../../engine/arithmetic'
import { add, dense } from '../../engine/ops'
import { copyInto, matrixOf, rowAt, someRows, zeros, zeros64 } from '../../kernels/matrix'
import { narrowed, placed, widthOf } from '../../transforms/transform'
import { batchFor, inPieces, type Estimator } from '../estimator'
import { fitDual } from './dual'
import { fitPrimal } from './primal'
import { scaledBlocks } from './scaling'

/** Up to here, leaving out every unit in turn is cheap however few the features are. */
const ALWAYS_DUAL = 512

const mostFeatures = (samples: number): number => (samples <= RIDGE.mostDual ? Infinity : RIDGE.mostPrimal)

export const ridge: Estimator = {
  givesMeans: false,
  mostFeatures,

  async fit(all, set, work) {
    const width = widthOf(all)
    const most = mostFeatures(set.count)
    const kept =
      width > most
        ? randomFor(...work.key, 'kept')
            .shuffle(range(width))
            .slice(0, most)
            .sort((a, b) => a - b)
        : undefined
    const blocks = kept ? narrowed(all, kept) : all
    const isDual = set.count <= Math.max(ALWAYS_DUAL, widthOf(blocks)) || widthOf(blocks) > RIDGE.mostPrimal
    const { inner, penalty, ...arrays } = await (isDual ? fitDual : fitPrimal)(blocks, set, work)
    return {
      inner,
      arrays: { ...arrays, penalty: Float32Array.of(penalty), ...(kept && { kept: Float32Array.from(kept) }) },
    }
  },

  open({ centres, scales, weights, intercepts, ...rest }, all, kernels) {
    const blocks = 'kept' in rest ? narrowed(all, [...rest.kept]) : all
    const outputs = intercepts.length
    const parts = placed(scaledBlocks(blocks, { centres, scales }, kernels)).map(([block, first, width]) => ({
      block,
      weights: matrixOf(weights.subarray(first * outputs, (first + width) * outputs), width, outputs),
    }))
    const widest = Math.max(...parts.map((part) => part.weights.rows))
    let held = new Float32Array()
    return {
      score(series) {
        const scores = zeros64(series.count, outputs)
        for (let row = 0; row < series.count; row++) rowAt(scores, row).set(intercepts)
        const needed = widest * Math.min(series.count, batchFor({ values: 0 }, widest))
        if (held.length < needed) held = new Float32Array(needed)
        inPieces(series, widest, (piece, first) => {
          for (const { block, weights: b } of parts) {
            const a = matrixOf(held, piece.count, b.rows)
            block.write(piece, a)
            kernels.addProduct({ a, b, into: someRows(scores, first, piece.count) })
          }
        })
        return copyInto(zeros(series.count, outputs), scores)
      },
      graph: (signal) =>
        parts
          .map(({ block, weights: own }, index) =>
            dense(
              block.graph(signal),
              constant([own.rows, outputs], own.values),
              constant([outputs], index === 0 ? intercepts : new Float32Array(outputs)),
            ),
          )
          .reduce((total, part) => add(total, part)),
    }
  },
}
