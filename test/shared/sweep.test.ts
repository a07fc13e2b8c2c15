import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readDraft } from '#shared/experiment/yaml'
import { marksFor, meritOf, rank } from '#shared/sweep/ranking'
import { valuesFromText, valuesToText } from '#shared/sweep/text'
import { describeChoice, parseSweep } from '#shared/sweep/trials'

const data = { path: 'data' }
const trialsOf = (sweep, more = {}) => parseSweep({ data, ...more, sweep }).trials

test('a grid has each combination once, and drops a setting from the trials that have no use for it', () => {
  const { trials, design } = parseSweep({
    data,
    sweep: {
      vary: {
        train: { optimizer: ['adam', 'sgd'], momentum: [0, 0.9] },
        'train.lr': { from: 1e-4, to: 1e-2, log: true, count: 3 },
      },
    },
  })
  expect(trials.map((trial) => describeChoice(trial, design))).toEqual(
    ['optimizer=adam', 'optimizer=sgd, momentum=0', 'optimizer=sgd, momentum=0.9'].flatMap((start) =>
      [0.0001, 0.001, 0.01].map((lr) => `${start}, lr=${lr}`),
    ),
  )
})

test('a trial that would set no inner split aside is given one, so that all have the same folds', () => {
  const trials = trialsOf({ vary: { 'train.select': ['validation', 'last', 'train-loss'] } })
  expect(trials.map(({ train }) => train.validateEvery)).toEqual([undefined, '1 epoch', '1 epoch'])
})

test('a random search stays in its ranges, never repeats, and follows from its seed', () => {
  const vary = {
    'train.lr': { from: 1e-5, to: 0.1, log: true },
    'train.batch': { from: 4, to: 6 },
    'model.name': ['fcn', 'mlp'],
  }
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 2, max: 40 }), (seed, count) => {
      const trials = trialsOf({ method: 'random', seed, trials: count, vary })
      expect(new Set(trials.map((trial) => JSON.stringify(trial))).size).toBe(count)
      expect(trials.every(({ train }) => train.lr >= 1e-5 && train.lr <= 0.1 && [4, 5, 6].includes(train.batch))).toBe(
        true,
      )
      expect(trialsOf({ method: 'random', seed, trials: 2, vary })).toEqual(trials.slice(0, 2))
    }),
    { numRuns: 15 },
  )
  const many = trialsOf({ method: 'random', trials: 400, vary })
  expect(many.filter(({ train }) => train.lr < 1e-3).length / 400).toBeCloseTo(0.5, 0.8)
  expect(many.filter(({ train }) => train.batch === 6).length / 400).toBeCloseTo(1 / 3, 0.8)
  expect(trialsOf({ method: 'random', trials: 9, vary: { 'model.name': ['fcn', 'mlp'] } })).toHaveLength(2)
})

test.each([
  ['vary:\n    train.lr: [0.1, -1]', 'line 4: train.lr must be more than 0, not -1'],
  ['vary:\n    train:\n      lrr: [0.1, 1]', 'line 5: "train.lrr" is not a setting. Did you mean "train.lr"?'],
  ['vary:\n    split.seed: [1, 2]', 'line 4: split.seed cannot be varied'],
  ['vary:\n    train.lr: { from: 0.1, to: 1 }', 'line 4: train.lr needs a count'],
  ['vary:\n    train.lr: { from: 0, to: 1, log: true }', 'above 0 for a log scale'],
  ['vary:\n    train.lr: { form: 0, to: 1 }', 'sweep.vary.train.lr.from is required'],
  ['vary:\n    train.lr: 0.1', 'needs a list of values'],
  ['vary:\n    train.momentum: [0, 0.5]', 'line 4: train.momentum is only used with train.optimizer: sgd'],
  ['vary:\n    seed: [1, 1]', 'only one trial'],
  ['trials: 3\n  vary: { seed: [1, 2] }', 'line 3: sweep.trials is only used with sweep.method: random'],
  ['methd: random\n  vary: { seed: [1, 2] }', 'line 3: sweep has no "methd"'],
  [
    'vary:\n    seed: { from: 0, to: 99, count: 99 }\n    train.batch: { from: 1, to: 99, count: 99 }',
    '9,801 combinations',
  ],
])('a faulty sweep is refused by its line: %j', (section, message) => {
  const { draft, locate } = readDraft(`data: { path: data }\nsweep:\n  ${section}\n`, 'sweep.yaml')
  expect(() => parseSweep(draft, locate)).toThrow(message)
})

test.each([
  ['number', '0.0001 to 0.01, log, 3 values', { from: 0.0001, to: 0.01, log: true, count: 3 }],
  ['integer', '1 to 9', { from: 1, to: 9 }],
  ['number', '0.5, default', [0.5, null]],
  ['list', '2, 4; 3', [[2, 4], [3]]],
])('typed values go there and back: %s %j', (kind, text, values) => {
  expect(valuesFromText(kind, text)).toEqual(values)
  expect(valuesToText(kind, values)).toEqual(text)
})

test('a tie goes to the lower loss and then to the earlier trial, and an unfinished trial has no rank', () => {
  const trials = { a: [0.8, 0.5], b: [0.8, 0.4], c: [0.7, 0.1], d: [0.8, 0.4], e: null }
  const by = (metric) =>
    rank(Object.keys(trials), (name) =>
      meritOf([trials[name] && { accuracy: trials[name][0], loss: trials[name][1] }], metric),
    ).join('')
  expect(by('accuracy')).toEqual('bdac')
  expect(by('loss')).toEqual('cbda')
})

test("the bar is the median of three or more rivals' best scores, each at its own share of the way", () => {
  const rival = (totalSteps, ...values) => ({
    totalSteps,
    points: values.map((value, at) => ({ step: ((at + 1) * totalSteps) / 4, value })),
  })
  const rivals = [rival(8, 0.5, 0.4, 0.9, 1), rival(400, 0.3, NaN, 0.6, 1), rival(40, 0.1, 0.7, 0.2, 1)]
  expect(marksFor('accuracy', 100, rivals)).toEqual([
    { step: 25, score: 0.3 },
    { step: 50, score: 0.5 },
    { step: 75, score: 0.7 },
  ])
  expect(marksFor('loss', 100, rivals).map(({ score }) => score)).toEqual([0.3, 0.3, 0.3])
  expect(marksFor('accuracy', 100, rivals.slice(1))).toEqual([])
})
