import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readHeader } from '#electron/datasets/formats/sound/header'
import { openWav } from '#electron/datasets/formats/sound/recording'
import { range, sum } from '#shared/arrays'
import oracle from '../../../oracles/formats/sound.json' with { type: 'json' }
import { convert } from '../../../support/convert'
import { fileWith, folderWith } from '../../../support/data'
import { DATA, lacksData } from '../../../support/setting'
import { artistChunk, chunk, cueChunks, formatChunk, wavBytes } from '../../../support/writers/wav'

const bytesIn = (text) => Buffer.from(text, 'base64')
const floatsIn = (text) => [...new Float32Array(Uint8Array.from(bytesIn(text)).buffer)]
const read = (content, options) => convert(fileWith('a.wav', content), { unlabelled: true, ...options })
const ROW = [0.5, -0.25, 0.125, -1, 0.75]

describe.skipIf(lacksData())("SciPy's files", () => {
  function rowsOf(name, rate, channels, length) {
    const found = convert(join(DATA, 'formats', 'wav', `test-${name}.wav`), { unlabelled: true })
    expect(found).toMatchObject({ samples: 1, rate, channels, length })
    return range(channels).map((channel) => found.values.slice(channel * length, (channel + 1) * length))
  }

  test.each([
    ['44100Hz-2ch-32bit-float-le', 44_100, 441, 0.0501187, 22.84279],
    ['48000Hz-2ch-64bit-float-le-wavex', 48_000, 480, 0.0460512, 24.88498],
  ])('%s is read as it is', (name, rate, length, second, total) => {
    for (const row of rowsOf(name, rate, 2, length)) {
      expect(row[1]).toBeCloseTo(second, 6)
      expect(sum(row)).toBeCloseTo(total, 4)
    }
  })

  test.each(['', '-rf64'])('32-bit integers%s are divided by 2^31', (suffix) => {
    const [row] = rowsOf(`44100Hz-le-1ch-4bytes${suffix}`, 44_100, 1, 4410)
    expect(row[0] * 2 ** 31).toBe(9_538_171)
    // Float32 keeps 24 of their bits.
    expect(sum(row)).toBeCloseTo(8_927_800 / 2 ** 31, 5)
  })

  test('8-bit values are centred on 128', () => {
    const stored = rowsOf('8000Hz-le-2ch-1byteu', 8000, 2, 800).map((row) => row.map((value) => 128 * value + 128))
    expect(stored[0][0]).toBe(136)
    expect(stored.map(sum)).toEqual([102_390, 102_415])
  })

  test('24-bit values are divided by 2^23', () => {
    const stored = rowsOf('8000Hz-le-3ch-5S-24bit', 8000, 3, 5).map((row) => row.map((value) => value * 2 ** 23))
    expect(stored[0][0]).toBe(-8_388_608)
    expect(stored[2]).toEqual([-2, -1, 0, 1, 2])
  })
})

