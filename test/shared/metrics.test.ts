import { expect, test } from 'vitest'
import { classFigures, metricsOf, pool, summarise } from '#shared/scores/metrics'
import expected from '../oracles/expected.json'

test.each(expected.metrics)('metrics agree with scikit-learn: $name', ({ confusion, metrics, perClass }) => {
  const found = metricsOf({ loss: 1, confusion })
  for (const [name, value] of Object.entries(metrics)) {
    expect(found[name], name).toEqual(value === null ? null : expect.closeTo(value, 12))
  }
  for (const [name, values] of Object.entries(perClass)) {
    expect(
      classFigures(confusion).map((figures) => figures[name]),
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
  expect(metricsOf(pool(folds))).toMatchObject({ loss: 2.5, accuracy: 0.5 })
  expect(summarise(folds.map(metricsOf)).loss).toEqual({ mean: 2, sd: Math.SQRT2 })
  expect(summarise([metricsOf(folds[0])])).toMatchObject({ loss: { mean: 1, sd: null }, kappa: { mean: null } })
})
