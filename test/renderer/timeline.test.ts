import { expect, test } from 'vitest'
import { disagreements } from '../../renderer/components/timeline/lanes'
import { ticksIn, within, zoomed } from '../../renderer/components/timeline/time-axis'

const NIGHT = { start: 0, end: 28_800 }
const textsOf = (recording, view = recording) => ticksIn(recording, view, 4).map(({ text }) => text)

test('a zoom keeps the moment under the pointer, and stays in the recording', () => {
  expect(zoomed(NIGHT, { start: 1000, end: 2000 }, 2, 1200, 1)).toEqual({ start: 1100, end: 1600 })
  expect(zoomed(NIGHT, { start: 0, end: 4 }, 100, 0, 2)).toEqual({ start: 0, end: 2 })
  expect(zoomed(NIGHT, { start: 0, end: 20_000 }, 0.5, 100, 1)).toEqual(NIGHT)
  expect(within(NIGHT, 28_790, 30)).toEqual({ start: 28_770, end: 28_800 })
})

test("the axis has round times of the recording's own clock", () => {
  expect(textsOf({ start: 1000, end: 1048 })).toEqual(['1000 s', '1020 s', '1040 s'])
  expect(textsOf(NIGHT)).toEqual(['0:00:00', '2:00:00', '4:00:00', '6:00:00', '8:00:00'])
  expect(textsOf(NIGHT, { start: 59.4, end: 60.6 })).toEqual(['0:00:59.5', '0:01:00.0', '0:01:00.5'])
  const wall = { seconds: 22.5 * 3600, hasDate: false, zone: '' }
  expect(textsOf({ ...NIGHT, wall })).toEqual(['00:00:00', '02:00:00', '04:00:00', '06:00:00'])
})

test('predictions differ from the truth only where there is one', () => {
  const spans = (...rows) => rows.map(([onset, duration, label]) => ({ onset, duration, label }))
  expect(disagreements(spans([0, 4, 'a'], [4, 6, 'b']), spans([2, 4, 'a'], [8, 1, 'b']))).toEqual([
    { onset: 4, duration: 2 },
  ])
})
