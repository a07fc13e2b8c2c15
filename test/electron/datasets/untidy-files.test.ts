import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { convert } from '../../support/convert'
import { fileWith, folderWith } from '../../support/data'
import { edfBytes } from '../../support/edf'
import { warningsOf } from '../../support/runs'

const edf = (seconds = 4, annotations = []) =>
  edfBytes({ signals: [{ name: 'Fz', rate: 2, values: range(2 * seconds) }], annotations })
const table = (header, rowAt, rows = 8) => [header, ...range(rows).map(rowAt)].join('\n')
const sampleOf = (text, options = {}) => convert(folderWith({ 'up/a.csv': text }), options)

describe('a manifest', () => {
  const read = (text, options = {}, files = {}) =>
    convert(join(folderWith({ 'a.edf': edf(), 'b.edf': edf(), ...files, 'manifest.csv': text }), 'manifest.csv'), {
      window: 4,
      ...options,
    })
  const CLEAN = 'file,subject,label\na.edf,Patient 1,very ill\nb.edf,Patient 2,well'

  test.each([CLEAN, CLEAN.replaceAll(',', ', '), CLEAN.replaceAll(',', ';'), `Study of 2024\n\n${CLEAN}`])(
    'may have spaces in its cells (%#)',
    (text) => expect(read(text)).toMatchObject({ groupOf: ['Patient 1', 'Patient 2'], labelOf: ['very ill', 'well'] }),
  )

  test('has columns that options name, which its files need not have', () => {
    const found = read(
      'file,mouse,strain\nc.csv,m1,wild',
      { window: undefined, group: 'mouse', label: 'strain' },
      { 'c.csv': 'x\n1\n2' },
    )
    expect(found.groupOf).toEqual(['m1'])
    expect(found.labelOf).toEqual(['wild'])
    expect(() => read(CLEAN, { group: 'mouse' })).toThrow('manifest.csv: there is no column named "mouse" (data.group)')
  })

  test('knows a subject by any usual name, and one person in any spelling', () => {
    expect(read(CLEAN.replace('subject', 'mouse')).groupOf).toEqual(['Patient 1', 'Patient 2'])
    expect(read('file,subject,label\na.edf,S1,x\nb.edf,s-01,y').groups).toHaveLength(1)
  })

  test('finds the annotations beside its recordings', () => {
    const files = { 'a.edf': edf(4, [[0, 4, 'start']]), 'a_events.tsv': 'onset\tduration\ttrial_type\n0\t4\tleft' }
    expect(read('file,subject\na.edf,s1', {}, files).labelOf).toEqual(['left'])
  })

  test('overrules the groups in its files', () => {
    const files = { 'c.csv': table('time,group,x', (row) => `${row / 2},night1,${row}`) }
    expect(read('file,subject,label\nc.csv,anna,ill', {}, files).groupOf).toEqual(['anna'])
  })
})

describe('a folder for each class', () => {
  test('takes the subject from a column of its files', () => {
    const of = (subject) => table('subject,x', (row) => `${subject},${row}`)
    expect(convert(folderWith({ 'up/a.csv': of('s1'), 'down/b.csv': of('s1') })).groupOf).toEqual(['s1', 's1'])
    expect(() => convert(folderWith({ 'a/a.csv': of('s1'), 'b/b.csv': table('x', String) }))).toThrow(
      'b.csv has no column for the subject',
    )
    expect(() => sampleOf(`${of('s1')}\ns2,0`)).toThrow('the subject changes from "s1" to "s2" at point 9')
  })

  test('may hold one column with decimal commas', () => {
    expect(sampleOf('ecg\r\n1,5\r\n-0,25\r\n2\r\n').values).toEqual([1.5, -0.25, 2])
    expect(() => sampleOf('1,5\n2,25')).toThrow('line 1: "1,5" could be one number with a decimal comma, or two')
    expect(sampleOf('1,5\n2,25', { header: 'no' }).values).toEqual([1, 2, 5, 25])
  })

  test.each([',0,1,2\n0,1.5,2,3\n1,4,5,6', '0,1,2\n1.5,2,3\n4,5,6'])(
    'may have headers that pandas numbered (%#)',
    (text) => expect(sampleOf(text).values).toEqual([1.5, 4, 2, 5, 3, 6]),
  )

  test('has channels told apart by a sign', () => {
    const folder = folderWith({ 'a/a.csv': 'EMG+,EMG-\n1,2', 'b/b.csv': 'EMG-,EMG+\n4,3' })
    expect(convert(folder).values).toEqual([1, 2, 3, 4])
  })

  test('finds the classes below train and test, and says what lies too deep', () => {
    const files = { 'train/up/a.csv': 'x\n1\n2', 'test/up/a.csv': 'x\n3\n4', 'test/1/2/3/4/5/a.csv': 'x\n5\n6' }
    const found = convert(folderWith(files))
    expect(warningsOf(found)).toContain('Not read: test/1/2/3/4/5')
    expect(found.labelOf).toEqual(['up', 'up'])
  })

  test('names a recording that gives no window', () => {
    const folder = folderWith({ 'a/a.edf': edf(), 'b/b.edf': edf(), 'b/short.edf': edf(1) })
    expect(warningsOf(convert(folder, { window: 2 }))).toMatch(/no window.*b\/short.edf/)
  })

  test('has a subject pattern whose star takes all that comes before', () => {
    const folder = folderWith({ 'a/night_1_anna.edf': edf(), 'a/night_2_anna.edf': edf() })
    expect(convert(folder, { window: 4, subject: '*_{subject}' }).groupOf).toEqual(['anna', 'anna'])
    expect(() => convert(folder, { window: 4, subject: '*{subject}' })).toThrow('no clear start or end')
  })
})

