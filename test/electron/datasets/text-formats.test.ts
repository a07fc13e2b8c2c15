import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { csvLine } from '#shared/csv'
import { InputError } from '#shared/errors'
import { convert } from '../../support/convert'
import { fileWith, npyFolder } from '../../support/data'
import { DATA, lacksData } from '../../support/setting'

const CSV = 'subject,label,t0,t1,t2\nS1,café,0.5,-1.25,3\nS1,rest,1.5,2,1e-3\nS2,rest,4,5.75,6\n'
const TS = '# A comment\n@problemName x\n@classLabel true 1 2\n@data\n0.5,1,2:3,4,5:2\n6,7,8:9,10,-0:1\n'
const csv = (text, options) => convert(fileWith('data.csv', text), options)

test('reads CSV with label and group columns', () => {
  expect(csv(CSV)).toMatchObject({
    channels: 1,
    values: [0.5, -1.25, 3, 1.5, 2, Math.fround(1e-3), 4, 5.75, 6],
    labelOf: ['café', 'rest', 'rest'],
    groupOf: ['S1', 'S1', 'S2'],
  })
})

test.each(
  Object.entries({
    'a byte-order mark and Windows line ends': `\uFEFF${CSV.replaceAll('\n', '\r\n')}`,
    'old Mac line ends': CSV.replaceAll('\n', '\r'),
    'UTF-16': Buffer.from(`\uFEFF${CSV}`, 'utf16le'),
    'Windows-1252': Buffer.from(CSV, 'latin1'),
    'semicolons and decimal commas': CSV.replaceAll(',', ';').replaceAll('.', ','),
    tabs: CSV.replaceAll(',', '\t'),
    'spaces after commas': CSV.replaceAll(',', ', '),
    quotes: CSV.replace(/[^,\n]+/g, '"$&"'),
    'a title and empty rows': `My study, 2024\n,,,,\n${CSV.replace('\nS2', '\n\nS2')}\n\n`,
    'trailing separators': CSV.replaceAll('\n', ',\n'),
    'capitals in the header': CSV.replace('subject,label', 'Subject ID,LABEL'),
    "pandas' row numbers": CSV.replace(/^(?=.)/gm, (_, at) => (at === 0 ? ',' : `${at},`)),
  }),
)('CSV with %s has the same fingerprint', (_, text) => {
  expect(csv(text).fingerprint).toBe(csv(CSV).fingerprint)
})

test('the fingerprint does not depend on the format, but does on any value or label', () => {
  const signals = Float32Array.of(0.5, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0)
  const { fingerprint } = convert(npyFolder({ signals, labels: Int32Array.of(2, 1), shape: [2, 2, 3] }))
  const same = [
    convert(fileWith('a.ts', TS)),
    convert(fileWith('a.tsv', '2\t0.5\t1\t2\t3\t4\t5\n1\t6\t7\t8\t9\t10\t0'), { channels: 2 }),
    convert(fileWith('a.txt', '  2.0e+00  5e-1  1  2  3  4  5\n  1.0e+00  6  7  8  9  10  0\n'), { channels: 2 }),
    csv('x_0,y_0,x_1,y_1,x_2,y_2,class\n0.5,3,1,4,2,5,2\n6,9,7,10,8,0,1'),
    csv('0.5,1,2,3,4,5,2\n6,7,8,9,10,0,1', { label: 7, channels: 2 }),
  ]
  expect(same.map((found) => found.fingerprint)).toEqual(same.map(() => fingerprint))
  for (const text of [TS.replace('0.5', '0.6'), TS.replace(':2\n', ':1\n')]) {
    expect(convert(fileWith('a.ts', text)).fingerprint).not.toBe(fingerprint)
  }
})

