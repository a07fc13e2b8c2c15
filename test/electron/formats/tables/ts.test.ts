import { describe, expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { convert } from '../../../support/convert'
import { fileWith } from '../../../support/data'

const read = (tags, lines, options) =>
  convert(
    fileWith(
      'a.ts',
      `${tags}\n@classLabel true a b\n@data\n${lines.map((line, at) => `${line}:${'ab'[at % 2]}`).join('\n')}`,
    ),
    options,
  )
const stamped = (lines, options) => read('@timeStamps True', lines, options)
const series = (times, spell = String) => times.map((time) => `(${spell(time)},${10 * time})`).join()
const warningOf = ({ warnings }, code) => warnings.find((warning) => warning.code === code)?.message

describe('time stamps', () => {
  test.each([
    ['numbers', (time) => time / 10],
    ['dates', (time) => `2020-01-01 00:00:0${time}`],
    ['dates in a zone', (time) => `2020-01-01T0${time}:00:00+01:00`],
    ['months', (time) => `2021-0${time + 1}-01`],
    ['durations', (time) => `${time} days 00:00:00`],
  ])('that are %s put the points in order', (_, spell) => {
    const found = stamped([series([0, 1, 2, 3], spell), series([3, 1, 4, 2], spell)])
    expect(found.values).toEqual([0, 10, 20, 30, 10, 20, 30, 40])
    expect(found.notes.join()).toContain('out of order in 1 sample')
    expect(warningOf(found, 'uneven-times')).toBeUndefined()
  })

  test('with a gap leave values missing', () => {
    const lines = [series(range(7)), series([0, 1, 2, 5, 6])]
    const found = stamped(lines, { missing: 'zero' })
    expect(found.values.slice(7)).toEqual([0, 10, 20, 0, 0, 50, 60])
    expect(warningOf(found, 'uneven-times')).toContain(
      '1 sample are uneven, have gaps or differ between channels, first in line 5',
    )
    expect(() => stamped(lines, { missing: 'refuse' })).toThrow('line 5')
  })

  test('that are uneven are interpolated onto the usual step', () => {
    const found = stamped([series(range(5)), series([0, 1.4, 2.1, 2.7, 4]), series(range(5))])
    expect(found.values.slice(5, 10)).toEqual([0, 10, 20, 30, 40].map((value) => expect.closeTo(value, 4)))
    expect(warningOf(found, 'uneven-times')).toContain('steps of 1,')
  })

  test('line up channels of different rates, with nothing missing', () => {
    const found = stamped(range(2).map(() => `${series(range(6))}:${series([0, 2, 4])}`))
    expect(found.values.slice(6, 12)).toEqual([0, 10, 20, 30, 40, 40])
    expect(warningOf(found, 'missing-values')).toBeUndefined()
  })

  test('that step differently in each sample draw a warning', () => {
    expect(warningOf(stamped([series([0, 1, 2]), series([0, 5, 10])]), 'uneven-times')).toContain('differs: 1 to 5')
  })

  test.each([
    ['(0,1),(0,2)', 'channel 1: there are two values at the time "0"'],
    ['(0,1),(soon,2)', 'point 2: "soon" is not a time'],
    ['1,2,3', 'points are written as (stamp,value)'],
    ['(0,1),(1,1),(2,1),(1e9,2)', 'nearly all gaps'],
  ])('in %s are refused', (line, cause) => {
    expect(() => stamped([series(range(3)), line])).toThrow(cause)
  })
})

describe('channels of different lengths', () => {
  const lines = ['1,2,3,4:0,6', '4,3,2,1:6,0']

  test.each([
    ['pad', [1, 2, 3, 4, 0, 6, 6, 6]],
    ['resample', [1, 2, 3, 4, 0, 2, 4, 6]],
    ['cut', [1, 2, 0, 6]],
  ])('follow the rule %s, and are not missing', (lengths, values) => {
    const found = read('', lines, { lengths, missing: 'refuse' })
    expect(found.values.slice(0, values.length)).toEqual(values)
    expect(warningOf(found, 'unequal-lengths')).toContain(
      '2 samples have unequal lengths, such as 2 to 4 points in line 4',
    )
  })

  test('may be refused', () => {
    expect(() => read('', lines, { lengths: 'refuse' })).toThrow('line 4: the channels have 2 to 4 points')
  })
})
