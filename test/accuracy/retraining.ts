// How often the permutation test and the learning curve find something in studies that have nothing.
import { range } from '#shared/arrays'
import { commandLine } from '../support/cli'
import { DESIGNS, driftingStudy, tableOf } from '../support/drifting-studies'
import { amongAllSamples, lightPValue } from '../support/light-permutation'
import { report } from '../support/targets'

const ALPHA = 0.05
/** The fewest with which p can be 0.05. */
const PERMUTATIONS = 19
const WHOLE_STUDIES = Number(process.env.FOLDWISE_TEST_STUDIES ?? 200)
const LIGHT_STUDIES = 1000

const percent = (share) => `${(100 * share).toFixed(1)}%`
const shareOf = (all, holds) => all.filter(holds).length / all.length
const isRejected = (p) => p <= ALPHA

function reportRate(what, share, studies, besides = '') {
  const most = ALPHA + 3 * Math.sqrt((ALPHA * (1 - ALPHA)) / studies)
  report(
    what,
    `${percent(share)} of ${studies}${besides}`,
    `at most ${percent(most)}, three standard errors`,
    share <= most,
  )
}

function levels() {
  for (const design of Object.keys(DESIGNS)) {
    const rateOf = (studies, effect, shufflingFor = () => undefined) =>
      shareOf(range(studies), (seed) => {
        const study = driftingStudy(design, seed, effect)
        return isRejected(lightPValue(study, seed, shufflingFor(study)))
      })
    const besides = `; ${percent(rateOf(200, 0, amongAllSamples))} if windows are shuffled; ${percent(rateOf(200, 4))} with an effect`
    reportRate(`${design}, rejected`, rateOf(LIGHT_STUDIES, 0), LIGHT_STUDIES, besides)
  }
}

async function wholeRuns() {
  for (const design of Object.keys(DESIGNS)) {
    const cli = commandLine()
    const tests = []
    const curves = []
    for (const seed of range(WHOLE_STUDIES)) {
      const { id } = await cli.train({
        data: { path: tableOf(driftingStudy(design, seed)) },
        model: { name: 'ridge' },
        seed,
      })
      tests.push(await cli.json('permute', id, '--permutations', String(PERMUTATIONS)))
      curves.push(await cli.json('learning-curve', id))
    }
    const found = [...new Set(tests.map(({ shuffled }) => shuffled.level))].join(', ')
    reportRate(
      `${design}, rejected`,
      shareOf(tests, ({ p }) => isRejected(p)),
      WHOLE_STUDIES,
      `, shuffled by ${found}`,
    )
    // A model that has learnt nothing does have a smaller error with more data, since it fits less noise.
    if (curves[0].metric === 'rmse') continue
    reportRate(
      '  curves said to be improving',
      shareOf(curves, ({ trend }) => trend === 'improving'),
      WHOLE_STUDIES,
    )
  }
}

export const retrainingChecks = { 'permutation-levels': levels, 'permutation-runs': wholeRuns }
