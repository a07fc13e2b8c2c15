// The permutation test's own levels, shuffles and folds around a model that takes no time: a line on a window's mean.
import { mean, range, sum } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { shufflingOf } from '#shared/retraining/levels'
import { countAsGood, pValueOf } from '#shared/retraining/permutation'
import { donorsFor, relabelled } from '#shared/retraining/shuffling'
import { layoutOf } from '#shared/samples/splits/layout'
import { makeFolds } from '#shared/samples/splits/make'
import { samplesIn } from '#shared/samples/splits/roles'

function scoreOf(study, means) {
  const samples = { ...study, areStrata: study.targets !== undefined }
  const { by } = layoutOf(samples, range(means.length))
  const split = { by, folds: 5, repeats: 1, seed: 0 }
  const truth = study.targets ?? study.labels
  const scores = makeFolds({ split, samples, hasFixedTest: false, needsValidation: false }).flatMap(({ roles }) => {
    const training = samplesIn(roles, 'train')
    const x = mean(training.map((sample) => means[sample]))
    const y = mean(training.map((sample) => truth[sample]))
    const slope =
      sum(training.map((sample) => (means[sample] - x) * (truth[sample] - y))) /
      sum(training.map((sample) => (means[sample] - x) ** 2))
    return samplesIn(roles, 'test').map((sample) => {
      const predicted = y + slope * (means[sample] - x)
      return study.targets ? Math.abs(predicted - truth[sample]) : Number(Number(predicted > 0.5) === truth[sample])
    })
  })
  return mean(scores)
}

/** For contrast: what shuffling the windows one by one does. */
export const amongAllSamples = ({ labels }) => ({
  strata: [{ pieces: range(labels.length).map((sample) => [sample]), move: 'swap' }],
})

export function lightPValue(study, seed, shuffling = shufflingOf(study), permutations = 19) {
  const means = study.windows.map(({ values }) => mean(values))
  const nullScores = range(permutations).map((number) =>
    scoreOf(relabelled(study, donorsFor(shuffling, means.length, randomFor(seed, number))), means),
  )
  return pValueOf(countAsGood(study.targets ? 'mae' : 'accuracy', scoreOf(study, means), nullScores), permutations)
}
