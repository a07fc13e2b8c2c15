import { parse } from 'csv-parse/sync'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { pairVerdict } from '#shared/scores/compare/verdict'
import { csvLine, shortestFloat32 } from '#shared/csv'
import { bandOf } from '#shared/runs/curves'
import { formatDuration, formatInterval } from '#shared/format'

test('a cell that a spreadsheet would run stays text, and a negative number stays a number', () => {
  expect(csvLine(['=1+1', '@x', '-a', '-1', -2.5, 'a,"b"'])).toBe(`'=1+1,'@x,'-a,-1,-2.5,"a,""b"""\n`)
})

test('any text and any float32 read back from CSV', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.float({ noNaN: true, min: 0, max: 1 }), (text, value) => {
      const [[cell, number]] = parse(csvLine([`x${text}`, shortestFloat32(value)]))
      expect(cell).toEqual(`x${text}`)
      expect(Math.fround(Number(number))).toEqual(value)
    }),
  )
})

test('durations never show 60 of a unit', () => {
  expect([59.6, 125, 3599, 3700, 200_000].map(formatDuration)).toEqual([
    '1 min',
    '2 min 5 s',
    '1 h',
    '1 h 2 min',
    '2 d 8 h',
  ])
})

test('the band lines folds up by epoch, and ends where fewer than two have got to', () => {
  const curves = [
    { stepsPerEpoch: 10, steps: [10, 20, 30], values: [1, 2, 3] },
    { stepsPerEpoch: 7, steps: [7, 14], values: [3, 2] },
  ]
  expect(bandOf(curves, 100)).toEqual({ epochs: [1, 2], mean: [2, 2], sd: [Math.SQRT2, 0] })
})

test('small distances keep their digits in a comparison', () => {
  const pair = { a: 'a', b: 'b', difference: -0.0004, pHolm: 0.01, equal: 0, models: [5, 5] }
  expect(pairVerdict(pair, { metric: 'hausdorff95', margin: 0 }, String)).toBe('a is better than b, by 0.000400.')
  expect(formatInterval([-1.23456, -0.0002], 'hausdorff95')).toBe('-1.235 to -0.000200')
  expect(formatInterval([-1.23456, 0.0002], 'dice')).toBe('-1.235 to 0.000')
})
