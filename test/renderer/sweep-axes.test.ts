import { expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { axesOf } from '../../renderer/components/sweep/axes'

/** Trial n has the n-th value, and an inner score of n / 10. */
function plot(asked, values, metric = 'accuracy') {
  const trials = values.map((value, at) => ({ values: { key: value }, validation: { mean: at / 10 } }))
  const [setting, score] = axesOf({ design: { metric, vary: { key: asked } }, trials }, trials).map((axis) => ({
    ticks: axis.ticks.map(({ text }) => text),
    heights: trials.map(axis.heightOf),
  }))
  return { setting, score }
}

test('listed values are evenly spaced: words first, then numbers by size', () => {
  const values = [100, 'b', 20, null, 'a']
  expect(plot(values, values).setting).toEqual({
    ticks: ['a', 'b', '–', '20', '100'],
    heights: [1, 0.25, 0.75, 0.5, 0],
  })
})

test('many values of a range lie on a scale', () => {
  const { setting } = plot({ from: 0, to: 100, log: false }, [...range(10), 100])
  expect(setting.ticks).toEqual(['0', '25', '50', '75', '100'])
  expect(setting.heights[5]).toBe(0.05)
})

test('a log range has a log scale', () => {
  const { setting } = plot(
    { log: true },
    range(17).map((at) => 10 ** (at / 4 - 2)),
  )
  expect(setting.ticks).toEqual(['0.01', '0.1', '1', '10', '100'])
  expect(setting.heights[8]).toBeCloseTo(0.5)
})

test('where a trial lacks the setting, a range is only ranked, with up to nine ticks', () => {
  const { setting } = plot({ log: false }, [null, ...range(9), 1000])
  expect(setting.ticks).toEqual(['–', '1', '3', '5', '7', '1000'])
  expect(setting.heights.at(-2)).toBe(0.9)
})

test.each([
  ['accuracy', [0, 0.5, 1]],
  ['loss', [1, 0.5, 0]],
])('the best %s is at the top', (metric, heights) => {
  expect(plot([1, 2, 3], [1, 2, 3], metric).score.heights).toEqual(heights)
})

test('a single trial runs through the middle', () => {
  expect(plot([1], [1])).toMatchObject({ setting: { heights: [0.5] }, score: { ticks: ['0.000'], heights: [0.5] } })
})