test.each([
  ['a.csv', CSV.replace('5.75', 'abc'), 'a.csv, line 4, column 4 ("t1"): "abc" is not a number'],
  ['a.csv', CSV.replace('5.75', ''), 'line 4, column 4 ("t1"): a value is missing'],
  ['a.csv', CSV.replace('5.75', '1e99'), 'too large'],
  ['a.csv', CSV.replace(',6', ''), 'line 4: this row has 4 cells, but line 1 has 5'],
  ['a.csv', CSV.replace('S2,rest', 'S2,'), 'line 4: the label is missing'],
  ['a.csv', CSV.replace('S2', ''), 'line 4: the group is missing'],
  ['a.csv', CSV.replace('S2', '"S2'), 'line 4: a quote is opened and never closed'],
  ['a.csv', CSV.replace('label', 'gesture'), 'Set data.label'],
  ['a.csv', CSV.replace('t0', 'class'), 'could each be the label'],
  ['a.csv', '1,2,3\n4,5,6', 'there is no header'],
  ['a.csv', 'label;a;b\nx;1,234;5\ny;2,500;6', '"1,234" could be a decimal mark or a thousands separator'],
  ['a.csv', 'label;a;b\nx;1,5;1.234\n', 'has decimal points, and also commas'],
  ['a.csv', 'label,a,b\n', 'there are no samples'],
  ['a.csv', '', 'the file is empty'],
  ['a.csv', 'PK\x03\x04\0\0', 'not a text file'],
  ['a.tsv', '1\t2\n1\t2\t3\t4\t5\t6\n2\t2\t3\t4\t5\t6\n', 'line 2: this row has 6 cells, but line 1 has 2'],
  ['a.ts', TS.replace('6,7,8:9,10,-0', '6,7:9,10'), 'line 6: this sample has 2 points, but the first has 3'],
  ['a.ts', TS.replace('10', '?'), 'line 6, channel 2, point 2: a value is missing'],
  ['a.ts', TS.replace(':1\n', ':7\n'), 'the label "7" is not among those of @classLabel'],
  ['a.ts', TS.replace('true 1 2', 'false'), 'so there are no labels'],
  ['a.ts', 'export const x = 1', 'expected an @tag'],
  ['a.docx', 'x', 'not a format that Foldwise reads'],
])('%s with a fault is refused with its place (%#)', (name, text, message) => {
  expect(() => convert(fileWith(name, text), { missing: 'refuse', lengths: 'refuse' })).toThrow(message)
})

test('a feature among others is signal, until it is ignored', () => {
  const text = 'label,age,t0,t1,t2\na,30,1,2,3\nb,40,4,5,6'
  expect(csv(text)).toMatchObject({ length: 4, warnings: [] })
  expect(csv(text, { ignore: ['Age'] })).toMatchObject({ length: 3, warnings: [] })
})

test.each([
  ['x0,y0,x1,y1,x2,y2', {}],
  ['x0,y0,x1,y1,x2,y2', { channels: 2 }],
  ['t0_x,t0_y,t1_x,t1_y,t2_x,t2_y', {}],
  ['t0_ch1,t0_ch2,t1_ch1,t1_ch2,t2_ch1,t2_ch2', {}],
  ['ch1_t0,ch2_t0,ch1_t1,ch2_t1,ch1_t2,ch2_t2', {}],
])('the interleaved columns %s with %j are two channels', (names, options) => {
  expect(csv(`label,${names}\na,1,4,2,5,3,6`, options)).toMatchObject({
    channels: 2,
    values: [1, 2, 3, 4, 5, 6],
    warnings: [],
  })
})

test.each([
  ['Target\t1\t2\t3\nNonTarget\t4\t5\t6\nTarget\t7\t8\t9', {}, 3],
  ['Target\t1\t5\t3\nNonTarget\t4\t5\t6', {}, 2],
  ['label\t0\t0.5\t1\na\t4\t5\t6', {}, 1],
  ['activity\t0\t1\t2\t3\t4\t5\na\t4\t5\t6\t1\t1\t1', { label: 1 }, 1],
  ['9\t8\t7\n1\t2\t3', { header: 'yes', label: 1 }, 1],
  ['label\t1\t2\na\t2\t3', { header: 'no' }, 2],
  ['run, 1, 2, 3\nwalk, 4, 5, 6', {}, 2],
])('a header is told from a sample in %j', (text, options, samples) => {
  const { labelOf } = convert(fileWith('a.tsv', text), options)
  expect(labelOf.length).toEqual(samples)
  expect(labelOf.some((label) => label.endsWith(','))).toEqual(false)
})

