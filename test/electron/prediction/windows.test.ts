import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { readIndex } from '#electron/datasets/cache'
import { convertNewData } from '#electron/datasets/new-data'
import { placeEverywhere, placeInAnnotations } from '#electron/datasets/recordings/placing'
import { range } from '#shared/arrays'
import { wallTime } from '#shared/prediction/clock'
import { convert } from '../../support/convert'
import { fileWith, folderWith } from '../../support/data'
import { edfBytes } from '../../support/edf'
import { annotatedNights, eventsTsv, nightTable, RATE, statesOf } from '../../support/nights'
import { codesOf } from '../../support/runs'
import { scratch } from '../../support/setting'

const trained = convert(folderWith(annotatedNights()), { window: 2 })

/** As for a model that was trained on those nights with these settings. */
const read = (path, settings = {}, asked = {}) =>
  convertNewData(
    { path, ...asked },
    {
      classes: ['fast', 'slow'],
      input: { channels: 2, length: 20, channelOrder: ['eeg', 'emg'], areChannelsNamed: true, samplingRate: RATE },
      data: trained,
      settings: { data: { path: '', window: 2, ...settings } },
    },
    scratch(),
  )

const slow = (seconds, options) => nightTable(statesOf(['slow', seconds]), options)
const night = (table, events) =>
  join(folderWith({ 'a.csv': table, ...(events && { 'a_events.tsv': eventsTsv(events) }) }), 'a.csv')
const hashesOf = ({ folder }) => [...readIndex(folder).hashes]
const startsOf = ({ rows }) => rows.map(({ origin }) => origin[1])
const labelledOf = ({ rows }) => rows.flatMap(({ origin, label }) => (label === null ? [] : `${origin[1]} ${label}`))

