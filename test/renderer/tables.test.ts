// Each task and each kind of dataset is checked by being in its table.
import { describe, expect, test } from 'vitest'
import { SETTINGS } from '#shared/experiment/settings'
import { SERIES } from '#shared/runs/curves'
import { metricsFor } from '#shared/scores/metrics'
import { TASK_NAMES } from '#shared/tasks/index'
import { isShareSeries } from '../../renderer/components/chart/curves'
import { kindViews } from '../../renderer/components/data/kinds'
import { labelWordsOf } from '../../renderer/components/data/labels'
import { readingSectionsFor } from '../../renderer/components/form/reading'
import { worstFirst } from '../../renderer/components/results/ranking'
import { chartsOf } from '../../renderer/components/run/charts'
import { taskViews } from '../../renderer/tasks'

const titlesOf = (task, train, more = {}) => chartsOf({ task, train, ...more }, false).map(({ title }) => title)

describe.each(TASK_NAMES)('the task %s', (task) => {
  test('charts only series that are logged, each once', () => {
    for (const metric of metricsFor({ task })) {
      const series = chartsOf({ task, train: { metric } }, true).map((chart) => chart.series)
      expect(SERIES).toEqual(expect.arrayContaining(series))
      expect(series).toEqual([...new Set(series)])
    }
  })

  test('has components that take the run', () => {
    const { results, actions, tabs = {} } = taskViews[task]
    const lacking = [results, actions, ...Object.values(tabs)].filter((own) => own && !('run' in own.props))
    expect(lacking).toEqual([])
  })
})

describe('the charts of a run', () => {
  test('begin with the losses, and end with the metric that chooses the weights', () => {
    expect(titlesOf('classify', { metric: 'kappa' })).toEqual([
      'Training loss',
      'Validation loss',
      'Training accuracy',
      'Validation accuracy',
      'Learning rate',
      expect.stringMatching(/^Validation .*kappa/),
    ])
  })

  test('do not show the loss again under another name', () => {
    expect(titlesOf('autoencode', { metric: 'mse' })).toEqual(['Training loss', 'Validation loss', 'Learning rate'])
  })

  test('have no validation without an inner split, and no Dice for values', () => {
    const titles = titlesOf('segment', { metric: 'loss', select: 'last' }, { segment: { target: 'values' } })
    expect(titles).toEqual(['Training loss, on patches', 'Learning rate'])
  })

  test.each([
    ['step/accuracy', true],
    ['validation/dice', true],
    ['validation/randError', false],
    ['validation/psnr', false],
    ['train/loss', false],
  ])('give %s an axis that ends at 1: %s', (series, expected) => {
    expect(isShareSeries(series)).toBe(expected)
  })
})

test.each([
  ['accuracy', [0.2, 0.5, 0.9, null]],
  ['mse', [0.9, 0.5, 0.2, null]],
])('by %s, worst first is %j', (metric, expected) => {
  const groups = [0.5, null, 0.9, 0.2].map((score) => ({ metrics: { [metric]: score } }))
  expect(worstFirst(groups, metric).map(({ metrics }) => metrics[metric])).toEqual(expected)
})

test.each(Object.entries(kindViews))('the kind %s offers only settings that there are', (_, kind) => {
  const reading = ['a.csv', 'a.npz', 'a'].flatMap((path) =>
    kind.readingSections(path, () => false).flatMap(({ keys }) => keys),
  )
  const offered = [...reading, ...kind.optionsOfNewData.map((name) => `data.${name}`), kind.trainingLimit]
  expect(SETTINGS.map(({ key }) => key)).toEqual(expect.arrayContaining(offered))
})

test.each([
  [{ path: 'a.csv' }, 'Columns'],
  [{ path: 'a.csv', task: 'suggest' }, 'Columns and words'],
  [{ path: 'a.jsonl' }, 'Columns and words'],
  [{ path: 'a.csv', dataset: { conversations: {} } }, 'Columns and words'],
  [{ path: 'scans', fault: 'scans/1.h5 has several arrays.' }, 'Arrays, subjects and voxel size'],
  [{ path: 'scans', task: 'segment', dataset: { format: '.npy folder' } }, 'Labels, gaps and lengths'],
])('the options for reading %j begin with %s', (reading, title) => {
  expect(readingSectionsFor({ task: 'classify', fault: null, isAsked: () => false, ...reading })[0].title).toBe(title)
})

test('a file of any format gets the options for recordings once one of them is asked for', () => {
  const keysFor = (asked) =>
    readingSectionsFor({ path: 'a.new', task: 'classify', fault: null, isAsked: (key) => key === asked }).flatMap(
      ({ keys }) => keys,
    )
  expect(keysFor('data.window')).toContain('data.window')
  expect(keysFor('data.rate')).not.toContain('data.window')
})

test.each([
  [undefined, '3 classes', undefined],
  ['measurements', '1 target', 'rate 53.46'],
  ['sets', '1 label', '53.46'],
])('labels of the kind %s are counted as %s', (labelKind, count, caption) => {
  const dataset = { labelKind, classes: [{}, {}, {}], targets: [{ name: 'rate' }] }
  expect(labelWordsOf(dataset).count(dataset)).toBe(count)
  expect(labelWordsOf(dataset).caption?.('53.46', dataset)).toBe(caption)
})
