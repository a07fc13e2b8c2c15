import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { filterFor } from '#electron/datasets/dsp/filters'
import { range } from '#shared/arrays'
import { convert } from '../../support/convert'
import { fileWith, folderWith } from '../../support/data'
import { edfBytes } from '../../support/edf'
import { largestGap } from '../../support/runs'

/** Ten seconds at 10 Hz, in which each value is its own time. */
const CLOCK = range(100).map((point) => point / 10)
const STAGES = [
  [0, 4, 'wake'],
  [4, 5, 'sleep'],
  [9, 0.5, 'noise'],
]
const edf = (more = {}) =>
  edfBytes({ signals: [{ name: 'EEG Fz', rate: 10, values: CLOCK }], annotations: STAGES, ...more })
const startsOf = ({ values, channels, length }) =>
  values.filter((_, at) => at % (channels * length) === 0).map((value) => Number(value.toFixed(2)))
const messagesOf = ({ notes, warnings }) => [...notes, ...warnings.map(({ message }) => message)].join('\n')

describe('a recording', () => {
  test('is cut inside its annotations, and says what gave no window', () => {
    const found = convert(fileWith('night.edf', edf()), { window: 2, stride: 1.5, offset: 0.5 })
    expect(startsOf(found)).toEqual([0.5, 2, 4.5, 6])
    expect(found.labelOf).toEqual(['wake', 'wake', 'sleep', 'sleep'])
    expect(found.length).toEqual(20)
    expect(found.rate).toEqual(10)
    expect(messagesOf(found)).toMatch(/cover 7 s of 10 s[^]*1 annotation gives no window/)
    expect(found.areGroupsFiles).toBe(true)
  })

  test('gives one window for an event, which may start before it', () => {
    const annotations = [
      [0.1, 0, 'early'],
      [3, 0, 'left'],
      [6.5, 0, 'right'],
      [9.9, 0, 'late'],
    ]
    const found = convert(fileWith('cues.edf', edf({ annotations })), { window: 1, offset: -0.2 })
    expect(startsOf(found)).toEqual([2.8, 6.3])
    expect(found.labelOf).toEqual(['left', 'right'])
  })

  test('is filtered whole before it is cut', () => {
    const filter = { method: 'iir', bands: [1, 3], isStop: false }
    const { values } = convert(fileWith('night.edf', edf()), { window: 1, filter })
    expect(largestGap(values, filterFor(filter, 10)(Float32Array.from(CLOCK)).subarray(0, 90))).toBeLessThan(1e-6)
  })

  test('has its channels picked and brought to one rate, and its labels mapped', () => {
    const slow = (time) => 30 + Math.sin(Math.PI * time * 0.4)
    const signals = [
      { name: 'EEG Fz', rate: 10, values: CLOCK },
      { name: 'Marker', rate: 1, values: range(10) },
      { name: 'Temp', rate: 2, values: range(20).map((point) => slow(point / 2)) },
    ]
    const found = convert(fileWith('night.edf', edf({ signals })), {
      window: 2,
      pick: ['temp', 1],
      labelMap: { Sleep: 'asleep', dream: 'asleep' },
    })
    expect(found.channelNames).toEqual(['Temp', 'EEG Fz'])
    expect(found.labelOf).toEqual(['asleep', 'asleep'])
    expect(largestGap(found.values.slice(0, 20), CLOCK.slice(40, 60).map(slow))).toBeLessThan(0.02)
    expect(messagesOf(found)).toMatch(
      /Temp from 2 Hz[^]*does not list them: "wake" \(2\)[^]*lists "dream", which no sample has/,
    )
  })

  test('has no window across a gap', () => {
    const onsets = [0, 1, 2, 20, 21, 22, 23, 24, 25, 26]
    expect(
      startsOf(convert(fileWith('gaps.edf', edf({ onsets, annotations: [[0, 26, 'a']] })), { window: 2 })),
    ).toEqual([0, 3, 5, 7])
  })

  test('takes annotations from a file beside it, which may start later', () => {
    const folder = folderWith({
      'SC4001E0-PSG.edf': edf({ annotations: [] }),
      'SC4001EC-Hypnogram.edf': edfBytes({ annotations: [[0, 4, 'W']], start: '00.00.03' }),
      'b_eeg.edf': edf({ annotations: [] }),
      'b_events.tsv': 'onset\tduration\ttrial_type\n1.5\tn/a\tcue\n',
    })
    const found = convert(folder, { window: 2 })
    expect(startsOf(found)).toEqual([1.5, 3, 5])
    expect(found.labelOf).toEqual(['cue', 'W', 'W'])
  })

  test('in a table gives the same samples as in EDF', () => {
    const stageAt = (time) => ['wake', 'sleep', ''][Number(time >= 4) + Number(time >= 9)]
    const table = (header, timeOf) =>
      [header, ...CLOCK.map((time) => [...timeOf(time), time, stageAt(time)].join())].join('\n')
    const read = (name, content, more) =>
      convert(fileWith(name, content), { window: 2, subject: '{subject}.*', ...more }).fingerprint
    const inEdf = read('a.edf', edf())
    const inTable = (header, timeOf, more) => read('a.csv', table(header, timeOf), more)
    expect(inTable('time,EEG Fz,label', (time) => [time])).toBe(inEdf)
    expect(inTable('Time (ms),EEG Fz,stage', (time) => [1e6 + 1000 * time])).toBe(inEdf)
    expect(inTable('timestamp,EEG Fz,label', (time) => [new Date(1.7e12 + 1000 * time).toISOString()])).toBe(inEdf)
    expect(inTable('EEG Fz,label', () => [], { rate: 10 })).toBe(inEdf)
  })

  test('in a table is broken at gaps and changes of subject, and evened out', () => {
    const rows = (subject, times) => times.map((time) => `${subject},walk,${time},${time}`)
    const jittered = CLOCK.slice(0, 31).map((time, row) => (row % 10 === 5 ? time + 0.08 : time))
    const text = [
      'user,activity,time,x',
      ...rows('a', CLOCK.slice(0, 15)),
      ...rows('a', CLOCK.slice(50, 70)),
      ...rows('b', jittered),
    ].join('\n')
    const found = convert(fileWith('all.csv', text), { window: 1 })
    expect(startsOf(found)).toEqual([0, 5, 6, 0, 1, 2])
    expect(found.groupOf.join('')).toEqual('aaabbb')
    expect(largestGap(found.values.slice(30), CLOCK.slice(0, 30))).toBeLessThan(1e-5)
    expect(messagesOf(found)).toMatch(/uneven[^]*2 gaps or changes/)
  })

  test('with missing values has them filled, or the windows that touch them dropped', () => {
    const path = fileWith(
      'a.csv',
      ['time,x,label', ...CLOCK.map((time) => `${time},${time === 2.5 ? '' : time},a`)].join('\n'),
    )
    expect(convert(path, { window: 2 }).values[25]).toBeCloseTo(2.5)
    expect(startsOf(convert(path, { window: 2, missing: 'drop' }))).toEqual([0, 4, 6, 8])
  })

  test.each([
    ['a.edf', edf(), {}, /continuous recording. Set data.window.*EEG Fz \(10 Hz\).*"wake"/],
    ['a.csv', 'time,x,label\n0,1,a\n0.1,2,a\n0.2,3,a', {}, /continuous recording.*Set data.window/],
    ['a.csv', 'timestamp,x,label\n0,1,a\n20,2,a\n40,3,a', { window: 1 }, /unit of "timestamp" is not clear.*data.rate/],
    ['a.edf', edf(), { window: 6 }, /no window of 6 s fits/],
    ['a.edf', edf(), { window: 1, pick: ['Cz'] }, /no channel "Cz". It has "EEG Fz"/],
    ['a.edf', edf(), { window: 1, labelMap: { N1: 'light' } }, /has none of the labels, which are "wake" \(4\)/],
    ['a.edf', edf({ annotations: [] }), { window: 1 }, /has no annotations or labels/],
    [
      'a.edf',
      edf().subarray(0, Number(edf().toString('latin1', 184, 192)) + 5),
      { window: 1 },
      /cut short. Its header claims 10 records, and it has 0/,
    ],
    ['a.edf', edf(), { window: 1, subject: 'sub-{subject}' }, /a.edf: this name does not fit data.subject/],
  ])('in %s is refused with the cause (%#)', (name, content, options, message) => {
    expect(() => convert(fileWith(name, content), options)).toThrow(message)
  })
})

test("a person's recordings are one group, by a pattern or by a manifest", () => {
  const files = { 'sub-01_night-1.edf': edf(), 'sub-01_night-2.edf': edf(), 'sub-02_night-1.edf': edf() }
  const byPattern = convert(folderWith(files), { window: 4, subject: 'sub-{subject}_*' })
  expect(byPattern).toMatchObject({ groupOf: [...'111122'], areGroupsFiles: false })
  const manifest = ['File;Patient', ...Object.keys(files).map((name) => `${name};${name.slice(4, 6)}`)].join('\r\n')
  const folder = folderWith({ ...files, 'list.csv': manifest })
  expect(convert(join(folder, 'list.csv'), { window: 4 }).fingerprint).toBe(byPattern.fingerprint)
})

test("recordings in class folders take their folder's label when told to, or when they have no other", () => {
  const folder = folderWith({ 'ill/a.edf': edf(), 'well/b.edf': edf({ annotations: [] }) })
  expect(convert(folder, { window: 5, label: 'folder' }).labelOf).toEqual(['ill', 'ill', 'well', 'well'])
  expect(() => convert(folder, { window: 5 })).toThrow(
    'is labelled by its folder, but the first recording by its annotations',
  )
})
