// The same thing is measured in every file, and what is written is read as it was meant.
import { describe, expect, test } from 'vitest'
import { readConversations } from '#electron/datasets/conversations/read'
import { magnitudesOf, spectrumOf } from '#electron/datasets/dsp/fourier'
import { mean, range, sum } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { convert } from '../../support/convert'
import { fileWith, folderWith } from '../../support/data'
import { edfBytes } from '../../support/edf'
import { largestGap } from '../../support/runs'

const random = randomFor('alike')
const edf = (rate, seconds, valueAt, unit) =>
  edfBytes({
    signals: [{ name: 'Fz', rate, unit, values: range(rate * seconds).map((point) => valueAt(point / rate)) }],
  })

describe('units', () => {
  const read = (a, b, options = {}) =>
    convert(folderWith({ 'a/1.edf': edf(4, 1, () => 20, a), 'b/2.edf': edf(4, 1, () => 0.02, b) }), {
      window: 1,
      ...options,
    })

  test('are converted to those of the first file', () => {
    expect(largestGap(read('uV', 'mV').values, Array(8).fill(20))).toBeLessThan(1e-3)
    expect(read('uV', 'mV', { literal: true }).values[7]).toBeCloseTo(0.02)
    const tables = {
      'a/1.csv': 't,acc [g]\n0,1\n1,2',
      'b/2.csv': 't,acc (m/s²)\n0,9.80665\n1,0',
      'c/3.csv': 't,acc [mg]\n0,500\n1,0',
    }
    expect(largestGap(convert(folderWith(tables)).values, [1, 2, 1, 0, 0.5, 0])).toBeLessThan(1e-6)
  })

  test.each([
    ['label,unit,t0,t1\na,mV,1,2\nb,µV,3000,4000', {}],
    ['sample,time,label,unit,x\n1,0,a,mV,1\n1,1,a,mV,2\n2,0,b,uV,3000\n2,1,b,uV,4000', {}],
    ['time,label,Einheit,x\n0,a,mV,1\n0.5,a,mV,2\n1,b,V,0.003\n1.5,b,V,0.004', { window: 1 }],
  ])('are converted where a column gives them (%#)', (text, options) => {
    expect(largestGap(convert(fileWith('a.csv', text), options).values, [1, 2, 3, 4])).toBeLessThan(1e-6)
  })

  test('of different quantities are refused', () => {
    expect(() => read('uV', 'degC')).toThrow(/2.edf: Fz is in degC, and elsewhere in uV/)
  })
})

