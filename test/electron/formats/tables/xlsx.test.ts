import { readdirSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { openTable, readHead } from '#electron/files/table'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { convert } from '../../../support/convert'
import { fileWith } from '../../../support/data'
import { oracleFiles } from '../../../support/formats/tables'
import { scratch } from '../../../support/setting'
import { STYLES, xlsxBytes, xlsxParts, zipped } from '../../../support/writers/xlsx'
import { cellsOf, errorOf } from './cells'

const HEADER = ['label', 't0', 't1', 't2', 't3']
const BODY = range(6).map((row) => ['ab'[row % 2], row + 0.5, row * row, 7 - row, 1.25])
const TABLE = [HEADER, ...BODY]

const book = (sheets, options) => fileWith('a.xlsx', xlsxBytes(sheets, options))
const sheet = (rows, options) => book({ one: rows }, options)
const shifted = (rows, by) => rows.map((cells) => [...range(by).fill(null), ...cells])
const withCell = (cell, column = 2) => [HEADER, BODY[0].with(column, cell), ...BODY.slice(1)]

describe('the table is found', () => {
  test.each([
    ['under a title', [['Gait study'], ['Exported', '2024'], [], ...TABLE]],
    ['under settings', [...range(40).map((row) => [`Setting ${row}`, row]), ...TABLE]],
    ['away from A1', [[], ['Title'], ...shifted(TABLE, 3)]],
    ['above notes', [...TABLE, ['Measured by us'], [], ['n', 6], [null, 'see', 'also', 'the', 'log']]],
    ['above its means', [...TABLE, ['Mean', ...[...'BCDE'].map((own) => ({ f: `AVERAGE(${own}2:${own}7)`, v: 1 }))]]],
    ['beside notes', TABLE.map((cells, row) => [...cells, ...([[null, 'Key'], [null, 'a', 1], ['odd']][row] ?? [])])],
    ['right of notes', shifted(TABLE, 1).map((cells, row) => (row === 2 ? cells.with(0, 'check') : cells))],
    ['with empty rows', [HEADER, [], ...BODY.slice(0, 3), [], [], ...BODY.slice(3)]],
    ['with an empty column', TABLE.map((cells) => cells.toSpliced(1, 0, null))],
  ])('%s', (_, rows) => {
    expect(cellsOf(sheet(rows))).toEqual(TABLE)
  })

  test.each([
    ['settings', [['Device', 'A1'], ['Rate', 100], []]],
    ['a title', [['Night 1']]],
  ])('in two columns under %s', (_, above) => {
    const points = [['time', 'x'], ...range(9).map((point) => [point, point * point])]
    expect(cellsOf(sheet([...above, ...points]))).toEqual(points)
  })

  test('with all its samples, wherever it has gaps and whatever stands around it', () => {
    for (const seed of range(60)) {
      const random = randomFor('sheets', seed)
      const below = (count) => Math.floor(random.uniform() * count)
      const width = 4 + below(12)
      const body = range(5 + below(20)).map(() => [
        'ab'[below(2)],
        ...range(width).map((at) => (at > 1 && below(8) === 0 ? '' : below(99))),
      ])
      const table =
        seed % 3
          ? [['label', ...range(width).map((point) => (seed % 3 === 1 ? `t${point}` : 400 + point))], ...body]
          : body
      const rows = [
        ...range(below(3)).map(() => ['Title']),
        ...range(below(2)).map(() => []),
        ...shifted(table, below(3)),
        [],
        ['Note'],
      ]
      const found = [...openTable(sheet(rows)).rows()].map(({ cells }) => cells.join())
      expect(found, `seed ${seed}`).toEqual(table.map((cells) => cells.join().replace(/,+$/, '')))
    }
  })

  test('and what was passed over is said', () => {
    const { notes } = convert(sheet([['Title'], [], [...HEADER, null, 'aside'], ...BODY, [], ['Note']]))
    expect(notes.slice(0, 5)).toEqual([
      'The sheet "one" is read.',
      'Passed over as a title: row 1.',
      'Passed over below the table: row 11.',
      'Passed over beside the table: column G.',
      'Row 3 is the header.',
    ])
  })

  test('and a sample without a label, or with a value too many, is not passed over', () => {
    expect(() => convert(sheet([...TABLE, [null, 1, 2, 3, 4]]))).toThrow('sheet "one", row 8: the label is missing')
    const long = [...range(300).flatMap(() => [BODY[0]]), [...BODY[1], 9]]
    expect(() => convert(sheet([HEADER, ...long]))).toThrow('row 302: this row has 6 cells, but row 1 has 5')
  })
})

describe('merged cells', () => {
  test('hold for each of their rows, and a cell that is only empty stays so', () => {
    const rows = [
      ['subject', ...HEADER],
      ...BODY.map((cells, row) => [['S1', null, null, 'S2', null, null][row], ...cells]),
    ]
    const subjectsIn = (merges) => cellsOf(sheet({ rows, merges })).map(([subject]) => subject)
    expect(subjectsIn(['A2:A4', 'A5:A7'])).toEqual(['subject', 'S1', 'S1', 'S1', 'S2', 'S2', 'S2'])
    expect(subjectsIn(['A2:A3', 'A5:A7'])).toEqual(['subject', 'S1', 'S1', '', 'S2', 'S2', 'S2'])
  })

  test('above a header name its channels', () => {
    const rows = [['label', 'x', null, 'y'], [null, 't0', 't1', 't0', 't1'], ...BODY]
    const path = sheet({ rows, merges: ['A1:A2', 'B1:C1', 'D1:E1'] })
    expect(convert(path)).toMatchObject({ channelNames: ['x', 'y'], length: 2, samples: 6 })
  })
})

describe('the sheet', () => {
  test.each([
    ['a read-me', { readme: [['About'], ['these data']], rows: TABLE, empty: [] }],
    ['a hidden one', { old: { rows: TABLE, state: 'hidden' }, rows: TABLE }],
    [
      'one of subjects',
      {
        subjects: [
          ['id', 'age'],
          [1, 30],
          [2, 40],
        ],
        rows: TABLE,
      },
    ],
  ])('is evident beside %s, and is named', (_, sheets) => {
    expect(convert(book(sheets)).notes[0]).toMatch(/^The sheet "rows" is read, and not "\w+".* \(data.sheet\)/)
  })

  const two = () => book({ first: TABLE, Second: TABLE.slice(0, 5), 1: { rows: TABLE.slice(0, 3), state: 'hidden' } })

  test('is never a legend beside the measurements', () => {
    const legend = [
      ['label', 'count'],
      ['a', 3],
      ['b', 3],
    ]
    const path = book({ legend, spectra: [HEADER.with(0, 'diagnosis'), ...BODY] })
    expect(() => convert(path)).toThrow('Choose one with data.sheet')
  })

  test('is asked for among several', () => {
    const { message, choice } = errorOf(() => convert(two()))
    expect(message).toContain('"first" (6 rows × 5 columns), "Second" (4 rows × 5 columns). Choose one with data.sheet')
    expect(choice).toMatchObject({ key: 'data.sheet', options: [{ value: 'first' }, { value: 'Second' }] })
    expect(() => convert(two(), { sheet: 'third' })).toThrow('there is no sheet "third"')
  })

  test.each([
    ['second', 4],
    [2, 6],
    ['1', 2],
  ])('%j has %i samples', (name, samples) => {
    expect(convert(two(), { sheet: name }).samples).toBe(samples)
  })
})

test.each([
  [null, null],
  ['channel', 'time'],
])("pandas's header of three rows is one, with levels named %s", (upper, lower) => {
  const path = sheet([[upper, 'x', null, 'y'], [lower, 0, 1, 0, 1], ['label'], ...BODY])
  expect(cellsOf(path)).toEqual([['label', 'x_0', 'x_1', 'y_0', 'y_1'], ...BODY])
})

describe('a row of units', () => {
  const csv = (rows) => fileWith('a.csv', rows.map((cells) => cells.join()).join('\n'))
  const points = range(8).map((point) => [point / 2, Math.sin(point)])

  test.each([
    ['Excel', sheet],
    ['CSV', csv],
  ])('is no sample in %s, and gives the unit of time', (_, write) => {
    const found = convert(write([HEADER, [null, 'mV', 'mV', '[mV]', '-'], ...BODY]))
    expect(found.values).toEqual(convert(write(TABLE)).values)
    expect(found.notes.join()).toContain('2 has the units')
    const recording = write([['time', 'emg'], ['ms', 'mV'], ...points])
    expect(convert(recording, { window: 0.002, unlabelled: true }).rate).toBe(2000)
  })

  test('is not a sample without values, and never has minutes taken for seconds', () => {
    expect(() => convert(csv([HEADER, ['a', 'NA', 'NA', 'NA', 'NA'], ...BODY]))).toThrow('line 2')
    expect(() => convert(csv([['time', 'emg'], ['min', 'mV'], ...points]), { window: 1 })).toThrow('line 2')
  })
})

describe('cells', () => {
  test.each([{ inline: true }, { prefix: 'x' }, { references: false }])('are the same with %j', (options) => {
    expect(cellsOf(sheet([[], ...shifted(TABLE, 1)], options))).toEqual(TABLE)
  })

  const rich = '<is><r><rPr><b/></rPr><t>a_x000A_</t></r><r><t><![CDATA[<b>]]></t></r><rPh><t>guide</t></rPh></is>'
  test.each([
    [{ v: 59, s: STYLES.date }, '1900-02-28'],
    [{ v: 61, s: STYLES.date }, '1900-03-01'],
    [{ v: 45351.999999999993, s: STYLES.stamp }, '2024-03-01'],
    [{ v: 0.5, s: STYLES.time }, '12:00:00'],
    [{ v: 1.25, s: STYLES.elapsed }, '30:00:00'],
    [{ v: 12, s: STYLES.days }, 12],
    [{ v: '2024-03-01T12:00:00', t: 'd' }, '2024-03-01T12:00:00'],
    [{ v: '1152921504606846977' }, '1152921504606846977'],
    [{ f: 'B2*2', v: 3 }, 3],
    [{ f: 'IF(1,"")', v: '', t: 'str' }, ''],
    [{ t: 'inlineStr', xml: rich }, 'a\n<b>'],
    [false, 'FALSE'],
  ])('%j is %j', (cell, value) => {
    expect(cellsOf(sheet(withCell(cell)))[1][2]).toBe(value)
  })

  test('that hold numbers as text are read, and only those can be doubted', () => {
    expect(convert(sheet(withCell(' 2.5'))).values[1]).toBe(2.5)
    expect(convert(sheet(withCell('2,5'))).values.slice(0, 2)).toEqual([0.5, 2.5])
    expect(() => convert(sheet(withCell('1,234')))).toThrow('cell C2 ("t1"): the comma in "1,234" could be')
    expect(convert(sheet(withCell(1.234)), { decimal: 'comma' }).values[1]).toBeCloseTo(1.234)
  })

  test('with an error are missing if it is #N/A, and else refused by their names', () => {
    const failed = (v, column) => sheet(shifted(withCell({ t: 'e', v }, column), 2))
    expect(convert(failed('#N/A')).values[1]).toBe(3.75)
    expect(() => convert(failed('#DIV/0!'))).toThrow('sheet "one", row 2, cell E2 ("t1"): "#DIV/0!" is not a number')
    expect(() => convert(failed('#REF!', 0))).toThrow('cell C2 ("label"): the label is #REF!')
  })

  test('with a formula and no value are refused, also where a zero stands in for it', () => {
    const message = 'the formula in C2 was saved without its value'
    expect(() => convert(fileWith('a.xlsx', oracleFiles()['no-value.xlsx'].bytes))).toThrow(message)
    const zero = withCell({ f: 'B2*2', v: 0 })
    expect(() => convert(sheet(zero, { settings: '<calcPr fullCalcOnLoad="1"/>' }))).toThrow(message)
    expect(convert(sheet(zero)).values[1]).toBe(0)
  })
})

test('a large sheet is parsed once, and a look parses only its start', { tags: ['slow'] }, () => {
  const rows = [range(40).map((point) => `t${point}`), ...range(900).map((row) => range(40).map((at) => row + at / 64))]
  const path = sheet([...rows, [], ['Note']])
  const options = { scratch: scratch() }
  expect(cellsOf(path, options)).toEqual(rows)
  expect(readdirSync(options.scratch)).toHaveLength(2)
  expect(openTable(path, options).notes).toContain('Passed over below the table: row 903.')
  const broken = sheet([...rows, [{ xml: '<' }]])
  expect(readHead(broken, { isLook: true }).isWhole).toBe(false)
  expect(() => convert(broken, { unlabelled: true })).toThrow('is not valid XML')
})

describe('a workbook is refused', () => {
  const PART = 'xl/worksheets/sheet1.xml'
  const changed = (change) => {
    const parts = xlsxParts({ one: TABLE })
    return zipped({ ...parts, [PART]: change(parts[PART]) })
  }
  function claiming(size) {
    const bytes = changed((xml) => `${xml}<!--${range(40_000).map((at) => (at * at).toString(36))}-->`)
    bytes.writeUInt32LE(size, bytes.lastIndexOf(PART) - 22)
    return bytes
  }

  test.each([
    ['is encrypted', () => Buffer.from('d0cf11e0a1b11ae10000', 'hex')],
    ['is not an Excel workbook', () => 'label,t0'],
    ['is no .xlsx workbook', () => zipped({ 'content.xml': '<a/>' })],
    ['is empty', () => xlsxBytes({ one: [] })],
    ['declares a document type or entities', () => changed((xml) => `<!DOCTYPE a [<!ENTITY b "c">]>${xml}`)],
    ['nests more than 64 levels', () => changed(() => '<a>'.repeat(99))],
    ['a cell is in no column', () => changed((xml) => xml.replace('"B2"', '"ZZZZ2"'))],
    ['unpacks to', () => claiming(100 * 2 ** 20)],
    ['is longer than it claims', () => claiming(1000)],
  ])('with "%s"', (cause, content) => {
    expect(() => convert(fileWith('a.xlsx', content()))).toThrow(cause)
  })

  test('if it is only the lock of an open one', () => {
    expect(() => convert(fileWith('~$study.xlsx', 'someone'))).toThrow('Choose study.xlsx')
  })
})
