import fc from 'fast-check'
import { expect, test } from 'vitest'
import { contract } from '#shared/api/contract'
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { parseExperiment, parseSettled } from '#shared/experiment/parse'
import { SETTINGS, valueFromText, valueToText, withValue } from '#shared/experiment/settings'
import { readDraft, toYaml } from '#shared/experiment/yaml'

function read(text) {
  const { draft, locate } = readDraft(text, 'my.yaml')
  return parseExperiment(draft, locate)
}

test('every key but data.path has a default, also in an empty section', () => {
  expect(read('data: { path: x }\ntrain:\n')).toMatchObject({
    split: { repeats: 1, validation: 0.15, seed: 0 },
    model: {},
    train: { classWeights: false },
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
  ['model: { name: cnn }', 'model.name must be one of auto, '],
  ['train: { logEvery: 5 }', 'train.logEvery must be a count and a unit'],
  ['train: { momentum: 0.5 }', 'line 2: train.momentum is only used with train.optimizer: sgd.'],
  ['schedule: { name: multi-step }', 'needs schedule.at'],
  ['model: fcn', 'model must be a section of settings, not "fcn".'],
  ['model: { widths: [8, 0] }', 'line 2: Item 2 of model.widths must be at least 1, not 0.'],
  ['segment: { patch: [8, 8, 8, 8] }', 'segment.patch must be one number, two for images, or three, not [8, 8, 8, 8].'],
  ['name: ""', 'name must be at least 1 character long, not "".'],
  ['seed: 1\nseed: 2', 'line 3: "seed" is given twice.'],
  ['seed: !!python/object/apply:os.getcwd []', 'line 2: tags, which start with "!", are not read.'],
  ['train:\n\tepochs: 3', 'line 3: indent with spaces, not tabs.'],
  ['name: first: try', 'line 2: this line does not fit those above it.'],
  ['code: "C:\\my\\model.ts"', 'line 2: a backslash has a special meaning'],
  ['code: *.ts', 'line 2: "*.ts" refers to no anchor. If it is text, put it in quotes.'],
  ['name: {{ title }}', 'line 2: a name cannot be a list or a section.'],
  ['---\nseed: 1', 'line 2: a file holds one experiment'],
  ['train: &loop { steps: *loop }', 'line 2: lists and sections may lie up to 20 deep'],
])('%j is refused with its place and cause', (text, message) => {
  expect(() => read(`data: { path: x }\n${text}`)).toThrow(message)
})

test('an empty file, a list and a huge file are refused', () => {
  expect(() => read('')).toThrow('data.path is required')
  expect(() => read('- 1')).toThrow('expected settings')
  expect(() => read('#'.repeat(2 ** 21))).toThrow('may be up to 1.0 MiB')
})

test('an alias stands for its anchor', () => {
  expect(read('data: { path: x }\nseed: &same 7\nsplit: { seed: *same }').split.seed).toBe(7)
})

const lines = (count, line) => range(count).map(line).join('\n')

test.each([
  ['10,000 keys', lines(10_000, (at) => `k${at}: 1`), '"k0" is not a setting'],
  ['60,000 keys', lines(60_000, (at) => `k${at}: 1`), 'up to 50,000 keys'],
  ['deep lists', `a: ${'['.repeat(10_000)}${']'.repeat(10_000)}`, 'up to 20 deep'],
  ['deep items', `a:\n${'- '.repeat(10_000)}b\nc: 1`, 'up to 20 deep'],
  ['many aliases', `a: &a 1\n${lines(2000, (at) => `k${at}: *a`)}`, 'up to 1,000 aliases'],
  [
    'aliases of aliases',
    `a0: &a0 1\n${lines(12, (at) => `a${at + 1}: &a${at + 1} [${`*a${at},`.repeat(9)}]`)}`,
    'up to 100,000 names and values',
  ],
])('a file of %s is refused', (_, text, message) => {
  expect(() => read(`data: { path: x }\n${text}`)).toThrow(message)
})

test('a default that does not fit is explained by the settings that it follows from', () => {
  const settled = (changes) => () => parseSettled({ data: { path: 'x' }, ...changes })
  expect(settled({ model: { widths: range(8).map((level) => 32 * 2 ** level), depth: 8 } })).toThrow(
    'model.widths starts at 32 and doubles at each of the 8 levels of model.depth, to 4,096.',
  )
  expect(settled({ segment: { spacing: [2e6, 1, 1] } })).toThrow('so set segment.spacing yourself.')
})

test.each([
  ['readRun', {}, 'id is required.'],
  ['readRun', null, 'The input must be a section of settings, not null.'],
  ['readRun', { id: 'a', more: 1 }, '"more" is not expected here.'],
  ['listRuns', { limit: 0 }, 'limit must be at least 1, not 0.'],
  ['annotateRun', { id: 'a', tags: ['a'.repeat(51)] }, 'A tag may have up to 50 characters.'],
  ['trustCode', { sha256: 'abc' }, 'sha256 cannot be "abc".'],
  ['switchRuntime', { to: 'tpu' }, 'to must be one of cpu, gpu, folder.'],
  ['readCode', { id: 3 }, 'id must be text (put it in quotes), not 3.'],
  ['analyseRun', { id: 'a', merge: { '': [] } }, 'The name "" in merge must be at least 1 character long.'],
  [
    'pinCheckpoint',
    { id: 'a', fold: 0, checkpoint: true, isPinned: true },
    'checkpoint must be text (put it in quotes) or a number, not true.',
  ],
])('the call %s refuses %j in plain words', (name, input, message) => {
  expect(() => contract[name].parse(input)).toThrow(new InputError(message))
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