describe('a table of annotations', () => {
  const read = (text, options = {}) =>
    convert(folderWith({ 'a_eeg.edf': edf(), 'a_events.csv': text }), { window: 1, ...options })

  test('has events without a label left out aloud, and labels from the column asked for', () => {
    const text = 'onset,duration,trial_type,value\n0,1,left,7\n1,1,n/a,8\n2,1,,9'
    expect(read(text).labelOf).toEqual(['left'])
    expect(warningsOf(read(text))).toEqual(expect.stringContaining('2 events are left out'))
    expect(read(text, { label: 'value' }).labelOf).toEqual(['7', '8', '9'])
  })

  test('never has its lengths passed over', () => {
    expect(read('onset,offset,label\n1,4,a').samples).toBe(3)
    expect(() => read('onset,duration_ms,label\n1,3000,a')).toThrow(
      'line 1: column 2 ("duration_ms") is not in seconds',
    )
  })
})

describe('a recording in a table', () => {
  const read = (text, options = {}) => convert(fileWith('a.csv', text), { window: 1, ...options })

  test('has its times and trial numbers told from its channels', () => {
    const found = read(table('steps,trial,time,timestamp,label', (row) => `${row % 3},1,${row / 2},${row},a`))
    expect(found.channelNames).toEqual(['steps'])
    expect(found.rate).toEqual(2)
    expect(found.notes.join()).toContain('Left out: column 2 ("trial"), 4 ("timestamp")')
  })

  test('takes a plural for no unit', () => {
    expect(
      read(
        table('timestamps,x,label', (row) => `${250 * row},${row},a`),
        { rate: 4 },
      ).values,
    ).toEqual(range(8))
    expect(
      read(
        table('time (s),x,label', (row) => `${2 * row},${row},a`),
        { window: 4 },
      ).rate,
    ).toBe(0.5)
  })

  test('is refused when its times are rounded', () => {
    expect(() => read(table('time,x,label', (row) => `12:00:0${row >> 2},${row},a`, 16))).toThrow(
      'most rows repeat the time',
    )
  })
})

test('the long form points out a missing row, and tells the person and their age from the channels', () => {
  const text = table('id,trial,time,age,label,x', (row) => `p1,${row >> 2},${[0, 1, 2, 4][row % 4]},30,a,${row}`)
  const found = convert(fileWith('a.csv', text))
  expect(warningsOf(found)).toMatch(/times jump.*line 2, sample "0", after the time 2/)
  expect(found).toMatchObject({ groupOf: ['p1', 'p1'], channelNames: ['x'] })
})

test('options that have no effect are named', () => {
  const found = convert(fileWith('a.csv', 'subject_ids,label,t0,t1\ns1,a,1,2'), { pick: [1], stride: 1 })
  expect(found.groupOf).toEqual(['s1'])
  expect(warningsOf(found)).toEqual(expect.stringMatching(/data.pick has no effect[^]*data.stride has no effect/))
})

test('a recording whose labels are all empty is refused for that', () => {
  const path = fileWith(
    'a.csv',
    table('time,x,label', (row) => `${row / 2},${row},`),
  )
  expect(() => convert(path, { window: 1 })).toThrow('no annotation or row has a label')
})
