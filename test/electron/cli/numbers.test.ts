import { expect, test } from 'vitest'
import { formatCount } from '#shared/format'
import { foldFigure } from '#shared/report/figures/runs'
import { folds } from '#shared/report/tables/runs'
import { numberOrText } from '../../../electron/cli/session'

test.each([0, 999, 1234, 4_294_967_295])('a flag takes %d as it is shown', (count) => {
  expect(numberOrText(formatCount(count))).toBe(count)
})

test.each(['0,001', '1,5', '12,34,567', 'best'])('%s is not taken for a count', (typed) => {
  expect(numberOrText(typed)).toBe(typed)
})

test("a report's figure and table number folds as --fold does, and the table has the repeat", () => {
  const run = {
    ...{ id: 'a', name: 'fcn', kind: 'trained', leaks: [], settings: { split: { repeats: 2 } } },
    folds: [0, 0, 1, 1].map((repeat, index) => ({ index, repeat, metrics: { accuracy: 0.5 } })),
  }
  const contents = { runs: [run], comparison: { metric: 'accuracy', runs: [run] } }
  expect(foldFigure(contents)[0].drawing.series[0].points.map(([x]) => x)).toEqual([0, 1, 2, 3])
  expect(folds(contents).rows[2][0]).toBe('Fold 2, repeat 1')
})
