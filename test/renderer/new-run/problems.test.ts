import { expect, test } from 'vitest'
import { contract } from '#shared/api/contract'
import { InputError } from '#shared/errors'
import { SETTINGS, valueFromText, withValue } from '#shared/experiment/settings'
import { problemFrom, problemsIn } from '../../../renderer/components/form/problems'

const data = { path: 'x' }
const OF_ZOD = /✖|→|Too (big|small)|Invalid (input|option|string)|Unrecognized|expected \w+, received|"code":/

test.each([
  [{ split: { folds: 0 } }, 'split.folds', 'Folds must be at least 1, not 0.'],
  [{ train: { batch: 'many' } }, 'train.batch', 'Batch size must be a number, not "many".'],
  [{ seed: 'train.lr' }, 'seed', 'Seed must be a number, not "train.lr".'],
  [{ train: { momentum: 0.5 } }, 'train.momentum', 'Momentum is only used with “Optimiser”: sgd.'],
  [{ split: { cuts: [1, -1] } }, 'split.cuts', 'Item 2 of “Cuts” must be at least 0, not -1.'],
  [{ sweep: { vary: { seed: [1, -1] } } }, 'sweep.vary.seed', 'Seed must be at least 0, not -1.'],
  [
    { sweep: { vary: { seed: { from: 1, to: 9, count: 1 } } } },
    'sweep.vary.seed',
    'The number of values must be at least 2, not 1.',
  ],
  [
    { sweep: { method: 'random', trials: 1, vary: { seed: [1, 2] } } },
    'sweep.trials',
    'Trials must be at least 2, not 1.',
  ],
  [{ 'a\tb': 1 }, 'a\tb', expect.stringContaining('is not a setting')],
])('%j is a problem of %s', (settings, key, message) => {
  expect(problemsIn({ data, ...settings })).toEqual([{ key, message }])
})

test('each number refuses text, and a value out of its range, in one sentence that starts with its title', () => {
  for (const { key, title, kind, maximum } of SETTINGS.filter(({ kind }) => kind === 'number' || kind === 'integer')) {
    for (const typed of ['abc', '1,5', '3 s', '1e999', ...(maximum === undefined ? [] : [String(maximum * 2 + 1)])]) {
      const [problem] = problemsIn(withValue({ data }, key, valueFromText(kind, typed)))
      expect(problem.key).toBe(key)
      expect(problem.message.startsWith(`${title} must be `), problem.message).toBe(true)
    }
  }
})

test("no value of any setting is refused in zod's words", () => {
  for (const { key } of SETTINGS) {
    for (const value of [-1e30, '', [[]], { a: null }]) {
      for (const { message } of problemsIn(withValue({ data }, key, value))) expect(message).not.toMatch(OF_ZOD)
    }
  }
})

test("no call is refused in zod's words", () => {
  for (const call of Object.values(contract)) {
    for (const input of [7, { id: 7, ids: 7, fold: 1e30, path: '', unheardOf: 1 }]) {
      expect(() => call.parse(input)).toThrow(InputError)
      expect(() => call.parse(input)).not.toThrow(OF_ZOD)
    }
  }
})

test.each([
  ['split.folds is 9, but there are only 4 subjects.', 'split.folds'],
  ['/gone.csv: there is no such file.', 'data.test'],
  ['Name the subjects with data.group, or leave split.by out.', ''],
  ['/study/split.folds: it is empty.', ''],
])("the planner's refusal %j is of the field %j", (message, key) => {
  const draft = { data: { ...data, test: '~/gone.csv' }, split: { folds: 9 } }
  expect(problemFrom(message, draft, () => true).key).toBe(key)
})
