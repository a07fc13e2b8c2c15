// How often equal methods are told apart, and a guess is taken for more.
import { expect, test } from 'vitest'
import { mean, range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { isAboveChance } from '#shared/scores/chance'
import { bootstrap, withLuckOfTraining } from '#shared/scores/compare/bootstrap'
import { fromReplicates } from '#shared/scores/compare/inference'
import { loss } from '#shared/scores/metric'

const SUBJECTS = 20

/** The share of p < 0.05, where models differ by an sd of 0.03, and subjects and noise by 0.05 each. */
function alarmsWith(models, advantage) {
  const alarms = range(200).map((trial) => {
    const random = randomFor('verdicts', models, trial)
    const ease = range(SUBJECTS).map(() => 0.05 * random.normal())
    const [first, second] = [advantage, 0].map((lead, side) => {
      const scores = range(models).map(() => {
        const luck = 0.03 * random.normal()
        const values = Float64Array.from(ease, (own) => lead + luck + own + 0.05 * random.normal())
        return { count: SUBJECTS, outputs: 1, columns: { loss: values } }
      })
      return withLuckOfTraining(bootstrap(range(SUBJECTS), scores, loss), [trial, side])
    })
    return Number(
      fromReplicates(
        0,
        first.map((value, at) => value - second[at]),
        0,
      ).p < 0.05,
    )
  })
  return mean(alarms)
}

test.each([2, 3, 5])(
  'with %i models a side, equal methods are told apart in 8% of cases at most',
  { tags: ['thorough'] },
  (models) => {
    expect(alarmsWith(models, 0)).toBeLessThanOrEqual(0.08)
  },
)

test('with five, a real lead is found', { tags: ['thorough'] }, () => expect(alarmsWith(5, 0.1)).toBeGreaterThan(0.9))

test('a gain over chance counts each subject once', () => {
  const beatsChance = (units) =>
    isAboveChance(
      units.flatMap(({ count, gained }) => range(count).map(() => gained / count)),
      units.flatMap(({ count }, unit) => range(count).map(() => unit)),
    )
  // By SciPy's ttest_1samp, these gains have p = 0.025, and with the last at -2, p = 0.083.
  const gains = (last) => [5, 3, 4, 6, last].map((gained) => ({ count: 100, gained }))
  expect(beatsChance(gains(0))).toBe(true)
  expect(beatsChance(gains(-2))).toBe(false)
  expect(beatsChance([{ count: 1000, gained: 500 }])).toBe(false)
})
