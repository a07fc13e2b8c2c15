import { expect, test } from 'vitest'
import { scoreRows } from '../../renderer/components/compare/score-rows'

const rowsOf = (...runs) =>
  scoreRows(
    runs.map((scores) => ({ byGroup: Object.entries(scores) })),
    'byGroup',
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
