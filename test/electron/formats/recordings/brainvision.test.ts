import { describe, expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { convert } from '../../../support/convert'
import { folderWith } from '../../../support/data'
import { converted, countsOf, eventsOf, opened, spansOf, wordsOf } from '../../../support/recordings'
import { brainVisionFiles, moments } from '../../../support/writers/brainvision'

const ROWS = range(3).map((channel) => range(16).map((point) => ((point + 5 * channel) * 37) % 301))
const files = (options, name = 'a') => brainVisionFiles(name, { rows: ROWS, ...options })
const text = (rows, separator = ' ') => rows.map((cells) => cells.join(separator)).join('\r\n')
const VECTORIZED = { DataOrientation: 'VECTORIZED' }

describe('the values', () => {
  const kinds = ['INT_16', 'UINT_16', 'INT_32', 'IEEE_FLOAT_32', 'IEEE_FLOAT_64'].flatMap((type) =>
    ['MULTIPLEXED', 'VECTORIZED'].flatMap((orientation) => ['NO', 'YES'].map((isBig) => [type, orientation, isBig])),
  )
  test.each(kinds)('are read from %s, %s, big-endian %s', (BinaryFormat, DataOrientation, UseBigEndianOrder) => {
    const rows = ROWS.map((row) => row.map((value) => value + (BinaryFormat === 'UINT_16' ? 40_000 : -150)))
    expect(
      opened(files({ rows, common: { DataOrientation }, binary: { BinaryFormat, UseBigEndianOrder } })).rows,
    ).toEqual(rows)
  })

  test.each([
    ['under a line of names', { ascii: { SkipLines: 1 }, data: text([['a', 'b', 'c'], ...moments(ROWS), []], '   ') }],
    ['between commas', { ascii: {}, data: text(moments(ROWS), ',') }],
    [
      'a channel a row, with decimal commas',
      {
        common: VECTORIZED,
        ascii: { SkipColumns: 1, DecimalSymbol: ',' },
        data: text(
          ROWS.map((row) => ['Fz', ...row.map((value) => `${value},00`)]),
          '\t',
        ),
      },
    ],
    [
      'between an offset and a trailer',
      {
        binary: { DataOffset: 3, TrailerSize: 7 },
        data: Buffer.concat([Buffer.alloc(3), files()['a.eeg'], Buffer.alloc(7)]),
      },
    ],
  ])('are read %s', (_, options) => {
    expect(opened(files(options))).toMatchObject({ rows: ROWS, notes: [] })
  })

  test.each(['utf8', 'latin1'])('have their names, resolutions and units in %s', (encoding) => {
    const { channels, rows } = opened(
      files({ encoding, rate: 1e6 / 3333.33, channels: ['A\\1ä,Ref,0.5,µS', 'B,,,', ',,2,mV'] }),
    )
    expect(channels).toEqual([
      { name: 'A,ä', unit: 'µS', rate: 300 },
      { name: 'B', unit: 'µV', rate: 300 },
      { name: '3', unit: 'mV', rate: 300 },
    ])
    expect(rows.map((row) => row[1])).toEqual([0.5 * ROWS[0][1], ROWS[1][1], 2 * ROWS[2][1]])
  })

  test.each([
    ['binary', { data: files()['a.eeg'].subarray(0, -3) }],
    ['text', { ascii: {}, data: text(moments(ROWS)).slice(0, -5) }],
  ])('of %s that is cut short are read as far as they are whole', (_, options) => {
    const { rows, notes } = opened(files(options))
    expect(rows).toEqual(ROWS.map((row) => row.slice(0, 15)))
    expect(notes).toEqual([expect.stringContaining('15 whole points')])
  })

  test.each([
    ['$b', { DataFile: '$b.eeg', MarkerFile: '$b.vmrk' }],
    ['the names that they had before', { DataFile: 'old.eeg', MarkerFile: 'old.vmrk' }],
    ['the files of another header', { DataFile: 'other.eeg', MarkerFile: 'other.vmrk' }],
    ["the recorder's own path", { DataFile: 'C:\\Vision\\Raw\\A.EEG' }],
  ])('are found under %s', (_, common) => {
    const found = opened({
      ...files({ common, markers: ['Stimulus,S  1,2,1,0'] }),
      ...files({ rows: ROWS.toReversed() }, 'other'),
    })
    expect(found).toMatchObject({ rows: ROWS, annotations: [{ onset: 0.25 }] })
  })

  test.each([
    [{ common: { DataType: 'FREQUENCYDOMAIN' } }, 'DataType is "FREQUENCYDOMAIN". Export it'],
    [{ binary: { BinaryFormat: 'INT_8' } }, 'BinaryFormat is "INT_8"'],
    [{ binary: { SegmentHeaderSize: 4 } }, 'SegmentHeaderSize is "4"'],
    [{ common: { SamplingInterval: undefined } }, 'SamplingInterval is missing'],
    [{ common: { NumberOfChannels: 4 } }, 'it has 4 channels, and no Ch4'],
    [{ common: { NumberOfChannels: 1e9 } }, 'from 1 to 10,000'],
    [{ common: { ...VECTORIZED, DataPoints: 17 } }, 'a.eeg: the file is cut short'],
    [{ common: { DataFile: '../a.eeg' } }, "outside the dataset's folder"],
    [{ data: '' }, 'a.eeg: the file holds no data'],
    [{ ascii: {}, data: '1 2 3\n4 x 6' }, 'line 2: "x" is not a number'],
    [{ ascii: {}, data: '1 2 3\n4 5\n7 8 9' }, 'line 2: expected 3 values, and found 2'],
    [{ markers: ['Stimulus,S  1,soon,1,0'] }, 'a.vmrk, line 3: a marker needs'],
  ])('are refused with the cause (%#)', (options, message) => {
    expect(() => opened(files(options))).toThrow(message)
  })

  test('are refused if their file is missing', () => {
    expect(() => opened({ 'a.vhdr': files()['a.vhdr'] })).toThrow('it names "a.eeg", which is not beside it')
  })
})

describe('the markers', () => {
  const markers = [
    'New Segment,,1,1,0,20200102030405500000',
    'Stimulus,S  1,1,1,0',
    'Comment,Erika Mustermann\\1 awake,2,1,0',
    'Response,1,5,2,0',
    'SyncStatus,Sync On,6,1,0',
    'Stimulus,S  2,7,1,0',
    'New Segment,,9,1,0',
    'Stimulus,S  2,9,1,0',
    'Stimulus,S  1,13,1,0',
    'Bad Interval,,15,2,1',
  ]

  test('give classes, gaps and bad stretches, and the rest is counted', () => {
    expect(opened(files({ markers })).startsAt).toBe(Date.UTC(2020, 0, 2, 3, 4, 5) / 1000 + 0.5)
    const found = converted(files({ markers, comment: 'Name=Erika Mustermann' }), { window: 1 })
    expect(found.labelOf).toEqual(['S  1', 'R  1', 'S  2'])
    expect(found.values.slice(24, 28)).toEqual(ROWS[0].slice(8, 12))
    expect(wordsOf(found)).toContain('no labels: comments (1), SyncStatus (1).')
    expect(JSON.stringify(found)).not.toContain('Mustermann')
  })

  test('may be an empty file', () => {
    expect(opened({ ...files(), 'a.vmrk': '' })).toMatchObject({ rows: ROWS, annotations: [] })
  })

  test('that are passed over are classes if data.labelMap lists them', () => {
    const { annotations } = opened(files({ markers }), { labelMap: { 'Erika Mustermann, awake': 'awake' } })
    expect(eventsOf(annotations)).toContainEqual([0.25, 'Erika Mustermann, awake'])
  })

  test('that are comments label only what nothing else does', () => {
    const comments = { markers: ['Comment,open,1,8,0', 'Comment,closed,9,8,0', 'Comment,BAD_blink,16,1,0'] }
    expect(countsOf(converted(files(comments), { window: 1 }))).toEqual({ open: 2, closed: 1 })
    const folder = folderWith({
      ...files(comments, 'ill/a'),
      ...files({ ...comments, rows: ROWS.toReversed() }, 'well/b'),
    })
    expect(countsOf(convert(folder, { window: 1 }))).toEqual({ ill: 3, well: 3 })
  })
})

describe('a segmented export', () => {
  const markers = ['S  1', 'S  2', 'S  1', 'S  2'].flatMap((label, segment) => [
    `New Segment,,${4 * segment + 1},1,0,202001020304${10 + 3 * segment}000000`,
    `Stimulus,S 99,${4 * segment + 1},1,0`,
    `Response,R  1,${4 * segment + 3},1,0`,
    `Stimulus,${label},${4 * segment + 3},1,0`,
    `Time 0,,${4 * segment + 3},1,0`,
  ])

  test.each([4, undefined])(
    'has a sample for each segment that is not bad, with SegmentDataPoints %s',
    (SegmentDataPoints) => {
      const found = converted(
        files({
          common: { SegmentationType: 'MARKERBASED', SegmentDataPoints },
          markers: [...markers, 'Bad Interval,,10,1,0'],
        }),
      )
      expect(found).toMatchObject({ labelOf: ['S  1', 'S  2', 'S  2'], length: 4, rate: 4 })
      expect([...found.index.relations.stated.starts]).toEqual([0, 3, 9])
      expect(found.values.slice(-4)).toEqual(ROWS[2].slice(-4))
      expect(wordsOf(found)).toContain('1 epoch is marked as rejected')
    },
  )

  test('of fixed times is a recording with gaps', () => {
    expect(spansOf(opened(files({ common: { SegmentationType: 'FIXTIME', SegmentDataPoints: 8 } })))).toEqual([
      [0, 2],
      [2, 2],
    ])
  })
})
