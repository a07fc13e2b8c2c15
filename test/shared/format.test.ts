import { expect, test } from 'vitest'
import { formatSpread } from '#shared/format'

test.each([
  ['accuracy', 0.4851, 0.0112, '0.485 ± 0.011'],
  ['rmse', 0.009123, 0.000487, '0.00912 ± 0.00049'],
  ['rmse', 1.1904, 0.04321, '1.190 ± 0.043'],
  ['rmse', 0.09, 0.12, '0.0900 ± 0.1200'],
  ['rmse', 2.5e-9, 3.1e-10, '2.50e-9 ± 3.10e-10'],
  ['rmse', 0.009123, null, '0.00912'],
])('%s of %d with an sd of %d reads %s', (metric, mean, sd, text) => {
  expect(formatSpread({ mean, sd }, metric)).toBe(text)
})
