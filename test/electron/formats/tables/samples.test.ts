// Files from other people's programs, against the values that pyarrow and openpyxl read.
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { sum } from '#shared/arrays'
import { convert } from '../../../support/convert'
import { DATA, lacksData } from '../../../support/setting'
import { cellsOf, columnsOf, errorOf } from './cells'

const parquet = (name) => join(DATA, 'formats', 'parquet', `${name}.parquet`)
const xlsx = (name) => join(DATA, 'formats', 'xlsx', `${name}.xlsx`)
const study = (name) => join(DATA, '..', 'cases', 'reading', name)
const shapeOf = (rows) => [rows.length - 1, rows[0].length]

describe.skipIf(lacksData())('real files', () => {
  test.each([
    ['alltypes_plain', [8, 11], { id: [4, 5, 6, 7, 2, 3, 0, 1] }, { double_col: 40.4 }],
    ['alltypes_plain.snappy', [2, 11], { id: [6, 7], double_col: [0, 10.1], string_col: ['0', '1'] }, {}],
    ['alltypes_dictionary', [2, 11], { id: [0, 1], double_col: [0, 10.1] }, {}],
    ['byte_stream_split.zstd', [300, 2], {}, { f32: 8.25887, f64: -41.22919 }],
    ['datapage_v2.snappy', [5, 5], { a: ['abc', 'abc', 'abc', '', 'abc'], b: [1, 2, 3, 4, 5] }, { c: 16 }],
    ['list_columns', [3, 2], { int64_list: ['[1, 2, 3]', '[None, 1]', '[4]'] }, {}],
    ['lz4_raw_compressed', [4, 3], { v11: [42, 7.7, 42.125, 7.7], c1: ['abc', 'def', 'abc', 'def'] }, {}],
  ])('%s has its values', (name, shape, whole, sums) => {
    const columns = columnsOf(parquet(name))
    expect(shapeOf(cellsOf(parquet(name)))).toEqual(shape)
    expect(columns).toMatchObject(whole)
    for (const [column, total] of Object.entries(sums)) expect(sum(columns[column])).toBeCloseTo(total, 4)
  })

  test('an INT96 is a time', () => {
    expect(columnsOf(parquet('alltypes_plain')).timestamp_col[0]).toBe('2009-03-01 00:00:00')
  })

  test('nulls are never zeros, even a page of them', () => {
    const [cells] = Object.values(columnsOf(parquet('int32_with_null_pages')))
    expect(cells).toHaveLength(1000)
    expect(cells.filter((cell) => cell === '')).toHaveLength(275)
    expect(sum(cells.filter((cell) => cell !== ''))).toBe(-12383254597)
  })

  test('uneven lists are refused as a signal, and left out beside one', () => {
    expect(() => convert(parquet('list_columns'), { unlabelled: true })).toThrow(/"int64_list".*differ in length/)
    expect(convert(parquet('datapage_v2.snappy'), { unlabelled: true }).roleOf).toMatchObject({
      c: 'signal',
      e: 'ignored',
    })
  })

  test.each([
    ['datasets', 'mtcars', [32, 11], 'mpg', 642.9],
    ['datasets', 'chickwts', [71, 2], 'weight', 18553],
    ['datasets', 'quakes', [1000, 5], 'lat', -20642.75],
    ['deaths', 'arts', [10, 6], 'Age', 729],
    ['deaths', 'other', [10, 6], 'Age', 754],
  ])('%s.xlsx has the sheet %s', (name, sheet, shape, column, total) => {
    expect(shapeOf(cellsOf(xlsx(name), { sheet }))).toEqual(shape)
    expect(sum(columnsOf(xlsx(name), { sheet })[column])).toBeCloseTo(total, 6)
  })

  test('several tables are listed with their shapes', () => {
    expect(errorOf(() => convert(xlsx('datasets'))).choice.options).toEqual([
      { value: 'mtcars', detail: '32 rows × 11 columns' },
      { value: 'chickwts', detail: '71 rows × 2 columns' },
      { value: 'quakes', detail: '1,000 rows × 5 columns' },
    ])
  })

  test('dates count from 1900 or 1904, and only where the style says so', () => {
    expect(columnsOf(xlsx('deaths'), { sheet: 'arts' })['Date of birth'][0]).toBe('1947-01-08')
    expect(columnsOf(xlsx('type-me'), { sheet: 'date_coercion' })['maybe a datetime?']).toEqual([
      ...['', '2016-05-23', '2016-04-28 11:30:00', 'TRUE', 'cabbage', 4.3, 39448],
    ])
  })

  test.each([
    [1, 10],
    [2, 7],
    [3, 7],
    [4, 6],
  ])('sheet %i of mixed types has %i rows, and is refused as numbers', (sheet, rows) => {
    expect(shapeOf(cellsOf(xlsx('type-me'), { sheet }))).toEqual([rows, 2])
    expect(() => convert(xlsx('type-me'), { sheet, label: 2 })).toThrow(/is not a number|no column is left/)
  })

  test('a study has one fingerprint as CSV, Excel and Parquet', () => {
    const { fingerprint } = convert(study('study.csv'))
    for (const name of ['study.xlsx', 'study.parquet']) {
      expect(convert(study(name))).toMatchObject({ fingerprint, samples: 360, length: 32, groups: { length: 30 } })
    }
  })

  test('.ts files with stamps, and with channels of two lengths, are read', () => {
    const codesOf = ({ warnings }) => warnings.map(({ code }) => code)
    const stamped = convert(study('time-stamps.ts'))
    expect(stamped.length).toBe(8)
    expect(stamped.values[0]).toBeCloseTo(0.808)
    expect(codesOf(stamped)).not.toContain('uneven-times')
    const codes = codesOf(convert(study('channels-at-two-rates.ts')))
    expect(codes).toContain('unequal-lengths')
    expect(codes).not.toContain('missing-values')
  })
})
