// Each task and each kind of dataset is checked by being in its table.
import { describe, expect, test } from 'vitest'
import { SETTINGS } from '#shared/experiment/settings'
import { SERIES } from '#shared/runs/curves'
import { metricsFor } from '#shared/scores/metrics'
import { TASK_NAMES } from '#shared/tasks/index'
import { isShareSeries } from '../../renderer/components/chart/curves'
import { kindViews } from '../../renderer/components/data/kinds'
import { labelWordsOf } from '../../renderer/components/data/labels'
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
  const offered = [...kind.optionsOfNewData.map((name) => `data.${name}`), kind.trainingLimit]
  expect(SETTINGS.map(({ key }) => key)).toEqual(expect.arrayContaining(offered))
})

test.each([
  [undefined, 'in 3 classes (a, b, c)', undefined],
  ['measurements', 'with 1 number to predict (rate)', 'rate 53.46'],
  ['sets', 'with any of 1 label (rate)', '53.46'],
])('labels of the kind %s are described as %s', (labelKind, count, caption) => {
  const dataset = { labelKind, classes: [{ name: 'a' }, { name: 'b' }, { name: 'c' }], targets: [{ name: 'rate' }] }
  expect(labelWordsOf(dataset).describe(dataset)).toBe(count)
  expect(labelWordsOf(dataset).caption?.('53.46', dataset)).toBe(caption)
})
