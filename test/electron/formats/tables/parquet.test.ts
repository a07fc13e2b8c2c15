import { readdirSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { openTable, readHead } from '#electron/files/table'
import { range } from '#shared/arrays'
import { convert } from '../../../support/convert'
import { fileWith, folderWith } from '../../../support/data'
import { oracleFiles } from '../../../support/formats/tables'
import { scratch } from '../../../support/setting'
import { parquetBytes } from '../../../support/writers/parquet'
import { cellsOf } from './cells'

const FILES = oracleFiles()
const fileOf = (name) => fileWith(name, FILES[name].bytes)
const squares = (...roots) => roots.map((root) => root ** 2)

test.each(Object.keys(FILES).filter((name) => FILES[name].rows))(
  '%s has the cells that its writer reads back',
  (name) => {
    expect(cellsOf(fileOf(name))).toEqual(FILES[name].rows)
  },
)

test('long ids stay apart as subjects, and a float32 label is spelt as it was meant', () => {
  const found = convert(fileOf('types.parquet'), { group: 'id' })
  expect(found.groupOf.slice(0, 2)).toEqual(['1152921504606846976', '1152921504606846977'])
  const [, { cells }] = openTable(fileOf('none.parquet')).rows()
  expect(cells[2].length).toBeLessThan(13)
  expect(Math.fround(Number(cells[2]))).toBe(FILES['none.parquet'].rows[1][2])
})

test('a null is missing, and is refused with its row where that is asked', () => {
  expect(convert(fileOf('snappy.parquet')).warnings.map(({ code }) => code)).toContain('missing-values')
  expect(() => convert(fileOf('snappy.parquet'), { missing: 'refuse' })).toThrow(
    'snappy.parquet, row 4, column 3 ("t1"): a value is missing',
  )
})

test('names that are numbers are still the header', () => {
  const path = fileWith(
    'a.parquet',
    parquetBytes([
      ['3', '5', '9'],
      [3, 5, 9],
      [1, 2, 4],
    ]),
  )
  expect(convert(path, { unlabelled: true }).values).toEqual([3, 5, 9, 1, 2, 4])
})

describe('lists', () => {
  test('of one length are channels, across pages and row groups', () => {
    const found = convert(fileOf('lists.parquet'))
    expect(found).toMatchObject({ samples: 24, channels: 2, length: 6, channelNames: ['x', 'y'] })
    const last = squares(138, 139, 140, 141, 142, 143)
    expect(found.values.slice(-12)).toEqual([...last, ...last.map((value) => -value)])
  })

  test('of lists are channels by time', () => {
    const found = convert(fileOf('lists-of-lists.parquet'))
    expect(found).toMatchObject({ channels: 2, length: 3 })
    expect(found.values).toEqual(squares(...range(144)))
  })

  test('of names are sets of labels, and the fields of a struct are columns', () => {
    const found = convert(fileOf('sets-and-structs.parquet'))
    expect(found).toMatchObject({ length: 2, labelKind: 'sets' })
    expect(found.targets.map(({ name }) => name)).toEqual(['AF', 'PVC'])
  })

  test('that are ragged or have a null are refused, unless they are left out', () => {
    expect(() => convert(fileOf('ragged.parquet'))).toThrow(/column 3 \("x"\) cannot be a signal. Its lists differ/)
    expect(convert(fileOf('ragged.parquet'), { ignore: ['x'], roles: { age: 'signal' } }).length).toBe(1)
    expect(() => convert(fileOf('late-null.parquet'))).toThrow('row 24, column "x": this list has a missing value')
  })
})

describe("pandas's index", () => {
  test.each(['shuffled-index.parquet', 'named-index.parquet', 'shuffled-index.xlsx'])('in %s is no signal', (name) => {
    const found = convert(fileOf(name))
    expect(found).toMatchObject({ samples: 24, length: 3, groups: [] })
    expect(found.values.slice(0, 6)).toEqual(squares(0, 1, 2, 6, 7, 8))
  })

  test.each(['subject-index.parquet', 'subject-index.xlsx'])('in %s names the subjects', (name) => {
    const found = convert(fileOf(name))
    expect(found.length).toBe(3)
    expect(found.groupOf).toEqual(range(24).map((row) => `S${1 + (row >> 3)}`))
  })

  test.each(['time-index.parquet', 'time-index.xlsx', 'range-index.parquet'])('in %s is the clock', (name) => {
    expect(convert(fileOf(name), { window: 0.25 })).toMatchObject({ rate: 4, channels: 3 })
  })
})

describe('a folder of parts', () => {
  const part = (first) =>
    parquetBytes([
      ['t0', 't1'],
      [first, 1],
      [first + 1, 7],
    ])

  test('is one table, with a column for the keys of its folders', () => {
    const folder = folderWith({
      _SUCCESS: '',
      'label=a%20b/.part-0.parquet.crc': '',
      'label=a%20b/part-10.parquet': part(3),
      'label=a%20b/part-2.parquet': part(1),
      'label=c/part-0.parquet': parquetBytes([['t0', 't1']]),
      'label=c/part-1.parquet': part(5),
    })
    expect(convert(folder)).toMatchObject({
      labelOf: ['a b', 'a b', 'a b', 'a b', 'c', 'c'],
      values: [1, 1, 2, 7, 3, 1, 4, 7, 5, 1, 6, 7],
    })
  })

  test('names the part that has other columns, or a fault', () => {
    const reading = (rows) => () =>
      convert(folderWith({ 'part-0.parquet': part(1), 'part-1.parquet': parquetBytes(rows) }), { unlabelled: true })
    expect(
      reading([
        ['t1', 't0'],
        [1, 2],
      ]),
    ).toThrow('part-1.parquet: its columns are not those of part-0.parquet')
    expect(
      reading([
        ['t0', 't1'],
        [1, Infinity],
      ]),
    ).toThrow('part-1.parquet, row 1, column 2 ("t1"): Infinity is too large')
  })
})

test('a look at a wide table decodes none of its numbers', () => {
  const path = fileWith(
    'a.parquet',
    parquetBytes([
      ['file', ...range(70).map(String)],
      ['a.npy', ...range(70)],
    ]),
  )
  expect(readHead(path, { isLook: true })).toMatchObject({ isWhole: false, rows: [{ width: 71 }, { width: 1 }] })
})

test('a row group too large to hold goes through a scratch file, which is then removed', { tags: ['slow'] }, () => {
  const rows = range(11_000).map((row) => range(100).map((column) => (row === 7 * column ? null : 100 * row + column)))
  const path = fileWith('a.parquet', parquetBytes([range(100).map((column) => `t${column}`), ...rows]))
  const folder = scratch()
  let wrong = 0
  for (const { line, numbers } of openTable(path, { scratch: folder }).rows()) {
    if (line === rows.length) expect(readdirSync(folder)).toHaveLength(1)
    if (line > 0) wrong += numbers.filter((value, column) => !Object.is(value, rows[line - 1][column] ?? NaN)).length
  }
  expect(wrong).toBe(0)
  expect(readdirSync(folder)).toEqual([])
})

test.each([
  ['has no footer', (bytes) => bytes.subarray(0, 200)],
  ['is not a Parquet file', () => 'label,t0\na,1'],
  ['is encrypted', (bytes) => Buffer.concat([bytes.subarray(0, -1), Buffer.from('E')])],
  ['does not match its checksum', (bytes) => Buffer.from(bytes.toString('latin1').replace('walk', 'talk'), 'latin1')],
  ['has no rows', () => parquetBytes([['label', 't0']])],
])('a file that %s is refused as such', (cause, change) => {
  expect(() => convert(fileWith('a.parquet', change(FILES['checksums.parquet'].bytes)))).toThrow(cause)
})
