// How often the permutation test and the learning curve find something in studies that have nothing.
import { mean, range } from '#shared/arrays'
import { commandLine } from '../support/cli'
import { DESIGNS, driftingStudy, tableOf } from '../support/drifting-studies'
import { amongAllSamples, lightPValue, lightTrend } from '../support/light-retraining'
import { report } from '../support/targets'

const ALPHA = 0.05
/** The fewest with which p can be 0.05. */
const PERMUTATIONS = 19
/** Of each design. */
const STUDIES = { whole: Number(process.env.FOLDWISE_TEST_STUDIES ?? 200), light: 1000, contrast: 200 }

const percent = (share) => `${(100 * share).toFixed(1)}%`
const shareOf = (all, holds) => all.filter(holds).length / all.length
const isRejected = (p) => p <= ALPHA

function reportRate(what, share, studies, besides = '') {
  const most = ALPHA + 3 * Math.sqrt((ALPHA * (1 - ALPHA)) / studies)
  const target = `at most ${percent(most)}, three standard errors`
  report(what, `${percent(share)} of ${studies}${besides}`, target, share <= most)
}

function levels() {
  for (const design of Object.keys(DESIGNS)) {
    const rateOf = (studies, effect, shufflingFor = () => undefined) =>
      shareOf(range(studies), (seed) => {
        const study = driftingStudy(design, seed, effect)
        return isRejected(lightPValue(study, seed, shufflingFor(study)))
      })
    const naive = percent(rateOf(STUDIES.contrast, 0, amongAllSamples))
    const power = percent(rateOf(STUDIES.contrast, 4))
    const besides = `; ${naive} if windows are shuffled; ${power} with an effect`
    reportRate(`${design}, rejected`, rateOf(STUDIES.light, 0), STUDIES.light, besides)
  }
}

async function wholeRuns() {
  for (const design of Object.keys(DESIGNS)) {
    const cli = commandLine()
    const tests = []
    for (const seed of range(STUDIES.whole)) {
      const data = { path: tableOf(driftingStudy(design, seed)) }
      const { id } = await cli.train({ data, model: { name: 'ridge' }, split: { folds: 3 }, seed })
      tests.push(await cli.json('permute', id, '--permutations', String(PERMUTATIONS)))
    }
    const ps = tests.map(({ p }) => p)
    const found = [...new Set(tests.map(({ shuffled }) => shuffled.level))].join(', ')
    const besides = `, with a mean p of ${mean(ps).toFixed(2)}, shuffled by ${found}`
    reportRate(`${design}, rejected`, shareOf(ps, isRejected), STUDIES.whole, besides)
  }
}

/** Not of targets, whose error does fall with more data where there is nothing to learn, since less noise is fitted. */
function curves() {
  for (const design of Object.keys(DESIGNS).filter((name) => !driftingStudy(name, 0).targets)) {
    const trends = range(STUDIES.contrast).map((seed) => lightTrend(driftingStudy(design, seed), seed))
    const share = shareOf(trends, (trend) => trend === 'improving')
    reportRate(`${design}, said to be improving`, share, STUDIES.contrast)
  }
}

export const retrainingChecks = {
  'permutation-levels': levels,
  'permutation-runs': wholeRuns,
  'learning-curves': curves,
}
