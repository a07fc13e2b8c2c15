import { expect, test } from 'vitest'
import { SPLIT_METHODS } from '#shared/experiment/catalogue'
import { describePlan } from '../../../renderer/components/launch/plan-words'

const DATASET = { classes: [{}, {}, {}], groups: [] }
const withSubject = (name) => ({ conventions: { roles: [{ name, role: 'subject' }] } })

function sentence({
  split = {},
  folds = 5,
  test: tested = 0,
  dataset = {},
  trials,
  warnings = [],
  leaks = [],
  ...more
} = {}) {
  const model = { name: 'auto', members: ['ridge', 'quant'] }
  const settings = { task: 'classify', data: {}, model, split: { by: 'group', repeats: 1, ...split }, ...more }
  const plan = { settings, warnings, leaks, folds: Array(folds).fill({ sizes: { test: tested } }) }
  return describePlan(plan, { ...DATASET, ...dataset }, trials)
}

test('the plan is one sentence', () => {
  expect(sentence()).toBe(
    'Foldwise will train a blend of 2 models to tell the 3 classes apart, and score it on subjects that it has never seen, in 5 folds.',
  )
})

test.each([
  [{ dataset: withSubject('Patient_ID') }, 'on patients that'],
  [{ dataset: { areGroupsFiles: true } }, 'on recordings that'],
  [
    { dataset: { areGroupsFiles: true, volumes: { size: [4, 4, 4] }, samples: 2, groups: [{}, {}] } },
    'on volumes that',
  ],
  [{ split: { repeats: 2 }, folds: 10 }, 'in 5 folds, 2 times over.'],
  [{ test: 40, folds: 1 }, 'on the 40 samples of the test set.'],
  [{ test: 40 }, 'of the test set, once for each of 5 folds.'],
  [{ task: 'adapt', warnings: [{ code: 'adapted-on-scored' }] }, 'on subjects whose labels are left out of training,'],
  [{ leaks: [{ code: 'duplicates-across-folds' }] }, 'on subjects left out of training,'],
  [{ split: { by: 'none' }, folds: 1 }, 'there will be no score.'],
  [{ split: { by: 'within-subject' } }, 'models for each subject'],
  [{ task: 'regress', dataset: { targets: [{ name: 'age' }] } }, 'to predict “age”,'],
  [{ model: { name: 'fcn' } }, 'the network fcn'],
  [{ trials: 6 }, '6 variants to tell the 3 classes apart, and score the best'],
])('%j is told as %j', (given, words) => {
  expect(sentence(given)).toContain(words)
})

test.each(Object.keys(SPLIT_METHODS))("the split %s is told without the program's own terms", (by) => {
  expect(sentence({ split: { by } })).not.toMatch(/group|member|inner|stratif|undefined/)
})
