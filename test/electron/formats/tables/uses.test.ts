// Whatever a CSV can be, a workbook and a Parquet file can be too, with the same result.
import { describe, expect, test } from 'vitest'
import { readConversations } from '#electron/datasets/conversations/read'
import { locateDataset } from '#electron/datasets/formats/index'
import { readSplitFile } from '#electron/datasets/split-file'
import { range } from '#shared/arrays'
import { csvLine } from '#shared/csv'
import { convert } from '../../../support/convert'
import { fileWith, folderWith } from '../../../support/data'
import { parquetBytes } from '../../../support/writers/parquet'
import { xlsxBytes } from '../../../support/writers/xlsx'

const WRITERS = {
  csv: (rows) => rows.map(csvLine).join(''),
  xlsm: (rows) => xlsxBytes({ one: rows }),
  xlsx: (rows) => xlsxBytes({ one: [['Title'], [], ...rows] }),
  parquet: (rows) => parquetBytes(rows, 7),
}
const wave = (sample, point) => Number(Math.sin(sample * 17 + point * point).toFixed(3))
const points = (sample) => [['x', 'y'], ...range(5).map((point) => [wave(sample, point), wave(point, sample)])]

/** Each gives the files, by their names without the extension, and the options. */
const USES = {
  'a sample a row': () => ({
    files: {
      a: [
        ['subj', 'age', 'label', 't0', 't1'],
        ...range(40).map((row) => [row >> 2, 20 + (row >> 2), row % 2, wave(row, 0), wave(row, 1)]),
      ],
    },
  }),
  'the long form': () => ({
    files: {
      a: [
        ['sample', 'time', 'x', 'label'],
        ...range(24).map((row) => [`s${row % 4}`, (row >> 2) / 10, wave(row, 1), row % 2]),
      ],
    },
  }),
  'a recording': () => ({
    files: { a: [['time', 'x', 'label'], ...range(40).map((row) => [row / 4, wave(row, 1), row < 20 ? 'a' : 'b'])] },
    options: { window: 1 },
  }),
  'class folders': () => ({ files: Object.fromEntries(range(4).map((at) => [`${'ab'[at % 2]}/${at}`, points(at)])) }),
  'a manifest': (extension) => ({
    files: {
      manifest: [['file', 'label', 'subject'], ...range(4).map((at) => [`${at}.${extension}`, 'ab'[at % 2], at >> 1])],
      ...Object.fromEntries(range(4).map((at) => [at, points(at)])),
    },
  }),
}

function read(use, extension) {
  const { files, options } = USES[use](extension)
  const folder = folderWith(
    Object.fromEntries(Object.entries(files).map(([name, rows]) => [`${name}.${extension}`, WRITERS[extension](rows)])),
  )
  const { values, labelOf, roleOf, channelNames } = convert('a' in files ? `${folder}/a.${extension}` : folder, options)
  return { values, labelOf, roleOf, channelNames }
}

describe.each(['xlsx', 'xlsm', 'parquet'])('.%s', (extension) => {
  const fileOf = (rows, own = extension) => fileWith(`a.${own}`, WRITERS[own](rows))

  test.each(Object.keys(USES))('as %s', (use) => {
    expect(read(use, extension)).toEqual(read(use, 'csv'))
  })

  test('as a split file', () => {
    const rows = [['sample', 'fold', 'role'], ...range(8).map((at) => [at % 4, at >> 2, at % 3 ? 'train' : 'test'])]
    expect(readSplitFile(fileOf(rows), 4)).toEqual(readSplitFile(fileOf(rows, 'csv'), 4))
    expect(() => readSplitFile(fileOf(rows), 3)).toThrow(/row \d: there is no sample 3/)
  })

  test('as conversations', () => {
    const path = fileOf([
      ['conversation', 'text'],
      ['1.1', 'tea,\nplease'],
      ['1.10', 'no'],
      ['1.1', 'yes'],
    ])
    expect(locateDataset({ path }).kind).toBe('conversations')
    expect([...readConversations({ path }, [])].map(({ turns }) => turns)).toEqual([['tea,\nplease', 'yes'], ['no']])
  })
})

test('a table of features that names their files is no manifest, if those are not there', () => {
  const rows = [
    ['filename', 'label', 'f0', 'f1'],
    ...range(4).map((at) => [`${at}.wav`, 'ab'[at % 2], wave(at, 1), wave(at, 2)]),
  ]
  expect(convert(fileWith('a.csv', WRITERS.csv(rows)))).toMatchObject({ samples: 4, length: 2 })
})

describe('a table that lists files', () => {
  const sample = (at) => WRITERS.csv(points(at))
  const reading = (column, nameOf, more = {}) => {
    const rows = [[column, 'label'], ...range(4).map((at) => [nameOf(at), 'ab'[at % 2]])]
    const files = Object.fromEntries(range(4).map((at) => [`all/fold${at >> 1}/s${at}.csv`, sample(at)]))
    return () => convert(`${folderWith({ 'list.csv': WRITERS.csv(rows), ...files, ...more })}/list.csv`)
  }

  test.each([
    ['slice_file_name', (at) => `s${at}.csv`],
    ['filename_lr', (at) => `all/fold${at >> 1}/s${at}`],
    ['id', (at) => `s${at}`],
    ['image_id', (at) => `s${at}`],
  ])('in %s may leave out their folders or extensions', (column, nameOf) => {
    expect(reading(column, nameOf)()).toMatchObject({ channels: 2, length: 5, labelOf: ['a', 'b', 'a', 'b'] })
  })

  test('takes those in a folder that is named after it', () => {
    const own = Object.fromEntries(range(4).map((at) => [`list_files/s${at}.csv`, WRITERS.csv([['x'], [at], [9]])]))
    expect(reading('fname', (at) => `s${at}`, own)()).toMatchObject({ channels: 1, length: 2 })
  })

  test('is refused where a name fits two', () => {
    expect(reading('fname', (at) => `s${at}`, { 'masks/s1.csv': sample(1) })).toThrow(/line 3: "s1" could be any of/)
  })
})

test('data.sheet draws a warning where there is none', () => {
  const { warnings } = convert(fileWith('a.csv', 'label,t0\na,1\nb,2'), { sheet: 'one' })
  expect(warnings.map(({ code }) => code)).toContain('idle-sheet')
})
