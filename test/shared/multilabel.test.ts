import { expect, test } from 'vitest'
import { mapValues, range, sum } from '#shared/arrays'
import { oneOutput } from '#shared/scores/predictions'
import { scoreRows } from '#shared/scores/scoring'
import { bestThreshold } from '#shared/tasks/multilabel/ranking'
import { multilabel } from '#shared/tasks/multilabel/spec'
import expected from '../oracles/multilabel.json'

const MULTILABEL = { task: 'multilabel' }

const rowsOf = (truth, probabilities, thresholds) =>
  multilabel.tabulate({
    count: truth.length,
    names: thresholds.map(String),
    targets: Float64Array.from(truth.flat()),
    outputs: Float32Array.from(probabilities.flatMap((row) => [...row, ...thresholds])),
  })
const rows = rowsOf(expected.truth, expected.probabilities, expected.thresholds)

test.each(expected.cases)('metrics agree with scikit-learn: $name', ({ weights, metrics }) => {
  expect(scoreRows(MULTILABEL, rows, weights ?? undefined)).toEqual(
    mapValues(metrics, (value) => expect.closeTo(value, 9)),
  )
})

test("the chosen thresholds reach the best F1 of scikit-learn's precision-recall curves", () => {
  const chosen = rowsOf(
    expected.truth,
    expected.probabilities,
    range(3).map((label) => bestThreshold(rows, label)),
  )
  const found = range(3).map((label) => scoreRows(MULTILABEL, oneOutput(chosen, label)).f1)
  expect(found).toEqual(expected.bestF1.map((value) => expect.closeTo(value, 9)))
})

test.each([
  ['0.5 where that is as good', [0, 1], [0.3, 0.95], 0.5],
  ['midway where it is not', [0, 1], [0.125, 0.375], 0.25],
  ['0.5 where no row has the label', [0, 0], [0.1, 0.9], 0.5],
  ['the upper one where float32 has nothing between', [0, 1], [0.25, 0.25 + 2 ** -25], 0.25 + 2 ** -25],
])('a threshold is %s', (_, truth, probabilities, threshold) => {
  expect(
    bestThreshold(
      rowsOf(
        truth,
        probabilities.map((own) => [own]),
        [0.5],
      ),
      0,
    ),
  ).toBe(threshold)
})

test('a label that no row has is left out of the means', () => {
  const found = scoreRows(
    MULTILABEL,
    rowsOf(
      [
        [1, 0],
        [0, 0],
      ],
      [
        [0.9, 0.2],
        [0.1, 0.3],
      ],
      [0.5, 0.5],
    ),
  )
  expect(found).toMatchObject({ auc: 1, averagePrecision: 1, f1: 1 })
})

test("the rows' gains over chance add up to twice each label's AUC less 0.5", () => {
  expect(sum(multilabel.chance.gains(rows))).toBeCloseTo(2 * 3 * (expected.cases[0].metrics.auc - 0.5), 9)
})
