// The real levels, shuffles, subsets and folds around a model that takes no time: a line on a window's mean.
import { mean, range, sum } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { DRAWS, trendOf } from '#shared/retraining/learning-curve'
import { shufflingOf } from '#shared/retraining/levels'
import { countAsGood, pValueOf } from '#shared/retraining/permutation'
import { numberedFromZero, pointOf } from '#shared/retraining/points'
import { donorsFor, relabelled } from '#shared/retraining/shuffling'
import { poolsOf, sizesOf, subsetOf } from '#shared/retraining/subsets'
import { independentUnits, layoutOf } from '#shared/samples/splits/layout'
import { makeFolds } from '#shared/samples/splits/make'
import { samplesIn } from '#shared/samples/splits/roles'
import { loss } from '#shared/scores/metric'

function foldsOf(study) {
  const samples = { ...study, areStrata: study.targets !== undefined }
  const { by } = layoutOf(samples, range(study.labels.length))
  const split = { by, folds: 5, repeats: 1, seed: 0 }
  return makeFolds({ split, samples, hasFixedTest: false, needsValidation: false })
}

/** Of each held-out sample: how far off a target is, or 1 for a wrong class. */
function errorsOf({ targets, labels }, means, folds) {
  const truth = targets ?? labels
  return folds.flatMap(({ roles }) => {
    const training = samplesIn(roles, 'train')
    const x = mean(training.map((sample) => means[sample]))
    const y = mean(training.map((sample) => truth[sample]))
    const slope =
      sum(training.map((sample) => (means[sample] - x) * (truth[sample] - y))) /
      sum(training.map((sample) => (means[sample] - x) ** 2))
    return samplesIn(roles, 'test').map((sample) => {
      const predicted = y + slope * (means[sample] - x)
      return Math.abs((targets ? predicted : Number(predicted > 0.5)) - truth[sample])
    })
  })
}

const meansOf = ({ windows }) => windows.map(({ values }) => mean(values))

/** For contrast: what shuffling the windows one by one does. */
export const amongAllSamples = ({ labels }) => ({
  strata: [{ pieces: range(labels.length).map((sample) => [sample]), move: 'swap' }],
})

export function lightPValue(study, seed, shuffling = shufflingOf(study), permutations = 19) {
  const means = meansOf(study)
  const scoreOf = (own) => mean(errorsOf(own, means, foldsOf(own)))
  const nullScores = range(permutations).map((number) =>
    scoreOf(relabelled(study, donorsFor(shuffling, means.length, randomFor(seed, number)))),
  )
  return pValueOf(countAsGood('loss', scoreOf(study), nullScores), permutations)
}

/** From the one point that decides it. */
export function lightTrend(study, seed) {
  const means = meansOf(study)
  const folds = foldsOf(study)
  const rowsOf = (own) => ({ columns: { loss: Float64Array.from(errorsOf(study, means, own)) } })
  const independent = study.groups ?? independentUnits(study)
  const units = numberedFromZero(
    folds.flatMap(({ roles }) => samplesIn(roles, 'test').map((sample) => independent[sample])),
  )
  const { pools } = poolsOf(folds, study, shufflingOf(study))
  const sizes = sizesOf(pools).findLast(([size]) => size <= 0.6 * pools[0].units.length)
  const draws = range(DRAWS.usual).map((draw) =>
    rowsOf(pools.map((pool, index) => subsetOf(pool, sizes[index], randomFor(seed, draw, index)))),
  )
  const halfway = { size: sizes[0], ...pointOf({ rows: rowsOf(folds), units, metric: loss }, draws) }
  return trendOf({ metric: 'loss', isWhole: true, points: [halfway, { size: pools[0].units.length }] })
}
