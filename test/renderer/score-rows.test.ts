import { expect, test } from 'vitest'
import { scoreRows, taskCompared } from '../../renderer/components/compare/score-rows'

const rowsOf = (...runs) =>
  scoreRows(
    runs.map((scores) => ({ byGroup: Object.entries(scores) })),
    'byGroup',
    'accuracy',
  )

test('later runs show how far they are from the first', () => {
  expect(rowsOf({ ann: 0.8 }, { ann: 0.85 }, { ann: 0.5 })).toEqual([
    { title: 'ann', cells: [{ text: '0.800' }, { text: '0.850', note: '+0.050' }, { text: '0.500', note: '−0.300' }] },
  ])
})

test('a group that a run lacks has a dash there, and no difference', () => {
  expect(rowsOf({ ann: 1 }, { bob: 0 })).toEqual([
    { title: 'ann', cells: [{ text: '1.000' }, { text: '–' }] },
    { title: 'bob', cells: [{ text: '–' }, { text: '0.000' }] },
  ])
})

test('a score with units keeps its digits, however small', () => {
  const runs = [0.000123, 0.000456].map((score) => ({ byClass: [['cell', score]] }))
  expect(scoreRows(runs, 'byClass', 'hausdorff95')[0].cells[1]).toEqual({ text: '0.000456', note: '+0.000333' })
})

test.each([
  ['accuracy', 'classify'],
  ['psnr', 'segment'],
  ['mse', 'autoencode'],
])('runs whose main metric is %s are worded as for %s', (main, task) => {
  expect(taskCompared({ metrics: [main, 'loss'] })).toEqual({ task })
})
