// A ridge by way of the samples' Gram matrix, for any number of features. Each unit is left out in turn.
import { copyInto, matrixOf, pickRows, someRows, transposed, zeros64, type Matrix } from '../../kernels/matrix'
import { widthOf, writeFeatures, type Block } from '../../transforms/transform'
import { between, eachBatch, MOST_HELD, type TrainingSet, type Work } from '../estimator'
import { LeftOutRidge } from './left-out'
import { bestByPenalty, USUAL_TRIES } from './penalty'
import { emptyScaling, fitScaling, scale, scalingFrom } from './scaling'
import type { Solution } from './solution'

/** As many blocks as can be held for all samples at once, and the place of their first feature. */
interface Slab {
  blocks: Block[]
  first: number
  width: number
}

function slabsOf(blocks: readonly Block[], samples: number): Slab[] {
  const slabs: Slab[] = []
  for (const block of blocks) {
    const last = slabs.at(-1)
    const width = widthOf([block])
    if (last && (last.width + width) * samples <= MOST_HELD) {
      last.blocks.push(block)
      last.width += width
    } else {
      slabs.push({ blocks: [block], first: last ? last.first + last.width : 0, width })
    }
  }
  return slabs
}

export async function fitDual(blocks: readonly Block[], set: TrainingSet, work: Work): Promise<Solution> {
  const { kernels } = work
  const { count, outputs } = set
  const rows = set.units.flat()
  const slabs = slabsOf(blocks, count)
  const held = new Float32Array(count * Math.max(...slabs.map(({ width }) => width)))
  const scaling = emptyScaling(widthOf(blocks))
  const heldAs = ({ width }: Slab): Matrix => matrixOf(held, count, width)
  // Each slab is made for the Gram matrix and, but for the last, once more for its weights.
  const stages = 3 * slabs.length
  const stage = (first: number, length = 1): Work => between(work, first / stages, (first + length) / stages)

  async function make(slab: Slab, own: Work): Promise<Matrix> {
    await eachBatch(set, rows, 0, own, (series, first) => {
      writeFeatures(slab.blocks, series, someRows(heldAs(slab), first, series.count))
    })
    return heldAs(slab)
  }

  const gram = zeros64(count, count)
  for (const [index, slab] of slabs.entries()) {
    const features = await make(slab, stage(2 * index))
    const own = scalingFrom(scaling, slab.first, slab.width)
    fitScaling(slab.blocks, features, own, kernels)
    scale(slab.blocks, features, own, kernels)
    kernels.addProduct({ a: features, b: transposed(features), into: gram, isLower: true })
  }

  const targets = copyInto(zeros64(count, outputs), set.targetsOf(rows))
  const sizes = set.units.map(({ length }) => length)
  const ridge = new LeftOutRidge(gram, targets, sizes, kernels)
  const best = await bestByPenalty(ridge.scale, set, async (penalty, tried) => {
    await stage(2 * slabs.length).goOn(Math.min(1, tried / USUAL_TRIES))
    return ridge.attempt(penalty)
  })

  const weights = zeros64(widthOf(blocks), outputs)
  const coefficients = matrixOf(new Float32Array(best.coefficients.values), count, outputs)
  for (const [index, slab] of slabs.toReversed().entries()) {
    if (index > 0) {
      const features = await make(slab, stage(2 * slabs.length + index))
      scale(slab.blocks, features, scalingFrom(scaling, slab.first, slab.width), kernels)
    }
    kernels.addProduct({
      a: transposed(heldAs(slab)),
      b: coefficients,
      into: someRows(weights, slab.first, slab.width),
    })
  }

  const predicted = Float32Array.from(targets.values, (target, at) => target - best.residuals.values[at])
  const placeOf = new Int32Array(count)
  rows.forEach((row, place) => (placeOf[row] = place))
  return {
    ...scaling,
    weights: new Float32Array(weights.values),
    intercepts: new Float32Array(best.intercepts),
    penalty: best.penalty,
    inner: pickRows(
      matrixOf(predicted, count, outputs),
      set.probes.flat().map((row) => placeOf[row]),
    ),
  }
}
