// Files that MNE, pybv, SciPy and wfdb have written or read, and real ones from their repositories.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { withLibraries } from '#electron/files/on-demand'
import { mapValues, mean, sum } from '#shared/arrays'
import { convert } from '../../../support/convert'
import { folderWith } from '../../../support/data'
import { countsOf, eventsOf, openRecording, wordsOf } from '../../../support/recordings'
import { DATA, lacksData, ROOT } from '../../../support/setting'

const CASES = Object.entries(
  JSON.parse(gunzipSync(readFileSync(join(ROOT, 'test/oracles/formats/recordings.json.gz')))),
)

const pathOf = ({ files, path }) => join(folderWith(mapValues(files, (text) => Buffer.from(text, 'base64'))), path)
const near = (value) =>
  value === null ? NaN : expect.closeTo(value, 6 - Math.ceil(Math.log10(Math.abs(value) + 1e-3)))

test.each(CASES.filter(([, { labels }]) => !labels))('%s', async (_, expected) => {
  const { channels, stretches, annotations } = await withLibraries(() => openRecording(pathOf(expected)))
  // The oracle fills a gap with NaN.
  const rows = channels.map(({ rate }, channel) => {
    const row = []
    for (const { start, read } of stretches) {
      row.push(...Array(Math.round(start * rate) - row.length).fill(NaN), ...read(channel))
    }
    return row
  })
  expect(rows).toEqual(expected.rows.map((row) => row.map(near)))
  expect(channels.map(({ rate }) => rate)).toEqual(expected.rates.map(near))
  expect(eventsOf(annotations)).toEqual(
    (expected.events ?? []).map(([onset, label]) => [expect.closeTo(onset, 5), label]),
  )
})

test.each(CASES.filter(([, { labels }]) => labels))('%s', (_, expected) => {
  expect(convert(pathOf(expected))).toMatchObject({ values: expected.rows.flat().map(near), labelOf: expected.labels })
})

describe.skipIf(lacksData())('the real file', () => {
  const real = (name) => join(DATA, 'formats', name)
  const pointsOf = (annotations, rate) => annotations.map(({ onset, label }) => [Math.round(onset * rate), label])

  test.each([
    ['bdf/test.bdf', 73, 2048, 2048, 14660.582, 14672.686],
    ['bdf/test_bdf_stim_channel.bdf', 4, 5000, 500, 9081.949, 9019.514],
    ['brainvision/test.vhdr', 32, 7900, 1000, -23.5, 0.11639],
    ['eeglab/test_raw_chanloc.set', 61, 385, 128, 0, 0],
    ['eeglab/test_raw_event_duration.set', 1, 513, 128, 14.99077, 22.49008],
    ['wfdb/100.hea', 2, 650_000, 360, -0.145, -0.306299],
    ['wfdb/a103l.hea', 3, 82_500, 250, -0.023596, -0.0231745],
    ['wfdb/test01_00s.hea', 4, 4000, 500, 0.1, 0.000285],
  ])('%s has its shape, rate and values', (name, count, points, rate, first, average) => {
    const { channels, rows } = openRecording(real(name))
    const digits = Math.abs(first) > 1000 ? 2 : 5
    expect(rows.map(({ length }) => length)).toEqual(Array(count).fill(points))
    expect(channels[0].rate).toBe(rate)
    expect(rows[0][0]).toBeCloseTo(first, digits)
    expect(mean(rows[0])).toBeCloseTo(average, digits)
  })

  test('of BioSemi has its codes in the low bits of Status, unscaled', () => {
    const first = openRecording(real('bdf/test.bdf'))
    expect(pointsOf(first.spareEvents.read(), 2048)).toEqual([[589, '128']])
    expect(first.rows.at(-1).filter((code) => code !== 0)).toEqual(Array(21).fill(128))
    const events = pointsOf(openRecording(real('bdf/test_bdf_stim_channel.bdf')).spareEvents.read(), 500)
    expect(events.slice(0, 3).flat()).toEqual([242, '4', 310, '2', 952, '1'])
    expect(convert(real('bdf/test_bdf_stim_channel.bdf'), { window: 0.2 })).toMatchObject({
      channels: 3,
      labelOf: ['4', '2', ...Array(7).fill('1')],
    })
  })

  test('of BrainVision has its markers and units', () => {
    const { annotations, channels } = openRecording(real('brainvision/test.vhdr'))
    expect(pointsOf(annotations, 1000)[0]).toEqual([486, 'S253'])
    expect(channels.map(({ unit }) => unit)).toEqual([...Array(26).fill('µV'), 'BS', 'µS', 'ARU', 'uS', 'S', 'C'])
    const found = convert(real('brainvision/test.eeg'), { window: 0.1 })
    expect(countsOf(found)).toEqual({ S253: 2, S255: 5, 254: 3, R255: 1, 'O  1': 1 })
    expect(wordsOf(found)).toContain('no labels: SyncStatus (1).')
  })

  test('of EEGLAB has its events, at fractional latencies', () => {
    const { annotations, rows, stretches } = openRecording(real('eeglab/test_raw_chanloc.set'))
    expect(annotations).toEqual([{ onset: expect.closeTo(0.014025, 6), duration: 0, label: 'S 12' }])
    expect(sum(rows.flat())).toBeCloseTo(-50, 3)
    expect(stretches).toHaveLength(1)
    expect(openRecording(real('eeglab/test_raw_event_duration.set')).annotations).toEqual([
      { onset: expect.closeTo(1.000068, 6), duration: 0.5, label: 'square' },
      { onset: expect.closeTo(1.695381, 6), duration: 0.5, label: 'square' },
      { onset: expect.closeTo(2.082407, 6), duration: 0.5, label: 'rt' },
    ])
  })

  test('of epochs is labelled by the events at time 0, and its overlaps are known', () => {
    const found = convert(real('eeglab/test_epochs_onefile.set'))
    expect(found).toMatchObject({
      samples: 4,
      channels: 2,
      length: 8,
      rate: 50,
      labelOf: ['S255', 'S  8', 'S255', 'S  9'],
    })
    expect(found.values[0]).toBeCloseTo(3.88775, 5)
    expect(mean(found.values.filter((_, index) => index % 16 < 8))).toBeCloseTo(-10.81206, 4)
    const { starts } = found.index.relations.stated
    expect(starts[1] - starts[0]).toBeCloseTo(0.08, 6)
  })

  test('of WFDB has its leads and beats', () => {
    const firstsOf = ({ rows }) => rows.map(([first]) => Number(first.toFixed(6)))
    const record = openRecording(real('wfdb/100.hea'))
    expect(firstsOf(record)).toEqual([-0.145, -0.065])
    expect(pointsOf(record.annotations, 360)[0]).toEqual([77, 'N'])
    expect([...'NAV'].map((beat) => record.annotations.filter(({ label }) => label === beat).length)).toEqual([
      2239, 33, 1,
    ])
    expect([...record.passedOver]).toEqual([['rhythm changes', 1]])
    const alarm = openRecording(real('wfdb/a103l.hea'))
    expect(firstsOf(alarm)).toEqual([-0.023596, 0.867586, 0.482203])
    expect(alarm.channels.map(({ unit }) => unit)).toEqual(['mV', 'mV', 'NU'])
    expect(firstsOf(openRecording(real('wfdb/test01_00s.hea')))).toEqual([0.1, -0.08, -0.57, -0.66])
  })
})
