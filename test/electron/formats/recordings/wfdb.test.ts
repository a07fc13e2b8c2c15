import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { convert } from '../../../support/convert'
import { folderWith } from '../../../support/data'
import { converted, countsOf, opened, spansOf, wordsOf } from '../../../support/recordings'
import { annotationBytes, wfdbFiles } from '../../../support/writers/wfdb'

function rowsOf(seed) {
  const random = randomFor('leads', seed)
  return range(2).map(() => range(32).map(() => Math.floor(1 + 300 * random.uniform())))
}
const ROWS = rowsOf(0)
const files = (options, name = 'a') => wfdbFiles(name, { rows: ROWS, ...options })
const withHeader = (text) => ({ ...files(), 'a.hea': text })
const MARKS = [[0, '+', '(N'], [4, 'N'], [10, 'A'], [12, '~'], [16, '+', '(AFIB'], [20, 'a'], [26, 'N']] // prettier-ignore

describe('annotations', () => {
  const record = files({ annotators: { atr: MARKS, qrs: [[8, 'N']] } })

  test('give a window centred on each beat, and beats that differ in letter case stay apart', () => {
    const found = converted(record, { window: 1 })
    expect(found.labelOf).toEqual(['N', 'A', 'a (aberrated atrial)', 'N'])
    expect(found.values.slice(0, 4)).toEqual(ROWS[0].slice(2, 6))
    expect(wordsOf(found)).toContain('no labels: rhythm changes (2), changes of signal quality (1).')
    expect(converted(record, { window: 1, offset: 0 }).values.slice(0, 4)).toEqual(ROWS[0].slice(4, 8))
  })

  test('are renamed by their own symbols', () => {
    expect(converted(record, { window: 1, labelMap: { N: 'N', A: 'S', a: 'S' } }).labelOf).toEqual([...'NSSN'])
  })

  test.each([
    ['there are no beats', files({ annotators: { atr: MARKS.filter(([, symbol]) => symbol === '+') } }), {}],
    ['data.labelMap lists them', record, { labelMap: { '(N': '(N', '(AFIB': '(AFIB' } }],
  ])('give stretches of rhythms if %s', (_, own, options) => {
    expect(countsOf(converted(own, { window: 1, ...options }))).toEqual({ '(N': 4, '(AFIB': 4 })
  })

  test.each([
    [
      'apn',
      [
        [0, 'N'],
        [12, 'A'],
      ],
      { N: 2, A: 2 },
    ],
    [
      'st',
      [
        [0, '"', 'W'],
        [6, '"', '2 OA'],
        [7, '"', 'MCAP-A1 4'],
        [12, '"', '2'],
      ],
      { W: 1, 2: 2 },
    ],
  ])('in a .%s label the time that follows', (kind, marks, counts) => {
    const own = files({ rate: 0.2, annotators: { qrs: [[8, 'N']], [kind]: marks } })
    expect(countsOf(converted(own, { window: 30 }))).toEqual(counts)
  })

  test('of another annotator are chosen with data.annotations, or used if there are no others', () => {
    const folder = folderWith(record)
    expect(convert(join(folder, 'a.dat'), { window: 1, annotations: join(folder, 'a.qrs') }).labelOf).toEqual(['N'])
    const listed = { ...files({ annotators: { man: [[8, 'V']] } }), ANNOTATORS: 'man\tby hand\n' }
    expect(converted(listed, { window: 1 }).labelOf).toEqual(['V'])
  })
})

describe('a database as PhysioNet ships it', () => {
  const leadsOf = (index) => (index === 3 ? ['V5', 'V2'] : ['MLII', `V${1 + (index % 2)}`])
  const records = range(10).map((index) =>
    files(
      {
        rows: rowsOf(index),
        leads: index === 5 ? ['V1', 'MLII'] : leadsOf(index),
        annotators: { atr: MARKS },
        comments: [' Erika Mustermann'],
      },
      `${100 + index}`,
    ),
  )
  const others = {
    RECORDS: '100\n',
    ANNOTATORS: 'atr\treference\n',
    'SHA256SUMS.txt': 'ab 100.dat\n',
    '100.xws': '',
    '999.hea': '999 0 250\n',
  }
  const folder = () => folderWith(Object.assign({}, others, ...records))

  test('is read by the leads that nearly all its records have', () => {
    const found = convert(folder(), { window: 1 })
    expect(found).toMatchObject({ samples: 36, channelNames: ['MLII'] })
    expect(found.groups).toHaveLength(9)
    expect(found.values.slice(64, 68)).toEqual(rowsOf(5)[1].slice(2, 6))
    expect(wordsOf(found)).toMatch(/1 record lacks a channel.*103\.hea/)
    expect(wordsOf(found)).not.toMatch(/RECORDS|ANNOTATORS|SHA256|xws/)
    expect(JSON.stringify(found)).not.toContain('Mustermann')
    expect(convert(folder(), { window: 1, pick: ['V2'] }).groups).toHaveLength(4)
  })

  test('asks for a window, however short its records', () => {
    expect(() => convert(folder())).toThrow('continuous recording. Set data.window')
  })
})

