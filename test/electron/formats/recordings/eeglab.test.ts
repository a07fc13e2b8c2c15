import { describe, expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { convert } from '../../../support/convert'
import { folderWith } from '../../../support/data'
import { converted, countsOf, opened, spansOf, wordsOf } from '../../../support/recordings'
import { eeglabFields, eeglabFiles } from '../../../support/writers/eeglab'
import { matFile, matrix, structs } from '../../../support/writers/mat'

const rowsOf = (seed) => range(3).map((channel) => range(16).map((point) => ((point + 5 * channel + seed) * 37) % 301))
const ROWS = rowsOf(0)
const files = (options, name = 'a') => eeglabFiles(name, { rows: ROWS, ...options })

describe('a continuous dataset', () => {
  test.each([
    ['under EEG', files()],
    ['at the top, compressed', files({ isNested: false, isCompressed: true })],
    ['with a .fdt', files({ beside: '.fdt' })],
    ['with a .dat', files({ beside: '.dat' })],
    ['that was renamed', files({ beside: '.fdt', fields: { data: 'old.fdt' } })],
    [
      'whose .fdt has another name',
      { ...files({ fields: { data: 'b.fdt' } }), 'b.fdt': files({ beside: '.fdt' })['a.fdt'] },
    ],
    [
      'of an old version',
      {
        'a.set': matFile({
          EEG: eeglabFields({ rows: ROWS, fields: { data: 'EEGDATA' } }),
          EEGDATA: eeglabFields({ rows: ROWS }).data,
        }),
      },
    ],
  ])('is read %s', (_, own) => {
    expect(opened(own)).toMatchObject({
      rows: ROWS,
      channels: range(3).map((at) => ({ name: `C${at + 1}`, rate: 4, unit: 'µV' })),
    })
  })

  test('has gaps at its boundaries, events of any type, and no trigger among its signals', () => {
    const events = [
      { type: 'boundary', latency: 0.5, duration: 9 },
      { type: 7, latency: 1, duration: [] },
      { type: 'empty', latency: 2, duration: 1 },
      { type: 'go', latency: 4, duration: 2 },
      { type: 'boundary', latency: 6.5, duration: 100 },
      { type: 'go', latency: 7.2, duration: NaN },
      { type: 'go', latency: [], duration: 1 },
      { type: -99, latency: 12.5, duration: 1 },
    ]
    const chanlocs = structs(['EEG', 'EOG', 'STIM'].map((type, at) => ({ labels: `E${at}`, type })))
    const own = files({ events, fields: { chanlocs, subject: 'Erika Mustermann' } })
    expect(spansOf(opened(own))).toEqual([
      [0, 1.5],
      [1.5, 1.5],
      [3, 1],
    ])
    const found = converted(own, { window: 1 })
    expect(found).toMatchObject({ labelOf: ['7', 'go'], channels: 2, roleOf: { E2: 'ignored' } })
    expect(found.values.slice(8, 12)).toEqual(ROWS[0].slice(6, 10))
    expect(JSON.stringify(found)).not.toContain('Mustermann')
  })

  test('whose .fdt is cut short is read as far as it is whole', () => {
    const own = files({ beside: '.fdt' })
    const { rows, notes } = opened({ ...own, 'a.fdt': own['a.fdt'].subarray(0, -5) })
    expect(rows).toEqual(ROWS.map((row) => row.slice(0, 15)))
    expect(notes).toEqual([expect.stringContaining('15 whole points')])
  })

  test.each([
    [{ 'a.set': matFile({ x: [1, 2] }) }, 'not an EEGLAB dataset'],
    [files({ fields: { data: 'a.fdt' } }), 'it names "a.fdt", which is not beside it'],
    [files({ fields: { data: '../b.fdt' } }), "outside the dataset's folder"],
    [files({ fields: { data: [] } }), 'holds no data'],
    [files({ fields: { srate: 0 } }), 'srate, is no positive number'],
    [files({ fields: { nbchan: 16 } }), 'the shape is [3, 16], which is not 16 channels'],
    [files({ beside: '.fdt', fields: { pnts: 8 } }), 'the data of another dataset'],
    [files({ beside: '.fdt', fields: { trials: 1e9 } }), 'a.fdt: the file is cut short'],
  ])('is refused with the cause (%#)', (own, message) => {
    expect(() => converted(own, { window: 1 })).toThrow(message)
  })
})

describe('epochs', () => {
  const ORIGINAL = [11, 13, 31, 51]
  function epochs(name, types, { seed = 0, fields, beside } = {}) {
    const events = types.flatMap((type, index) => [
      { type: 'cue', latency: 4 * index + 1, epoch: index + 1, urevent: [] },
      { type, latency: 4 * index + 3, epoch: index + 1, urevent: index + 1 },
    ])
    const urevent = structs(ORIGINAL.map((latency) => ({ latency })))
    return files({ rows: rowsOf(seed), epochs: 4, events, beside, fields: { xmin: -0.5, urevent, ...fields } }, name)
  }
  const TYPES = ['left', 'right', 'right', 'left']

  test.each([undefined, '.fdt'])(
    'are samples with the event at time 0, and their times in the recording (%s)',
    (beside) => {
      const found = converted(epochs('a', TYPES, { beside }))
      expect(found).toMatchObject({ labelOf: TYPES, channels: 3, length: 4, rate: 4 })
      expect(found.values.slice(12, 24)).toEqual(ROWS.flatMap((row) => row.slice(4, 8)))
      expect([...found.index.relations.stated.starts]).toEqual([2, 2.5, 7, 12])
    },
  )

  test('that are rejected, or locked to no event, are left out and counted', () => {
    const found = converted(
      epochs('a', ['left', 'right', '', 'right'], {
        fields: { reject: { rejmanual: [], rejthresh: matrix([1, 4], [0, 1, 0, 0], 'u1') } },
      }),
    )
    expect(found.labelOf).toEqual(['left', 'right'])
    expect(wordsOf(found)).toMatch(/1 epoch is marked as rejected[^]*1 epoch has no event at time 0/)
  })

  test('of several people are grouped by their files', () => {
    const found = convert(folderWith({ ...epochs('S01', TYPES), ...epochs('S02', TYPES, { seed: 1, beside: '.fdt' }) }))
    expect(found).toMatchObject({ labelOf: [...TYPES, ...TYPES], groups: [{ count: 4 }, { count: 4 }] })
    expect(wordsOf(found)).not.toContain('Not read')
  })

  test.each([undefined, 0.5])('of rest take the names of their folders, with a window of %s', (window) => {
    const rest = Array(4).fill('X')
    const found = convert(folderWith({ ...epochs('ill/a', rest), ...epochs('well/b', rest, { seed: 1 }) }), { window })
    expect(countsOf(found)).toEqual(window ? { ill: 8, well: 8 } : { ill: 4, well: 4 })
  })

  test.each([
    [{ window: 0.5 }, 6],
    [{ window: 0.75 }, 5],
    [{ window: 0.5, offset: -0.5 }, 4],
  ])('are cut from their time 0, as far as %o allows', (options, first) => {
    const { labelOf, values, length } = converted(epochs('a', TYPES), options)
    expect(labelOf).toEqual(TYPES)
    expect(values.slice(3 * length, 4 * length)).toEqual(ROWS[0].slice(first, first + length))
  })

  test('whose events lie in other epochs than they say are not labelled by them', () => {
    const events = TYPES.flatMap((type, index) =>
      [index, 2 * index + 1].map((epoch) => ({ type, latency: 8 * index + 1, epoch })),
    )
    expect(() => converted(files({ epochs: 4, events }))).toThrow('epochs.set_annotations(None)')
  })
})
