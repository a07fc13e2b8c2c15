import { expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { levelledColumns } from '#shared/attributes/columns'
import { confoundsAmong } from '#shared/attributes/confounds'
import { confoundsIn } from '../support/confounds'

const KINDS = ['diagnosis', 'target', 'trials']

function judge(rows, more = {}) {
  const codesOf = (key) => Int32Array.from(rows, (row) => row[key])
  const site = { name: 'site', values: ['A', 'B'], codes: codesOf('site') }
  const study = { labels: codesOf('label'), groups: codesOf('subject'), attributes: [site], ...more }
  return confoundsAmong(levelledColumns(study), study)[0]
}

const repeated = (subjects, times) =>
  subjects.flatMap((own, subject) => range(times(subject)).map(() => ({ ...own, subject })))

test('the score counts each subject once, however many samples it has', () => {
  // Each site has 16 of 20 subjects in one class, so a left-out subject gets its site's class.
  const subjects = range(40).map((place) => ({ site: place % 2, label: place < 32 ? place % 2 : 1 - (place % 2) }))
  const found = judge(repeated(subjects, (subject) => (subject < 32 ? 2 : 50)))
  expect(found).toMatchObject({ metric: 'balancedAccuracy', chance: 0.5, unit: 'subject', count: 40 })
  expect(found.value).toBeCloseTo(0.8, 9)
  expect(found.statement).toContain('Column "site" alone predicts the label: its balanced accuracy is 0.800')
})

test('a thousand windows of four subjects are no evidence', () => {
  expect(
    judge(
      repeated(
        range(4).map((place) => ({ site: place % 2, label: place % 2 })),
        () => 250,
      ),
    ),
  ).toBeNull()
})

test("a target's explained variance is that of leaving each subject out", () => {
  // At each site, five subjects lie 1 above and five 1 below its mean of 0 or 10: left out, each is off by 10/9.
  const rows = range(20).map((subject) => ({ subject, site: subject % 2, label: 0 }))
  const targets = Float64Array.from(rows, ({ subject, site }) => 1e6 + 10 * site + (subject < 10 ? 1 : -1))
  expect(judge(rows, { targets }).value).toBeCloseTo(1 - (10 / 9) ** 2 / 26, 9)
})

test('in a few subjects, a session that goes with the class is found from their trials', () => {
  const rows = range(3 * 200).map((sample) => {
    const site = Number(sample % 200 >= 100)
    return { subject: Math.floor(sample / 200), site, label: sample % 10 === 0 ? 1 - site : site }
  })
  expect(judge(rows)).toMatchObject({ unit: 'stretch' })
})

test.each(['diagnosis', 'target'])('a site that mostly follows the %s is named, and nothing else', (label) => {
  expect(Object.keys(confoundsIn({ seed: 1, subjects: 100, label, agreement: 0.8 }))).toEqual(['site'])
})

test.each(KINDS)('five unrelated columns seldom seem to predict the %s', { tags: ['thorough'] }, (label) => {
  const alarms = range(60).filter((seed) => Object.keys(confoundsIn({ seed, subjects: 16, label })).length > 0)
  expect(alarms.length).toBeLessThanOrEqual(3)
})
