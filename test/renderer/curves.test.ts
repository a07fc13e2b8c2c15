import { describe, expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { colourOf } from '#shared/palette'
import { curveOptions, linesFor, meanLines } from '../../renderer/components/chart/curves'

/** With a point at the end of each epoch of ten steps. */
const curveOf = (fold, values, more = {}) => ({
  fold,
  values,
  steps: range(values.length).map((epoch) => 10 * (epoch + 1)),
  stepsPerEpoch: 10,
  nonFinite: [],
  ...more,
})
const titleOf = (fold) => `Fold ${fold + 1}`
const labelsOf = (lines) => lines.flatMap(({ label }) => label ?? [])
const heightsOf = ({ data }) => data.map(({ y }) => y)

describe('lines', () => {
  test('a fold is drawn by epoch, in its own colour', () => {
    expect(linesFor([curveOf(3, [5, 4])], titleOf)).toMatchObject([
      {
        label: 'Fold 4',
        borderColor: colourOf(3),
        data: [
          { x: 1, y: 5 },
          { x: 2, y: 4 },
        ],
      },
    ])
  })

  test('the mean has a band of one sd, as far as two folds have got', () => {
    const curves = [curveOf(0, [1, 2, 9]), curveOf(1, [3, 2])]
    const [mean, lower, upper] = linesFor(curves, titleOf)
    expect(heightsOf(mean)).toEqual([2, 2])
    expect(heightsOf(lower)).toEqual([2 - Math.SQRT2, 2])
    expect(heightsOf(upper)).toEqual([2 + Math.SQRT2, 2])
  })

  test('there is no mean of one fold with points, or where none is wanted', () => {
    expect(labelsOf(linesFor([curveOf(0, [1]), curveOf(1, [])], titleOf))).toEqual(['Fold 1'])
    expect(labelsOf(linesFor([curveOf(0, [1]), curveOf(1, [2])], titleOf, false))).toEqual(['Fold 1', 'Fold 2'])
  })

  test("the mean of a run's only curve keeps a spike of one point", () => {
    const values = range(1000).map((at) => (at === 501 ? 20 : 1))
    expect(meanLines([curveOf(0, values)], 1, 'Run', '#000000').map(heightsOf)).toEqual([values])
  })

  test('a smoothed curve has the label, and the raw one stays behind it', () => {
    const [smoothed, raw] = linesFor([curveOf(0, [0, 8], { smoothed: { steps: [10, 20], values: [4, 4] } })], titleOf)
    expect(smoothed).toMatchObject({ label: 'Fold 1', data: [{ y: 4 }, { y: 4 }] })
    expect(raw).toMatchObject({ label: undefined, data: [{ y: 0 }, { y: 8 }] })
  })

  test('values that are not finite are marked along the top, also in a fold that has no others', () => {
    const lines = linesFor([curveOf(0, [3, 7]), curveOf(1, [], { nonFinite: [15] })], titleOf)
    expect(lines.at(-1)).toMatchObject({ label: 'Fold 2, not finite', showLine: false, data: [{ x: 1.5, y: 7 }] })
  })
})

describe('axes', () => {
  const scalesOf = (values, { isShare = false, ...view } = {}) =>
    curveOptions({ title: 'Epoch', end: 30 }, [curveOf(0, values)], isShare, { isLog: false, ...view }).scales

  test.each([
    ['a loss starts at 0', [2, 1], {}, { type: 'linear', min: 0 }],
    ['negative values are not cut off', [2, -1], {}, { min: undefined }],
    ['a share starts at the fifth below its lowest', [0.5, 0.9], { isShare: true }, { min: 0.4, max: 1 }],
    ['a share keeps a fifth of room', [1, 1], { isShare: true }, { min: 0.8 }],
    ['a log scale passes over zeros', [0, 1.2, 10], { isLog: true }, { type: 'logarithmic', min: 1, max: 12 }],
    ['zeros alone have no log scale', [0, 0], { isLog: true }, { type: 'linear' }],
    ['a share has no log scale', [0.5], { isLog: true, isShare: true }, { type: 'linear' }],
  ])('%s', (_, values, view, expected) => {
    expect(scalesOf(values, view).y).toMatchObject(expected)
  })

  test('the chart spans the whole run until it is zoomed, which frees its height too', () => {
    expect(scalesOf([1]).x).toMatchObject({ min: 0, max: 30 })
    expect(scalesOf([1], { zoom: { from: 2, to: 5 } })).toMatchObject({ x: { min: 2, max: 5 }, y: { min: undefined } })
  })
})