test.each([
  ['subject,label,t0,t1\n1.1,a,1,2\n1.10,b,3,4', 'merged-names'],
  ['label,t0,t1\nNA,1,2\nb,3,4', 'missing-names'],
])('%j draws the warning %s', (text, code) => {
  expect(csv(text).warnings).toMatchObject([{ code }])
})

test.each([
  ['t0,t1,t10,t2', [1, 2, 4, 3]],
  ['t3,t2,t1,t0', [4, 3, 2, 1]],
  ['x3,y3,x2,y2', [3, 1, 4, 2]],
  ['"1,002.5","1,000.0",997.5,995.0', [4, 3, 2, 1]],
  ['x-1,x-10,x-2,x-3', [1, 3, 4, 2]],
  ['t-4,t-3,t-2,t-1', [1, 2, 3, 4]],
  ['AF3,F7,F3,O1', [1, 2, 3, 4]],
])('the columns %s are read in the order of their numbers, if those count points', (names, values) => {
  expect(csv(`label,${names}\na,1,2,3,4`).values).toEqual(values)
})

test('finds copies, flat samples and imbalance', () => {
  const { warnings } = csv('label,t0,t1\nrest,1,2\nwalk,1,2\nrest,5,5\nrest,1,3\nrest,1,4\nrest,1,5')
  expect(warnings.map(({ code }) => code)).toEqual(['duplicates', 'flat-samples', 'imbalanced'])
  expect(warnings[0].message).toContain('1 of them under another label: 1 = 0')
})

test('any labels and values come back from CSV as they went in', { tags: ['thorough'] }, () => {
  const value = fc.float({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0)
  const label = fc.string({ unit: fc.constantFrom(...'ab ,;"\t\n|é漢') }).map((text) => `x${text}x`)
  fc.assert(
    fc.property(fc.array(fc.tuple(label, value, value, value), { minLength: 1 }), (rows) => {
      const found = csv([['label', 't0', 't1', 't2'], ...rows].map(csvLine).join(''), { exactNames: true })
      expect(found.labelOf).toEqual(rows.map(([name]) => name))
      expect(found.values).toEqual(rows.flatMap((row) => row.slice(1)))
    }),
  )
})

test('altered text is read or refused as bad input, never a crash', { tags: ['thorough'] }, () => {
  const sample = fc.constantFrom(['a.csv', CSV], ['a.ts', TS], ['a.txt', '1 2 3\n2 4 5\n'])
  fc.assert(
    fc.property(
      sample,
      fc.nat(80),
      fc.nat(80),
      fc.string({ unit: fc.constantFrom(...'",;:\n\t @#e-.9') }),
      ([name, text], at, cut, inserted) => {
        try {
          expect(
            convert(fileWith(name, text.slice(0, at) + inserted + text.slice(at + cut))).values.every(Number.isFinite),
          ).toBe(true)
        } catch (error) {
          expect(error).toBeInstanceOf(InputError)
        }
      },
    ),
    { numRuns: 500 },
  )
})

describe.skipIf(lacksData())('real data', () => {
  test.each([
    ['ucr/GunPoint/GunPoint_TEST.ts', { samples: 150, channels: 1, length: 150 }, 2],
    ['ucr/BasicMotions/BasicMotions_TRAIN.ts', { samples: 40, channels: 6, length: 100 }, 4],
    ['ucr/ECG200/ECG200_TRAIN.tsv', { samples: 100, channels: 1, length: 96 }, 2],
    ['ucr/Coffee/Coffee_TRAIN.txt', { samples: 28, channels: 1, length: 286 }, 2],
    ['emg', { samples: 9044, channels: 8, length: 52 }, 7],
  ])('%s has its published shape', { tags: ['thorough'] }, (path, shape, classes) => {
    const { samples, channels, length, ...found } = convert(join(DATA, path))
    expect({ samples, channels, length }).toEqual(shape)
    expect(found.classes.length).toEqual(classes)
  })

  test('GunPoint has one fingerprint in both of its formats', () => {
    const [ts, txt] = ['ts', 'txt'].map((type) => convert(join(DATA, 'ucr', 'GunPoint', `GunPoint_TRAIN.${type}`)))
    expect(txt.fingerprint).toBe(ts.fingerprint)
    expect(ts.testSibling).toMatch(/GunPoint_TEST\.ts$/)
  })
})