describe('all of a recording is cut', () => {
  test('whether it has no annotations or only a marker', () => {
    const marked = read(night(slow(8), [[3, 0, 'lights off']]))
    expect(startsOf(read(night(slow(8))))).toEqual([0, 2, 4, 6])
    expect(startsOf(marked)).toEqual([0, 2, 4, 6])
    expect(marked.warnings).toEqual([])
  })

  test('with one more window for a remainder, which stands only for that', () => {
    const { rows } = read(night(slow(5)))
    expect(rows.map(({ use }) => [...use.span, ...use.share])).toEqual([
      [0, 2, 0, 2],
      [2, 4, 2, 4],
      [3, 5, 4, 5],
    ])
  })

  test('also where training skipped between its windows, unless that is asked for again', () => {
    expect(startsOf(read(night(slow(8)), { stride: 4 }))).toEqual([0, 2, 4, 6])
    expect(startsOf(read(night(slow(8)), {}, { stride: 4 }))).toEqual([0, 4])
  })

  test("to the model's length, if it learnt from ready-made windows", () => {
    expect(startsOf(read(night(slow(6)), { window: undefined }))).toEqual([0, 2, 4])
  })

  test('but not across a gap, and a stretch that is too short is named', () => {
    const signals = ['eeg', 'emg'].map((name) => ({ name, rate: RATE, values: range(70).map(Math.sin) }))
    const data = read(fileWith('a.edf', edfBytes({ signals, onsets: [0, 1, 2, 3, 50, 60, 61], start: '23.59.30' })))
    expect(startsOf(data)).toEqual([0, 2, 60])
    expect(codesOf(data)).toEqual(['short-stretches'])
    expect(wallTime(data.rows[2].use.course.clock.wall, 60)).toBe('2003-02-02T00:00:30')
  })

  test('in a folder of which only some are annotated', () => {
    const files = { 'x/a.csv': slow(4), 'y/b.csv': slow(4, { seed: 1 }), 'y/b_events.tsv': eventsTsv([[0, 4, 'slow']]) }
    expect(read(folderWith(files)).rows.map(({ recording, label }) => `${recording} ${label}`)).toEqual([
      'x/a.csv null',
      'x/a.csv null',
      'y/b.csv slow',
      'y/b.csv slow',
    ])
  })

  test('and one that is shorter than a window is refused', () => {
    expect(() => read(night(slow(1)))).toThrow(/a\.csv: no stretch .* the model's window of 2 s/)
  })
})

describe('a window has the label', () => {
  test('of an annotation that it lies wholly in, by the label map', () => {
    const data = read(night(slow(12), [[3, 6, 'Stage S']]), { labelMap: { 'stage s': 'slow' } })
    expect(startsOf(data)).toEqual([0, 2, 4, 6, 8, 10])
    expect(labelledOf(data)).toEqual(['4 slow', '6 slow'])
  })

  test('of a column of labels', () => {
    const lines = slow(10).split('\n')
    const cellAt = (row) => ['label', 'slow', '', 'fast'][[0, 50, 60, 100].findIndex((last) => row <= last)]
    const data = read(night(lines.map((line, row) => `${line},${cellAt(row)}`).join('\n')))
    expect(startsOf(data)).toEqual([0, 2, 4, 6, 8])
    expect(labelledOf(data)).toEqual(['0 slow', '2 slow', '6 fast', '8 fast'])
  })

  test('of neither of two that disagree', () => {
    const events = [
      [0, 6, 'slow'],
      [4, 6, 'fast'],
    ]
    expect(labelledOf(read(night(slow(10), events)))).toEqual(['0 slow', '2 slow', '6 fast', '8 fast'])
  })

  test('of a trial, with the very values that training would have had', () => {
    const path = night(slow(12), [
      [1, 3, 'slow'],
      [7.5, 3, 'fast'],
    ])
    const data = read(path, { offset: 0.5 })
    expect(startsOf(data)).toEqual([0, 1.5, 2, 4, 6, 8, 10])
    expect(labelledOf(data)).toEqual(['1.5 slow', '8 fast'])
    const asTrained = convert(path, { window: 2, offset: 0.5 })
    expect(data.hashes.filter((_, row) => data.rows[row].label)).toEqual(hashesOf(asTrained))
  })

  test('only at the start of a trial, if a long stride gave training one window of each', () => {
    const data = read(night(slow(12), [[1, 9, 'slow']]), { stride: 10 })
    expect(startsOf(data)).toEqual([0, 1, 2, 4, 6, 8, 10])
    expect(labelledOf(data)).toEqual(['1 slow'])
  })

  test("and is known as training data, though it is out of step with training's windows", () => {
    const path = night(slow(14), [
      [1, 6, 'slow'],
      [7, 6, 'fast'],
    ])
    const twins = read(path).rows.flatMap(({ twinHash }) => twinHash ?? [])
    expect(twins).toHaveLength(4)
    expect(hashesOf(convert(path, { window: 2 }))).toEqual(expect.arrayContaining(twins))
  })
})

describe("times are on the file's own clock", () => {
  const late = slow(6, { timeOf: (seconds) => (1000 + seconds).toFixed(1) })

  test.each([
    ['from the start', 2],
    ['on that clock', 1002],
  ])('with annotations that count %s', (_, onset) => {
    const data = read(night(late, [[onset, 4, 'slow']]))
    expect(startsOf(data)).toEqual([1000, 1002, 1004])
    expect(labelledOf(data)).toEqual(['1002 slow', '1004 slow'])
  })

  test('in seconds, from a column of milliseconds', () => {
    const table = slow(4, { timeOf: (seconds) => Math.round(1.7e12 + 1000 * seconds) }).replace('time', 'time_ms')
    expect(startsOf(read(night(table)))).toEqual([1_700_000_000, 1_700_000_002])
  })

  test.each([
    ['2024-03-01T23:59:', '+02:00', '2024-03-01T23:59:52+02:00'],
    ['2024-03-01 23:59:', '', '2024-03-01T23:59:52'],
    ['23:59:', '', '23:59:52'],
  ])('that reads %s50%s', (before, zone, expected) => {
    const data = read(night(slow(4, { timeOf: (seconds) => before + (50 + seconds).toFixed(1) + zone })))
    expect(startsOf(data)).toEqual([0, 2])
    expect(wallTime(data.rows[1].use.course.clock.wall, 2)).toBe(expected)
  })
})

test("the subjects are found in the files' names", () => {
  const names = ['sub-21_run-1.csv', 'sub-21_run-2.csv', 'sub-22_run-1.csv']
  const { rows } = read(folderWith(Object.fromEntries(names.map((name, seed) => [name, slow(2, { seed })]))))
  expect(rows.map(({ subject }) => subject)).toEqual(['sub-21', 'sub-21', 'sub-22'])
})

test('any annotations leave the timeline whole and unmoved, and trials are placed as in training', () => {
  const whole = (min, max) => fc.integer({ min, max })
  const annotation = fc.record({ onset: whole(-5, 80), duration: whole(0, 30), label: fc.constantFrom('a', 'b', '?') })
  const sizes = fc.tuple(whole(1, 12), whole(1, 100), whole(0, 70), whole(-2, 2))
  fc.assert(
    fc.property(sizes, fc.array(annotation, { maxLength: 6 }), ([points, percent, more, offset], annotations) => {
      const stride = Math.max(1, (points * percent) / 100)
      const layout = { start: 0, rate: 1, offset, points, stride, evenStride: stride, length: points + more }
      const place = (own) => placeEverywhere(own, (label) => label !== '?', layout, 'a.csv')
      const timelineOf = (windows) => windows.flatMap(({ first, share }) => (share ? { first, share } : []))
      const windows = place(annotations)
      const timeline = timelineOf(windows)
      expect(timeline).toEqual(timelineOf(place([])))
      expect([0, ...timeline.map(({ share }) => share[1])]).toEqual([
        ...timeline.map(({ share }) => share[0]),
        layout.length,
      ])
      for (const { first, share } of timeline) {
        expect(share[1]).toBeGreaterThan(share[0])
        expect(share[0]).toBeGreaterThanOrEqual(first)
        expect(share[1]).toBeLessThanOrEqual(first + points + 0.1 * stride)
      }
      if (offset === 0) return
      const known = annotations.filter(({ label }) => label !== '?')
      const listed = (all) => all.map(({ first, annotation: { label } }) => `${first} ${label}`).sort()
      expect(listed(windows.filter(({ isTrial }) => isTrial))).toEqual(
        listed(placeInAnnotations(known, layout, 'a.csv')),
      )
    }),
    { seed: 1, numRuns: 300 },
  )
})