describe('short records', () => {
  const short = (names, commentsOf = () => []) =>
    Object.assign({}, ...names.map((name, index) => files({ rows: rowsOf(index), comments: commentsOf(index) }, name)))
  const diagnosed = (index) => ['Age: 60', `Dx: ${['7,3', '3'][index]}`]

  test.each([
    ['their headers', short(['g1/a', 'g2/b'], diagnosed), ['3;7', '3']],
    ['their folders', short(['ill/a', 'well/b']), ['ill', 'well']],
    ['a manifest', { ...short(['a', 'b'], diagnosed), 'manifest.csv': 'file,label\na.hea,x\nb,y' }, ['x', 'y']],
    ["a challenge's REFERENCE.csv", { ...short(['a', 'b']), 'REFERENCE.csv': 'a,N\r\nb,~\r\n' }, ['N', '~']],
  ])('are samples, labelled by %s', (_, own, labelOf) => {
    expect(convert(folderWith(own))).toMatchObject({ labelOf, rate: 4, values: [rowsOf(0), rowsOf(1)].flat(2) })
  })

  test('keep their diagnoses when they are cut', () => {
    expect(countsOf(convert(folderWith(short(['a', 'b'], diagnosed)), { window: 4 }))).toEqual({ '3;7': 2, 3: 2 })
  })

  test('are recordings when they are alone', () => {
    expect(() => converted(files())).toThrow('continuous recording. Set data.window')
  })
})

describe('signals', () => {
  test('in segments have a gap for each that is absent, and one unit', () => {
    const second = files({}, 'c')
    const found = opened({
      'a.hea': 'a/4 2 4\nb 32\nc 32\n~ 8\nb 32',
      ...files({}, 'b'),
      ...second,
      'c.hea': second['c.hea'].replaceAll('mV', 'V'),
    })
    expect(spansOf(found)).toEqual([
      [0, 16],
      [18, 8],
    ])
    expect([...found.stretches[0].read(1, 31, 2)]).toEqual([ROWS[1][31], 1000 * ROWS[1][0]])
  })

  test('of differences are the same from any point', () => {
    const { rows, stretches } = opened(withHeader('a 2 4\na.dat 8 1 8 0 100\na.dat 8 1 8 0 -7'))
    for (const from of [20, 30, 5]) expect([...stretches[0].read(1, from, 9)]).toEqual(rows[1].slice(from, from + 9))
  })

  test('that are cut short are read as far as they are whole', () => {
    const { rows, notes } = opened({ ...files(), 'a.dat': files()['a.dat'].subarray(0, -1) })
    expect(rows).toEqual(ROWS.map((row) => row.slice(0, 31)))
    expect(notes).toEqual([expect.stringContaining('claims 32 points')])
  })

  test('of one name are told apart, and one without values is no signal', () => {
    const own = withHeader('a 3 4\na.dat 16 1 16 0 0 0 0 ECG\na.dat 16 1 16 0 0 0 0 ECG\n~ 0 1 16 0 0 0 0 ABP')
    expect(converted(own, { window: 1, unlabelled: true }).channelNames).toEqual(['ECG', 'ECG #2'])
  })

  test.each([
    [withHeader('a 1 4\na.dat 516'), 'compressed with FLAC (format 516)'],
    [withHeader('a 1 4\na.dat 17'), "17 is not one of WFDB's signal formats"],
    [withHeader('a 2 4\na.dat 16\na.dat 212'), 'different formats'],
    [withHeader('a 3 4\na.dat 16'), 'it claims 3 signals, and describes 1'],
    [withHeader('a 1 0\na.dat 16'), 'line 1: this is not a WFDB header, or it is damaged: the rate'],
    [withHeader('a 1 4\nErika Mustermann'), /line 2: (?!.*Mustermann)/],
    [withHeader('a 1 4\nb.dat 16'), 'it names "b.dat", which is not beside it'],
    [withHeader('a 1 4\n../a.dat 16'), "outside the dataset's folder"],
    [withHeader('a 1 4\na.dat 16+999'), 'a.dat: the file holds no data'],
    [withHeader('a/1 1 4\na 32'), 'a segment may not have segments'],
    [{ ...files(), 'a.atr': annotationBytes(MARKS).subarray(0, 5) }, 'a.atr: the file is cut short'],
  ])('are refused with the cause (%#)', (own, message) => {
    expect(() => converted(own, { window: 1 })).toThrow(message)
  })
})
