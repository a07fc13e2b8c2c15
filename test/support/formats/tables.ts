import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { range } from '#shared/arrays'
import { ROOT } from '../setting'
import { parquetBytes } from '../writers/parquet'
import { STYLES, xlsxBytes, xlsxParts, zipped } from '../writers/xlsx'
import { EVENTS, LABELS, POINTS, SERIES } from './series'

const SAMPLES = [['label', 't0', 't1', 't2', 't3'], ...SERIES.map((values, sample) => [LABELS[sample], ...values])]

const examplesIn = (write) => ({
  dataset: write(SAMPLES),
  sample: (values) => write([['x'], ...values.map((value) => [value])]),
  recording: write([['time', 'x'], ...POINTS.map((value, point) => [point / 4, value])]),
  annotations: write([['onset', 'duration', 'label'], ...EVENTS]),
})

/** By the format's name, as in format-examples.ts. */
export const examples = {
  Excel: examplesIn((rows) => xlsxBytes({ Sheet1: rows })),
  Parquet: examplesIn(parquetBytes),
  'Parquet in parts': {
    folder: {
      'part-0.parquet': parquetBytes(SAMPLES.slice(0, 3)),
      'part-1.parquet': parquetBytes([SAMPLES[0], ...SAMPLES.slice(3)]),
    },
  },
}

/** By their names: the `bytes` of files from pyarrow, pandas and openpyxl, and the `rows` that those read back. */
export function oracleFiles() {
  const files = JSON.parse(gunzipSync(readFileSync(join(ROOT, 'test/oracles/formats/tables.json.gz'))).toString())
  return Object.fromEntries(
    Object.entries(files).map(([name, { bytes, rows }]) => [name, { bytes: Buffer.from(bytes, 'base64'), rows }]),
  )
}

const alone = (name, content, options) => ({ name, files: { [name]: content }, path: name, options })
const textOf = (rows, separator = ',') => rows.map((cells) => cells.join(separator)).join('\n')

/** The XML is damaged, and then zipped. */
const workbook = (name, files, options) => ({
  name: `${name}.xlsx`,
  files,
  pack: (parts) => ({ 'a.xlsx': zipped(parts) }),
  path: 'a.xlsx',
  options,
})

const UNTIDY = {
  notes: [['Read me']],
  data: {
    rows: [
      ['A title'],
      [],
      [null, 'subject', 'label', 'day', 't0', 't1', null, 'a note'],
      ...range(6).map((row) => [
        null,
        row % 3 ? null : `S${row}`,
        row % 2 === 0,
        { v: 45_000.5 + row, s: STYLES.stamp },
        { f: 'F4*2', v: row / 4 },
        String(row * row),
      ]),
      [null, 'Mean', null, null, { f: 'AVERAGE(E4:E9)', v: 1 }],
    ],
    merges: ['B4:B6', 'B7:B9'],
  },
}
const CLOCKED = [
  ['time', 'x', 'label'],
  ...POINTS.map((x, point) => [{ v: point / 4 / 86_400, s: STYLES.time }, x, 'a']),
]
const LONG = [
  ['sample', 'time', 'x', 'label'],
  ...SERIES.flatMap((values, sample) => values.map((x, time) => [sample, time, x, LABELS[sample]])),
]
const TURNS = [
  ['conversation', 'user', 'text'],
  ...range(8).map((turn) => [turn >> 1, `u${turn >> 2}`, turn % 2 ? '"yes, please"' : 'some tea']),
]
const MESSAGES = { messages: ['user', 'assistant'].map((role) => ({ role, content: 'some tea' })) }
const stamped = (stampOf) =>
  `@timeStamps true\n@classLabel true up down\n@data\n${SERIES.map((values, sample) => {
    const channel = (times) => times.map((time, point) => `(${stampOf(time)},${values[point]})`).join()
    return `${channel([0, 1, 2, 3 + sample])}:${channel([2, 0])}:${LABELS[sample]}`
  }).join('\n')}`

/** What the fuzzer damages, as test/fuzz/seeds.ts describes. */
export function seeds() {
  const sound = Object.entries(oracleFiles()).filter(([name]) => !/^(no-value|late-null)/.test(name))
  const optionsFor = (name) => {
    if (name.startsWith('ragged')) return { ignore: ['x'] }
    if (name.startsWith('dates')) return { unlabelled: true, layout: 'rows' }
    return /^(time|range)-index/.test(name) ? { window: 0.25 } : {}
  }
  return [
    ...sound.map(([name, { bytes }]) => alone(name, bytes, optionsFor(name))),
    { name: 'parts of .parquet', files: examples['Parquet in parts'].folder, path: '.' },
    workbook('untidy', xlsxParts(UNTIDY)),
    workbook('prefixed', xlsxParts({ a: LONG }, { prefix: 'x', references: false, inline: true })),
    workbook('recording', xlsxParts({ a: CLOCKED }), { window: 1 }),
    alone('lengths.ts', '@classLabel true a b\n@data\n1,2,3,?:4,5:a\n5,4,3:1,2,4:b'),
    alone('numbers.ts', stamped(String)),
    alone(
      'dates.ts',
      stamped((time) => `2020-01-01 00:00:0${time}`),
    ),
    alone('rows.csv', `A title\n${textOf(SAMPLES, ';').replaceAll('.', ',')}`),
    alone('long.csv', textOf(LONG)),
    alone('points.csv', textOf(LONG.map(([, , x, label], row) => [row ? row / 4 : 'time', x, label])), { window: 1 }),
    alone('ucr.tsv', textOf(SAMPLES.slice(1), '\t')),
    alone(
      'flat.arff',
      "@attribute 't 0' numeric\n@attribute t1 real\n@attribute class {a,'b c'}\n@data\n1,?,a\n3,4,'b c'",
    ),
    alone(
      'relational.arff',
      "@attribute x relational\n@attribute t0 numeric\n@attribute t1 numeric\n@end x\n@attribute class {a,b}\n@data\n'1,2\\n3,4',a\n'5,6\\n7,9',b",
    ),
    alone('conversations.csv', textOf(TURNS)),
    alone('conversations.jsonl', `${JSON.stringify(MESSAGES)}\n`.repeat(3)),
    alone('conversations.ses', 'some tea\tyes please\nsome more\tno thanks\n'),
  ]
}
