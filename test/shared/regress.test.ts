import { expect, test, vi } from 'vitest'
import { mapValues, range, sum } from '#shared/arrays'
import { chanceAgainst } from '#shared/scores/baseline'
import { joinRows } from '#shared/scores/predictions'
import { scoreRows } from '#shared/scores/scoring'
import { agreementOf, plotsOf } from '#shared/tasks/regress/agreement'
import { regressCsv } from '#shared/tasks/regress/csv'
import { regress } from '#shared/tasks/regress/spec'
import cases from '../oracles/regress.json'

const REGRESS = { task: 'regress' }

const rowsOf = (truth, predicted, targets = 1) =>
  regress.tabulate({
    count: truth.length / targets,
    names: range(targets).map(String),
    targets: Float64Array.from(truth),
    outputs: Float32Array.from(predicted),
  })

test.each(cases)(
  'metrics agree with scikit-learn and SciPy: $name',
  ({ truth, predicted, targets, weights, metrics }) => {
    const found = scoreRows(REGRESS, rowsOf(truth, predicted, targets), weights ?? undefined)
    expect(found).toEqual(mapValues(metrics, (value) => expect.closeTo(value, 9)))
  },
)

test('a truth that does not vary has errors, but no R² and no correlation', () => {
  const found = scoreRows(REGRESS, rowsOf([0.1, 0.1, 0.1], [1.1, 0.1, -0.9]))
  expect(found).toMatchObject({ mae: expect.closeTo(2 / 3, 6), r2: null, pearson: null })
})

test('chance is predicting the mean, which gains nothing over itself', () => {
  const rows = rowsOf([1, 2, 6], [3, 3, 3])
  expect(regress.chance.levels({ rows })).toMatchObject({
    rmse: expect.closeTo(Math.sqrt(14 / 3), 12),
    mae: 2,
    r2: 0,
    pearson: 0,
  })
  expect([...regress.chance.gains(rows)]).toEqual([0, 0, 0])
})

test('the limits of agreement are 1.96 sd about the bias', () => {
  const agreement = agreementOf(rowsOf([10, 20, 30], [11, 22, 33]), 0)
  expect(agreement).toMatchObject({ count: 3, bias: 2, limits: [expect.closeTo(0.04), expect.closeTo(3.96)] })
  expect(plotsOf(agreement).map(({ points }) => points[2])).toEqual([
    [30, 33],
    [33, 3],
    [31.5, 3],
  ])
})

test('in blocks of time, knowing roughly when a block was recorded does not beat chance', () => {
  const byFold = range(5).map((fold) => {
    const truth = range(20).map((row) => 20 * fold + row)
    return rowsOf(
      truth,
      truth.map(() => 20 * fold + 14),
    )
  })
  const table = { rows: joinRows(byFold), byFold }
  const gainIn = (by) => sum(chanceAgainst(regress.chance, { task: 'regress', split: { by }, data: {} }, table).gains)
  expect(gainIn('group')).toBeGreaterThan(0)
  expect(gainIn('blocks')).toBeLessThan(0)
})

test('an imported truth may be rounded, in any notation, but not be another number', () => {
  const contradicts = (cell) => {
    const header = { find: (pattern) => Number(pattern.test('predicted')), findEach: () => [-1] }
    const row = { text: () => cell, number: () => Number(cell), contradict: vi.fn() }
    regressCsv.reader(header, ['dose']).read(row, [6.4042e-10])
    return row.contradict.mock.calls.length > 0
  }
  expect(['6.4e-10', '6.40E-10', '-6.4042e-10', '7.1e-10'].map(contradicts)).toEqual([false, false, true, true])
})
