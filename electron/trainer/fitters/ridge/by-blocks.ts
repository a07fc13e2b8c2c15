// With few samples, a block of mere noise, such as a frequency band without the effect, drowns the others in one ridge.
// So each block gets a ridge of its own too, and they are weighed by their inner errors. The mean is one linear model again.
import { range } from '#shared/arrays'
import { copyInto, matrixOf, pickRows, someColumns, someRows, zeros } from '../../kernels/matrix'
import { placed, widthOf, writeFeatures, type Block } from '../../transforms/transform'
import { between, eachBatch, MOST_HELD, type Estimator, type TrainingSet } from '../estimator'
import { weightedMean, weightsFor } from '../weighing'
import { ridge } from './ridge'

/** With more, one ridge tells the blocks apart by itself. */
const MOST_SAMPLES = 2048
const MAKING_SHARE = 0.6

export const ridgeByBlocks: Estimator = {
  ...ridge,
  async fit(given, set, work) {
    const width = widthOf(given)
    if (given.length === 1 || set.count > MOST_SAMPLES || set.count * width > MOST_HELD) {
      return ridge.fit(given, set, work)
    }

    const features = zeros(set.count, width)
    await eachBatch(set, range(set.count), 0, between(work, 0, MAKING_SHARE), (series, first) => {
      writeFeatures(given, series, someRows(features, first, series.count))
    })
    const made: TrainingSet = {
      ...set,
      values: width,
      read: (rows) => ({ values: pickRows(features, rows).values, count: rows.length, channels: 1, length: width }),
    }
    const singles = placed(given).map(([block, first, size]) => {
      const write: Block['write'] = ({ values, count }, into) =>
        void copyInto(into, someColumns(matrixOf(values, count, width), first, size))
      return { first, blocks: [{ ...block, write }] }
    })
    const candidates = [{ first: 0, blocks: singles.flatMap(({ blocks }) => blocks) }, ...singles]
    const fits = []
    for (const [index, { blocks }] of candidates.entries()) {
      const own = between(between(work, MAKING_SHARE, 1), index / candidates.length, (index + 1) / candidates.length)
      fits.push(await ridge.fit(blocks, made, own))
    }

    const inner = fits.map((fit) => fit.inner)
    const shares = weightsFor(inner, set.targetsOf(set.probes.flat()))
    const weights = new Float32Array(width * set.outputs)
    const intercepts = new Float32Array(set.outputs)
    fits.forEach(({ arrays }, index) => {
      const first = candidates[index].first * set.outputs
      arrays.weights.forEach((weight, at) => (weights[first + at] += shares[index] * weight))
      arrays.intercepts.forEach((intercept, at) => (intercepts[at] += shares[index] * intercept))
    })
    // Every candidate has scaled its features as the first has.
    const { centres, scales } = fits[0].arrays
    return { arrays: { centres, scales, weights, intercepts }, inner: weightedMean(inner, shares) }
  },
}