describe('recordings at two rates', () => {
  const read = (valueAt, options = {}) =>
    convert(
      folderWith({
        'a/1.edf': edf(64, 200, (time) => valueAt(time, 64)),
        'b/2.edf': edf(32, 200, (time) => valueAt(time, 32)),
      }),
      { window: 200, ...options },
    )
  /** Of each class, in four bands of 4 Hz. */
  const powersOf = ({ values, length }) =>
    [0, 1].map((sample) => {
      const magnitudes = magnitudesOf(spectrumOf(values.slice(sample * length, (sample + 1) * length)), length / 2)
      return range(4).map((band) =>
        sum(magnitudes.subarray((band * length) / 8, ((band + 1) * length) / 8).map((size) => size ** 2)),
      )
    })

  test.each([
    ['whose noise is as dense', (_, rate) => Math.sqrt(rate / 32) * random.normal(), false],
    ['whose noise is as large', () => random.normal(), true],
    [
      'with a hum that only one can hold',
      (time, rate) => random.normal() + (rate > 32 ? 3 * Math.sin(2 * Math.PI * 25 * time) : 0),
      true,
    ],
  ])('%s are left with the same spectrum, at the lower', (_, valueAt, foldsNoise) => {
    const found = read(valueAt)
    expect(found).toMatchObject({ rate: 32, conventions: { band: { foldsNoise } } })
    const [fast, slow] = powersOf(found)
    for (const band of range(3)) expect(Math.abs(Math.log(fast[band] / slow[band]))).toBeLessThan(0.25)
    expect(Math.max(fast[3] / fast[0], slow[3] / slow[0])).toBeLessThan(0.05)
  })

  test('keep a wave that both hold as it is', () => {
    const wave = (time) => 5 * Math.sin(2 * Math.PI * 3 * time)
    const { values } = read(wave)
    expect(
      largestGap(
        values.slice(100, 200),
        range(100).map((point) => wave((100 + point) / 32)),
      ),
    ).toBeLessThan(0.05)
  })

  test('are brought to one where they are in one table', () => {
    const rows = [40, 20].flatMap((rate) =>
      range(4 * rate).map((point) => `s${rate},${point / rate},c${rate},${random.normal()}`),
    )
    expect(convert(fileWith('a.csv', ['subject,time,label,x', ...rows].join('\n')), { window: 1 })).toMatchObject({
      samples: 8,
      rate: 20,
      conventions: { band: { slowest: [20] } },
    })
  })

  test('are brought to one where each file is a sample', () => {
    const file = (rate) =>
      ['time,x', ...range(2 * rate).map((point) => `${point / rate},${1 + 0.01 * random.normal()}`)].join('\n')
    const found = convert(
      folderWith(
        Object.fromEntries(range(12).map((index) => [`${'ab'[index % 2]}/${index}.csv`, file(index % 2 ? 20 : 40)])),
      ),
    )
    expect(found).toMatchObject({ length: 40, warnings: [] })
    expect(mean(found.values)).toBeCloseTo(1)
  })
})

describe('a table', () => {
  test('whose trials are numbered afresh in each session has them all', () => {
    const rows = range(24).map(
      (row) => `1,${1 + Math.floor(row / 12)},${Math.floor(row / 4) % 3},${row % 4},a,${random.normal()}`,
    )
    expect(convert(fileWith('a.csv', ['subject,session,sample,time,label,x', ...rows].join('\n')))).toMatchObject({
      samples: 6,
      length: 4,
    })
  })

  test('in the long form has ids that are text, and may pass midnight', () => {
    const text = 'sample,time,label,x\n1.1,23:59:59,a,1\n1.1,00:00:00,a,2\n1.10,10:00:00,b,3\n1.10,10:00:01,b,4'
    expect(convert(fileWith('a.csv', text))).toMatchObject({ samples: 2, values: [1, 2, 3, 4] })
  })

  test('of exports that were joined has its header once', () => {
    expect(convert(fileWith('a.csv', 'label,t0,t1\na,1,2\nLabel,t0,t1\nb,3,4')).labelOf).toEqual(['a', 'b'])
  })

  test('whose points may separate thousands is refused until that is settled', () => {
    const path = fileWith('a.csv', 'label;t0;t1\nx;1.234;2.500\ny;12.345;987')
    expect(() => convert(path)).toThrow(
      /line 2, column 2.*"1.234" could be a decimal mark or a thousands.*data.decimal/,
    )
    expect(convert(path, { decimal: 'comma' }).values).toEqual([1234, 2500, 12345, 987])
    expect(convert(path, { decimal: 'point' }).values[1]).toBe(2.5)
    expect(convert(fileWith('a.csv', 'label;t0;t1\nx;1.234;0.500')).values[1]).toBe(0.5)
  })
})

test.each([
  ['conversation,text\n1.1,a\n1.10,b\n1.1,c', [['a', 'c'], ['b']]],
  ['conversation,text\nc1,a\nconversation,text\nc2,b', [['a'], ['b']]],
  [
    'conversation,time,text\nc1,23:59:58,a\nc1,00:00:03,b\nc2,10:00:00,d\nc2,09:00:00,c',
    [
      ['a', 'b'],
      ['c', 'd'],
    ],
  ],
])('the conversations in %j are read as they were meant', (text, turns) => {
  expect([...readConversations({ path: fileWith('a.csv', text) }, [])].map((own) => own.turns)).toEqual(turns)
})