describe('a WAV file', () => {
  test.each(Object.entries(oracle.files))('%s is read as libsndfile reads it', (_, { file, values }) => {
    expect(read(bytesIn(file))).toMatchObject({ channels: 3, rate: 8000, values: floatsIn(values), warnings: [] })
  })

  test.each([
    ['ULAW', 7],
    ['ALAW', 6],
  ])('has every byte of %s decoded as by libsndfile', (law, tag) => {
    const { values } = read(wavBytes([range(256)], { tag, bits: 8 }))
    expect(values.map((value) => value * 2 ** 15)).toEqual(oracle.laws[law])
  })

  test.each([
    ['12 bits in two bytes', { bits: 12 }],
    ['20 bits in three, extensible', { bits: 20, isExtensible: true }],
    ['48 bits', { bits: 48 }],
    ['48 bits, big-endian', { bits: 48, form: 'RIFX' }],
    ['a chunk of odd size', { before: [chunk('bext', 'odd')] }],
    ['an odd chunk without its padding', { before: [chunk('JUNK', 'odd', { isPadded: false })] }],
    ['an odd number of bytes before its tags', { bits: 8, after: [artistChunk('x')] }],
    ['zeros after its end', { after: [Buffer.alloc(200_000)] }],
    ['a tag of MP3 after its end', { after: [Buffer.from('TAG'.padEnd(128, 'x'))] }],
  ])('with %s gives the same values', (_, options) => {
    expect(read(wavBytes([ROW], options))).toMatchObject({ values: ROW, warnings: [] })
  })

  test('may have its format after its samples', () => {
    const data = chunk('data', Buffer.from([192, 96, 144]))
    const content = chunk('RIFF', Buffer.concat([Buffer.from('WAVE'), data, formatChunk(1, { bits: 8 })]))
    expect(read(content).values).toEqual(ROW.slice(0, 3))
  })

  test.each([
    ['RIFF', 0],
    ['RIFF', 0xffffffff],
    ['RIFF', 0x7fffffff],
    ['RF64', 0],
  ])('in %s whose size was left at %d is read to its last whole frame', (form, size) => {
    const { values, warnings } = read(wavBytes([ROW, ROW], { form, size }).subarray(0, -1))
    expect(values).toEqual([...ROW.slice(0, 4), ...ROW.slice(0, 4)])
    expect(warnings).toMatchObject([{ code: 'unfinished-files' }])
  })

  test('without samples does not have its tags taken for them', () => {
    expect(readHeader(fileWith('a.wav', wavBytes([[]], { after: [artistChunk('Somebody')] }))).points).toBe(0)
  })

  test.each(Object.entries(oracle.refused))('in %s is refused by that name', (name, file) => {
    expect(() => read(bytesIn(file))).toThrow(new RegExp(`a\\.wav.* ${name}.*ffmpeg -i "a.wav"`))
  })

  const riff = (...chunks) => chunk('RIFF', Buffer.concat([Buffer.from('WAVE'), ...chunks]))
  test.each([
    ['the codec 0x1234', wavBytes([[0]], { tag: 0x1234, bits: 8, isExtensible: true })],
    ['0 channels', riff(formatChunk(0))],
    ['a rate of 0 Hz', wavBytes([ROW], { rate: 0 })],
    ['float values of 2 bytes', riff(formatChunk(1, { tag: 3 }))],
    ['no fmt chunk', riff(chunk('data', 'ab'))],
    ['no data chunk', riff(formatChunk(1))],
    ['up to 10,000 chunks', riff(Buffer.alloc(100_000))],
  ])('is refused with the words %s', (words, content) => {
    expect(() => read(content)).toThrow(words)
  })

  test('alone and without a window is described', () => {
    expect(() => convert(fileWith('a.wav', wavBytes([ROW, ROW])))).toThrow(
      '2 channels of 5 points at 8,000 Hz, in 16-bit PCM. Set data.window',
    )
  })

  test('does not give away its artist', () => {
    const found = read(wavBytes([ROW], { before: [artistChunk('Erika Mustermann')] }), { window: 2 / 8000 })
    expect(JSON.stringify(found)).not.toContain('Erika')
  })
})

describe('a WAV recording', () => {
  const points = range(16).map((point) => point / 16)
  const recording = (options) => wavBytes([points], { rate: 4, ...options })
  const TRACK = '0.000000\t2.000000\tsong thrush\r\n\\\t900.0\t4000.0\r\n3,000000\t3,000000\tZaunkönig\r\n'
  const cut = (files, options) => convert(join(folderWith(files), 'r.wav'), { window: 1, ...options })
  const expected = {
    labelOf: ['song thrush', 'song thrush', 'Zaunkönig'],
    values: [...points.slice(0, 8), ...points.slice(12)],
  }

  test.each(['r.txt', 'r_labels.txt'])("takes Audacity's labels from %s", (name) => {
    expect(cut({ 'r.wav': recording(), [name]: TRACK })).toMatchObject(expected)
  })

  test('takes its labelled cue points and regions', () => {
    const after = cueChunks([
      [12, 0, 'Zaunkönig'],
      [8, 0, ''],
      [0, 8, 'song thrush'],
    ])
    expect(cut({ 'r.wav': recording({ after }), 'r.txt': 'A transcript.' })).toMatchObject(expected)
  })

  test('names the line of a label track that is wrong', () => {
    expect(() => cut({ 'r.wav': recording(), 'r.txt': `${TRACK}soon\n` })).toThrow('r.txt, line 4')
  })

  test('is read in any pieces, across its blocks', () => {
    const rows = range(3).map((channel) => range(45_000).map((point) => ((point * (channel + 1)) % 255) / 256))
    const [{ read: readPart }] = openWav(fileWith('r.wav', wavBytes(rows)), {}).stretches
    for (const channel of [2, 0, 0]) {
      const found = readPart(channel, 100, 1e6)
      expect(found).toHaveLength(44_900)
      expect(found.findIndex((value, point) => value !== rows[channel][100 + point])).toBe(-1)
    }
    expect(readPart(1, 60_000, 5)).toHaveLength(0)
  })
})
