import fc from 'fast-check'
import { expect, test } from 'vitest'
import { InputError } from '#shared/errors'
import { parseExperiment, readDraft, toYaml } from '#shared/experiment/parse'
import { SETTINGS, valueFromText, valueToText, withValue } from '#shared/experiment/settings'

function read(text) {
  const { draft, locate } = readDraft(text, 'my.yaml')
  return parseExperiment(draft, locate)
}

test('every key but data.path has a default, also in an empty section', () => {
  expect(read('data: { path: x }\ntrain:\n')).toMatchObject({
    task: 'classify',
    split: { repeats: 1, validation: 0.15, seed: 0 },
    model: { dropout: 0 },
    train: { optimizer: 'adam', select: 'validation' },
    seed: 0,
  })
})

test.each([
  ['train:\n  epoch: 3', 'my.yaml, line 3: "train.epoch" is not a setting. Did you mean "train.epochs"?'],
  ['epochs: 3', 'Did you mean "train.epochs"?'],
  ['trian: {}', 'Did you mean "train"?'],
  ['train: { batch_size: 3 }', 'Did you mean "train.batch"?'],
  ['train: { epochs: 0 }', 'line 2: train.epochs must be at least 1, not 0.'],
  ['train: { epochs: 2.5 }', 'train.epochs must be a whole number, not 2.5.'],
  ['train:\n  lr: 0,01', 'train.lr must be a number, not "0,01".'],
  ['train: { lr: .nan }', 'train.lr must be a number, not NaN.'],
  ['model: { name: cnn }', 'model.name must be one of fcn, '],
  ['train: { logEvery: 5 }', 'train.logEvery must be a count and a unit'],
  ['train: { momentum: 0.5 }', 'line 2: train.momentum is only used with train.optimizer: sgd.'],
  ['schedule: { name: multi-step }', 'needs schedule.at'],
  ['model: fcn', 'model must be a section of settings, not "fcn".'],
  ['seed: 1\nseed: 2', 'line 3: Map keys must be unique'],
  ['seed: !!python/object/apply:os.getcwd []', 'line 2: Unresolved tag'],
  ['train: &loop { steps: *loop }', 'my.yaml'],
])('%j is refused with its place and cause', (text, message) => {
  expect(() => read(`data: { path: x }\n${text}`)).toThrow(message)
})

test('an empty file, a list and a huge file are refused', () => {
  expect(() => read('')).toThrow('data.path is required')
  expect(() => read('- 1')).toThrow('expected settings')
  expect(() => read('#'.repeat(2 ** 21))).toThrow('may be up to 1.0 MiB')
})

test('any value at any key is accepted or refused as bad input, and what is accepted survives YAML', () => {
  fc.assert(
    fc.property(fc.constantFrom(...SETTINGS), fc.oneof(fc.jsonValue(), fc.nat(9)), ({ key }, value) => {
      let experiment
      try {
        experiment = parseExperiment(withValue({ data: { path: 'x' } }, key, value))
      } catch (error) {
        return void expect(error).toBeInstanceOf(InputError)
      }
      expect(read(toYaml(experiment))).toEqual(experiment)
    }),
    { numRuns: 500 },
  )
})

test('typed values are read by their kind', () => {
  expect(valueFromText('number', ' 1e-3 ')).toBe(0.001)
  expect(valueFromText('text', '2024')).toBe('2024')
  expect(valueFromText('list', '[age, 3]')).toEqual(['age', 3])
  expect(valueFromText('list', 'none')).toEqual([])
  expect(valueFromText('integer', '')).toBeUndefined()
})

test('a map of labels to numbers is shown as it is typed', () => {
  expect(valueToText({ wake: 0, sleep: 1 })).toBe('wake=0, sleep=1')
})
