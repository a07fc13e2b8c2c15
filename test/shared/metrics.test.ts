import { expect, test } from 'vitest'
import { summarise } from '#shared/scores/metrics'
import { expandTotals, metricsOf, poolRows } from '#shared/scores/scoring'
import expected from '../oracles/expected.json'

const CLASSIFY = { task: 'classify' }

function pooledOf(parts) {
  const classes = parts[0].confusion.map((_, label) => String(label))
  return poolRows(CLASSIFY, expandTotals(CLASSIFY, parts, classes), classes, 1)
}

test.each(expected.metrics)('metrics agree with scikit-learn: $name', ({ confusion, metrics, perClass }) => {
  const found = metricsOf(CLASSIFY, { loss: 1, confusion })
  const figures = pooledOf([{ loss: 1, confusion }]).perClass
  for (const [name, value] of Object.entries(metrics)) {
    expect(found[name], name).toEqual(value === null ? null : expect.closeTo(value, 12))
  }
  for (const [name, values] of Object.entries(perClass)) {
    expect(
      figures.map((own) => own[name]),
      name,
    ).toEqual(values.map((value) => expect.closeTo(value, 12)))
  }
})

test('pooling counts each sample once, while the summary counts each fold once', () => {
  const folds = [
    {
      loss: 1,
      confusion: [
        [1, 0],
        [0, 0],
      ],
    },
    {
      loss: 3,
      confusion: [
        [0, 1],
        [1, 1],
      ],
    },
  ]
  expect(pooledOf(folds).metrics).toMatchObject({ loss: 2.5, accuracy: 0.5 })
  expect(summarise(folds.map((fold) => metricsOf(CLASSIFY, fold))).loss).toEqual({ mean: 2, sd: Math.SQRT2 })
  expect(summarise([metricsOf(CLASSIFY, folds[0])])).toMatchObject({
    loss: { mean: 1, sd: null },
    kappa: { mean: null },
  })
})
