// Studies in which there is nothing to find, and methods between which there is no difference.
import { mean, range, sampleSd } from '#shared/arrays'
import { formatScore } from '#shared/format'
import { commandLine } from '../support/cli'
import { confoundsIn } from '../support/confounds'
import { npyFolder, sines } from '../support/data'
import { nullStudy } from '../support/null-studies'
import { report } from '../support/targets'

const cli = commandLine()
const STUDIES = 30

/** Each is trained as it comes, and again with folds at random, which shows that there was a leak to avoid. */
async function nullStudies() {
  const honest = []
  const leaky = []
  for (const seed of range(STUDIES)) {
    const { data } = nullStudy(seed)
    honest.push(await cli.train({ data }))
    leaky.push(await cli.train({ data, split: { by: 'stratified', folds: 1 } }))
  }
  const [scores, inflated] = [honest, leaky].map((runs) => runs.map(({ summary }) => summary.accuracy.mean))
  const margin = (3 * sampleSd(scores)) / Math.sqrt(STUDIES)
  const claimed = honest.filter(({ beatsChance }) => beatsChance).length
  report(
    `${STUDIES} null studies with default settings`,
    `${formatScore(mean(scores))} ± ${formatScore(sampleSd(scores))}, and ${claimed} said to beat chance; with folds at random ${formatScore(mean(inflated))}`,
    `at most 0.5 + ${formatScore(margin)}, three standard errors`,
    mean(scores) <= 0.5 + margin,
  )
}

const DATASETS = 8
const SEEDS = 8
const fixed = (split) => (seed) => ({ data: { path: noisy(2 * seed, 0), test: noisy(2 * seed + 1, 0) }, split })
const noisy = (seed, groups) => npyFolder(sines({ samples: 240, noise: 2, groups, seed }))

const DESIGNS = {
  'five folds by subject': (seed) => ({ data: { path: noisy(seed, 20) } }),
  'five blocks of time': (seed) => ({ data: nullStudy(5 * seed + 4).data }),
  'one hold-out': (seed) => ({ data: { path: noisy(seed, 20) }, split: { folds: 1 } }),
  'a fixed test set, one model a side': fixed({ folds: 1 }),
  'a fixed test set, two repeats': fixed({ folds: 1, repeats: 2 }),
  'a fixed test set, five repeats': fixed({ folds: 1, repeats: 5 }),
  'a fixed test set, five folds': fixed({ folds: 5 }),
}

/** Training is cut short, which is when its luck counts most. A pair is judged as it would be alone, without Holm. */
async function nullComparisons() {
  for (const [design, make] of Object.entries(DESIGNS)) {
    const pairs = []
    for (const experiment of range(DATASETS).map(make)) {
      const runs = await Promise.all(
        range(SEEDS).map((seed) => cli.train({ ...experiment, seed, model: { name: 'mlp' }, train: { steps: 15 } })),
      )
      pairs.push(...(await cli.json('compare', ...runs.map(({ id }) => id))).pairs)
    }
    const differing = pairs.filter(({ p }) => p < 0.05)
    const better = differing.filter(({ models }) => Math.min(...models) > 1).length
    report(
      `${design}, runs that differ in their seed only`,
      `${better} of ${pairs.length} pairs have a better method, and ${differing.length - better} models that differ`,
      '8% or fewer',
      better <= 0.08 * pairs.length,
    )
  }
}

const COLUMN_STUDIES = 500

/** Five columns that are unrelated to the label; and how often a site is found that follows it in 70% of the subjects. */
function nullColumns() {
  for (const label of ['diagnosis', 'target', 'trials']) {
    for (const subjects of [8, 20, 60]) {
      const alarms = range(COLUMN_STUDIES).filter(
        (seed) => Object.keys(confoundsIn({ seed, subjects, label })).length > 0,
      )
      const found = range(100).filter((seed) => confoundsIn({ seed, subjects, label, agreement: 0.7 }).site)
      report(
        `Columns said to predict the ${label} of ${subjects} subjects`,
        `${alarms.length} of ${COLUMN_STUDIES} null studies; ${found.length} of 100 with a confounded site`,
        '5% of null studies or fewer',
        alarms.length <= 0.05 * COLUMN_STUDIES,
      )
    }
  }
}

export const nullChecks = {
  'null-columns': nullColumns,
  'null-studies': nullStudies,
  'null-comparisons': nullComparisons,
}
