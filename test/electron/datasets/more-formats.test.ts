import { createHash } from 'node:crypto'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { named, using } from '#electron/datasets/formats/arrays/tree/node'
import { npyNode, openNpz } from '#electron/datasets/formats/arrays/tree/numpy'
import { numbersIn, textsIn } from '#electron/datasets/formats/arrays/tree/values'
import { openEdf } from '#electron/datasets/recordings/edf'
import { readElements, withNpy } from '#electron/files/npy'
import { range, sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import real from '../../oracles/datasets.json'
import signals from '../../oracles/signals.json'
import { convert } from '../../support/convert'
import { fileWith, folderWith, npyFolder } from '../../support/data'
import { edfBytes } from '../../support/edf'
import { warningsOf } from '../../support/runs'
import { DATA, lacksData, scratch } from '../../support/setting'

const NPZ = Object.fromEntries(Object.entries(signals.npz).map(([name, text]) => [name, Buffer.from(text, 'base64')]))

// Two subjects with a sample each, of two channels of three points.
const WIDE = 'subject,label,ax_0,ax_1,ax_2,ay_0,ay_1,ay_2\ns1,up,1.5,2,3,4,5,6\ns2,down,7,8,9,10,11,12\n'
const LONG =
  'subject,trial,time,label,ax,ay\ns1,1,0,up,1.5,4\ns1,1,0.2,up,3,6\ns2,1,0,down,7,10\ns1,1,0.1,up,2,5\ns2,1,0.1,down,8,11\ns2,1,0.2,down,9,12\n'
const MELTED = [
  'id,subject,class,sensor,t,value',
  ...[1.5, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map(
    (value, at) => `${at < 6 ? 'a,s1,up' : 'b,s2,down'},${at % 6 < 3 ? 'ax' : 'ay'},${at % 3},${value}`,
  ),
].join('\n')
const ARFF = `% Synthetic
@RELATION 'two moves'
@attribute subject string
@attribute 'the signal' relational
  @attribute t0 numeric
  @attribute t1 numeric
  @attribute t2 numeric
@end 'the signal'
@attribute move { up, 'down' }
@data
s1,'1.5,2,3\\n4,5,6',up
"s2", '7,8,9\\n10,11,12', 'down'
`
const FILES = { 'a/s1_x.csv': 'time,ax,ay\n0,1.5,4\n1,2,5\n2,3,6', 'b/s2_x.txt': 'AY AX\n10 7\n11 8\n12 9' }
const BY_FOLDER = { subject: '{subject}_*', labelMap: { a: 'up', b: 'down' } }

test('the same samples have one fingerprint in every layout', () => {
  const manifest = 'path,subject,label\na/s1_x.csv,s1,up\nb\\s2_x.txt,s2,down'
  const found = [
    convert(fileWith('a.csv', LONG)),
    convert(fileWith('a.csv', MELTED)),
    convert(fileWith('a.arff', ARFF)),
    convert(folderWith(FILES), BY_FOLDER),
    convert(folderWith({ ...FILES, 'manifest.csv': manifest })),
  ]
  expect(found.map(({ fingerprint }) => fingerprint)).toEqual(
    Array(5).fill(convert(fileWith('a.csv', WIDE)).fingerprint),
  )
  expect(found[1].channelNames).toEqual(['ax', 'ay'])
})

test.each([
  ['semicolons and decimal commas', (text) => text.replaceAll(',', ';').replaceAll('.', ',')],
  ['UTF-16 with Windows line ends', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['a title and empty rows', (text) => `My study\n\n${text.replaceAll('\n', '\n\n')}`],
  ['a header in capitals', (text) => text.replace(/^.*/, (header) => header.toUpperCase())],
])('the long form is the same with %s', (_, change) => {
  expect(convert(fileWith('a.csv', change(LONG))).fingerprint).toBe(convert(fileWith('a.csv', LONG)).fingerprint)
})

test.each(Object.keys(NPZ))('images in an .npz that is %s are those of a .npy folder', (name) => {
  const found = convert(fileWith('a.npz', NPZ[name]))
  expect(found).toMatchObject({
    image: [2, 3],
    channels: 2,
    values: range(48),
    labelOf: [...'abab'],
    groupOf: [...'7788'],
  })
})

test('files that are not read are named', () => {
  expect(warningsOf(convert(folderWith({ ...FILES, 'notes.pdf': 'Hello', 'a/photo.png': '' })))).toContain(
    'Not read: a/photo.png, notes.pdf',
  )
})

describe('missing values and unequal lengths', () => {
  const RAGGED = '@classLabel true a b\n@data\n1,?,?,4:a\n?,5:b\n6,7,8,NaN:a'
  const read = (options) => convert(fileWith('a.ts', RAGGED), options)

  test.each([
    [
      {},
      [1, 2, 3, 4, 5, 5, 5, 5, 6, 7, 8, 8],
      /3 values in 2 samples are missing, and filled in by straight lines.*line 3; line 4.\n.*2 to 4 points, and are padded/,
    ],
    [{ missing: 'zero', lengths: 'cut' }, [1, 0, 0, 5, 6, 7], /set to 0[^]*cut.* to 2/],
    [{ lengths: 'resample', length: 3 }, [1, 2.5, 4, 5, 5, 5, 6, 7, 8], /stretched to 3/],
    [{ missing: 'drop' }, [6, 7, 8], /2 samples are left out.*line 3; line 4/],
  ])('with %j follow the rule, aloud', (options, values, message) => {
    const found = read(options)
    expect(found.values).toEqual(values)
    expect(warningsOf(found)).toEqual(expect.stringMatching(message))
  })

  test.each([
    [{ missing: 'refuse' }, /line 3, channel 1, point 2: a value is missing/],
    [{ lengths: 'refuse' }, /line 4: this sample has 2 points, but the first has 4/],
    [{ length: 3 }, /line 3: this sample has 4 points, but data.length is 3/],
  ])('with %j are refused by their place', (options, message) => {
    expect(() => read(options)).toThrow(message)
  })

  test('are the same in a table, in the long form and in an array', () => {
    const array = {
      signals: Float32Array.of(1, NaN, NaN, 4, NaN, 5, NaN, NaN, 6, 7, 8, NaN),
      labels: Int32Array.of(0, 1, 0),
      shape: [3, 4],
    }
    const long = 'id,time,label,x\n1,0,a,1\n1,1,a,\n1,2,a,\n1,3,a,4\n2,0,b,\n2,1,b,5\n3,0,a,6\n3,1,a,7\n3,2,a,8'
    const paths = [
      fileWith('a.tsv', 'a\t1\tNaN\tNaN\t4\nb\tNaN\t5\na\t6\t7\t8'),
      fileWith('a.csv', long),
      npyFolder(array),
    ]
    expect(paths.map((path) => convert(path).values)).toEqual(Array(3).fill(read().values))
  })
})

test.each([
  ['a.csv', `${LONG}s1,1,0.1,up,0,0`, /line 8: this sample already has a value at the time 0.1/],
  ['a.csv', `${LONG}s1,1,0.3,down,0,0`, /line 8: the label is "down", but the same sample has "up" in line 2/],
  ['a.arff', ARFF.replace(',up\n', ',left\n'), /line 11: the label "left" is not among those declared/],
  ['a.arff', ARFF.replace('4,5', '4,five'), /line 11, channel 2, point 2: "five" is not a number/],
  ['a.csv', 'file,label\ngone.csv,a\n', /line 2: .*gone.csv does not exist/],
])('a fault in %s is refused by its line (%#)', (name, text, message) => {
  expect(() => convert(fileWith(name, text))).toThrow(message)
})

describe('a damaged file', { tags: ['slow'] }, () => {
  const EDF = edfBytes({
    signals: [{ name: 'a', rate: 4, values: range(12) }],
    annotations: [
      [0, 2, 'x'],
      [2, 0, 'y'],
    ],
    onsets: [0, 1, 2],
  })
  const RECORDING = [
    'time,subject,x,label',
    ...range(12).map((row) => `${row / 4},s,${row},${row < 8 ? 'a' : 'b'}`),
  ].join('\n')
  const CASES = {
    'a.npz': [NPZ.plain],
    'b.npz': [Object.values(NPZ)[1]],
    'a.arff': [ARFF],
    'long.csv': [LONG],
    'melted.csv': [MELTED],
    'a.edf': [EDF, { window: 1, rate: 6 }],
    'recording.csv': [RECORDING, { window: 1 }],
    'r_events.csv': ['onset,duration,label\n0,2,x\n2,,y', { window: 1 }, { 'r.edf': EDF }],
    'manifest.csv': ['file,subject,label\na/s1_x.csv,s1,up\nb/s2_x.txt,s2,down', {}, FILES],
    'b/s2_x.txt': [FILES['b/s2_x.txt'], {}, FILES],
  }

  test.each(Object.keys(CASES))('%s is read or refused as bad input, never a crash', { tags: ['thorough'] }, (name) => {
    const [content, options, others] = CASES[name]
    const whole = Buffer.from(content)
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('0199-+.,e\n "')))
    const damage = fc.tuple(
      fc.array(fc.tuple(fc.nat(whole.length - 1), byte), { maxLength: 4 }),
      fc.option(fc.nat(whole.length), { freq: 2 }),
    )
    const survives = ([changes, cut]) => {
      const bytes = Buffer.from(whole)
      for (const [at, value] of changes) bytes[at] = value
      const folder = folderWith({ ...others, [name]: bytes.subarray(0, cut ?? undefined) })
      try {
        expect(convert(others ? folder : join(folder, name), options).values.every(Number.isFinite)).toBe(true)
      } catch (error) {
        if (!(error instanceof InputError)) throw error
      }
    }
    fc.assert(fc.property(damage, survives), { seed: 6, numRuns: Number(process.env.FOLDWISE_FUZZ_RUNS ?? 150) })
  })

  test('whose header claims a huge size is refused from the header alone', () => {
    const zip = Buffer.from(Object.values(NPZ)[1])
    const edf = Buffer.from(EDF)
    zip.writeUInt32LE(0xfffffff0, zip.indexOf('PK\x01\x02') + 24)
    edf.write('99999999', 236)
    expect(() => convert(fileWith('a.npz', zip))).toThrow('claims 4.0 GiB, which the file cannot hold')
    expect(() => convert(fileWith('a.edf', edf), { window: 1 })).toThrow('claims 99,999,999 records, and it has 3')
  })
})

describe.skipIf(lacksData())('the real files', () => {
  const digest = (bytes) => createHash('sha256').update(bytes).digest('hex').slice(0, 16)
  const under = (folder) => Object.entries(real).filter(([name]) => name.startsWith(folder))

  test('are all listed', () => {
    const names = ['ucr', 'edf', 'npy'].flatMap((folder) =>
      readdirSync(join(DATA, folder), { recursive: true }).map((name) => `${folder}/${name}`),
    )
    expect(names.filter((name) => /_(TRAIN|TEST)\.|\.(edf|np[yz])$/.test(name)).sort()).toEqual(
      Object.keys(real).sort(),
    )
  })

  test(
    "of the UCR archive have NumPy's and SciPy's values, and one fingerprint in two formats",
    { tags: ['thorough'] },
    () => {
      const prints = under('ucr').map(([name, expected]) => {
        const { samples, channels, length, values, labelOf, fingerprint } = convert(join(DATA, name))
        expect(
          {
            shape: [samples, channels, length],
            values: digest(Float32Array.from(values)),
            labels: digest(labelOf.join('\n')),
          },
          name,
        ).toEqual(expected)
        return [name.replace(/\.\w+$/, ''), fingerprint]
      })
      expect(new Set(prints.map(String)).size).toBe(new Map(prints).size)
    },
  )

  test.each(under('edf'))("%s has pyEDFlib's signals and annotations", (name, expected) => {
    const { channels, stretches, annotations } = openEdf(join(DATA, name))
    const all = channels.map((_, channel) => stretches[0].read(channel))
    const moment = sum(
      all.map(
        (values, channel) =>
          (channel + 1) *
          values.reduce((total, value, at) => total + Math.abs(value) * (1 + at / (values.length - 1)), 0),
      ),
    )
    expect([...new Set(channels.map(({ rate }) => rate))].sort((a, b) => a - b)).toEqual(expected.rates)
    expect(sum(all.map(({ length }) => length))).toEqual(expected.points)
    expect(Math.abs(moment - expected.moment)).toBeLessThanOrEqual(1e-7 * expected.moment)
    const totals = ['onset', 'duration'].map((key) => sum(annotations.map((own) => own[key])))
    expect([annotations.length, ...totals, new Set(annotations.map(({ label }) => label)).size]).toEqual(
      expected.annotations.map((value) => expect.closeTo(value, 6)),
    )
  })

  test.each(under('npy'))("%s has NumPy's values, or is refused as a pickle", (name, expected) => {
    const path = join(DATA, name)
    const read = (node) => ({
      shape: node.shape,
      values: node.kind === 'numbers' ? [...numbersIn(node)] : textsIn(node),
    })
    const readNpy = (file) => read(npyNode(named(path, ''), file, (target, start) => readElements(file, target, start)))
    const readAll = () =>
      name.endsWith('z')
        ? using(openNpz(path, scratch()), (root) => root.fields.map((key) => [key, read(root.get(key))]))
        : [['', withNpy(path, readNpy)]]
    if (expected) expect(Object.fromEntries(readAll())).toEqual(expected)
    else expect(readAll).toThrow('pickle')
  })
})
