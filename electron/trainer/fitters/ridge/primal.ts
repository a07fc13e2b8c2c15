// A ridge by way of the features' products, summed batch by batch, for any number of samples. Each inner part is left out in turn.
import { range, sum } from '#shared/arrays'
import { randomFor } from '#shared/random'
import type { Kernels, Series } from '../../kernels/kernels'
import {
  copyInto,
  matrixOf,
  rowAt,
  someRows,
  transposed,
  zeros,
  zeros64,
  type Matrix,
  type Matrix64,
} from '../../kernels/matrix'
import { widthOf, writeFeatures, type Block } from '../../transforms/transform'
import { batchFor, between, eachBatch, type TrainingSet, type Work } from '../estimator'
import { factorise, solve, times } from './cholesky'
import { bestByPenalty, USUAL_TRIES } from './penalty'
import { emptyScaling, fitScaling, scaledBlocks, type Scaling } from './scaling'
import type { Solution } from './solution'

/** Scaling need only be about right, so it is measured on so many samples. */
const SCALED_BY = 2048
/** Where the work's stages end, as shares of it. */
const STAGES = { scaling: 0.05, sums: 0.65, penalty: 0.9 }

/** Of some samples, whose features end with a 1 for the intercept. */
interface Sums {
  /** The lower triangle of XᵀX. */
  products: Matrix64
  /** XᵀY. */
  crossed: Matrix64
  squaredTargets: number
}

async function scalingOf(blocks: readonly Block[], set: TrainingSet, work: Work): Promise<Scaling> {
  const rows = randomFor(...work.key, 'scaling')
    .shuffle(range(set.count))
    .slice(0, SCALED_BY)
  const features = zeros(rows.length, widthOf(blocks))
  await eachBatch(set, rows, 0, work, (series, first) => {
    writeFeatures(blocks, series, someRows(features, first, series.count))
  })
  const scaling = emptyScaling(features.columns)
  fitScaling(blocks, features, scaling, work.kernels)
  return scaling
}

/** The weights, with the intercepts as their last row. `factor` is room to work in. */
function solveFor(parts: readonly Sums[], penalty: number, factor: Matrix64, kernels: Kernels): Matrix64 | undefined {
  for (let row = 0; row < factor.rows; row++) {
    const to = rowAt(factor, row).fill(0, 0, row + 1)
    for (const { products } of parts) {
      const from = rowAt(products, row)
      for (let column = 0; column <= row; column++) to[column] += from[column]
    }
    if (row + 1 < factor.rows) to[row] += penalty
  }
  const sides = zeros64(factor.rows, parts[0].crossed.columns)
  for (const { crossed } of parts) crossed.values.forEach((value, at) => (sides.values[at] += value))
  return factorise(factor, kernels) ? solve(factor, sides, kernels) : undefined
}

function squaredError({ products, crossed, squaredTargets }: Sums, weights: Matrix64, kernels: Kernels): number {
  const lower = times(products, weights, kernels).values
  return weights.values.reduce((total, weight, at) => {
    const diagonal = products.values[Math.floor(at / weights.columns) * (products.rows + 1)]
    return total + weight * (2 * lower[at] - diagonal * weight - 2 * crossed.values[at])
  }, squaredTargets)
}

export async function fitPrimal(given: readonly Block[], set: TrainingSet, work: Work): Promise<Solution> {
  const { kernels } = work
  const { outputs } = set
  const scaling = await scalingOf(given, set, between(work, 0, STAGES.scaling))
  const blocks = scaledBlocks(given, scaling, kernels)
  const width = widthOf(blocks) + 1
  const held = new Float32Array(batchFor(set, width) * width).fill(1)
  const featuresOf = (series: Series): Matrix => writeFeatures(blocks, series, matrixOf(held, series.count, width))
  const forPart = (from: number, to: number, part: number): Work =>
    between(between(work, from, to), part / set.parts.length, (part + 1) / set.parts.length)

  const parts: Sums[] = []
  for (const [part, rows] of set.parts.entries()) {
    const sums = { products: zeros64(width, width), crossed: zeros64(width, outputs), squaredTargets: 0 }
    await eachBatch(set, rows, width, forPart(STAGES.scaling, STAGES.sums, part), (series, first) => {
      const features = featuresOf(series)
      const targets = set.targetsOf(rows.slice(first, first + series.count))
      kernels.addProduct({ a: transposed(features), b: features, into: sums.products, isLower: true })
      kernels.addProduct({ a: transposed(features), b: targets, into: sums.crossed })
      sums.squaredTargets += targets.values.reduce((total, target) => total + target * target, 0)
    })
    parts.push(sums)
  }

  const factor = zeros64(width, width)
  const trace = sum(parts.flatMap(({ products }) => range(width - 1).map((at) => products.values[at * (width + 1)])))
  const best = await bestByPenalty(trace / set.count, set, async (penalty, tried) => {
    const trial = { penalty, error: 0, weights: [] as Matrix64[] }
    for (const [part, left] of parts.entries()) {
      await between(work, STAGES.sums, STAGES.penalty).goOn(Math.min(1, (tried + part / parts.length) / USUAL_TRIES))
      const weights = solveFor(parts.toSpliced(part, 1), penalty, factor, kernels)
      if (!weights) return undefined
      trial.weights.push(weights)
      trial.error += squaredError(left, weights, kernels)
    }
    return trial
  })

  const inner = zeros64(set.probes.flat().length, outputs)
  for (const [part, rows] of set.probes.entries()) {
    const b = copyInto(zeros(width, outputs), best.weights[part])
    const before = set.probes.slice(0, part).flat().length
    await eachBatch(set, rows, width, forPart(STAGES.penalty, 1, part), (series, first) =>
      kernels.addProduct({ a: featuresOf(series), b, into: someRows(inner, before + first, series.count) }),
    )
  }
  // More samples only make the matrix more definite.
  const all = new Float32Array((solveFor(parts, best.penalty, factor, kernels) ?? best.weights[0]).values)
  return {
    ...scaling,
    weights: all.slice(0, -outputs),
    intercepts: all.slice(-outputs),
    penalty: best.penalty,
    inner: copyInto(zeros(inner.rows, outputs), inner),
  }
}
