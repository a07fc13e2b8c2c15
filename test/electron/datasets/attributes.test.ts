import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readLabelling, writeLabelling } from '#electron/datasets/cache'
import { writeNpy } from '#electron/files/npy'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { convert } from '../../support/convert'
import { fileWith, folderWith, npyFolder, sines } from '../../support/data'
import { scratch } from '../../support/setting'

const random = randomFor('attributes')
const noise = (count) => range(count).map(() => random.normal().toFixed(4))
const POINTS = range(20).map((point) => `t${point}`)
const SUBJECTS = 8

/** Each sample's value, by the attribute's name. */
const cellsOf = ({ index }) =>
  Object.fromEntries(
    index.attributes.map(({ name, values, codes }) => [name, Array.from(codes, (code) => values[code])]),
  )

const SIGNALS = range(4 * SUBJECTS).map(() => noise(POINTS.length))

/** Four rows for each subject. */
function table(columns) {
  const rows = SIGNALS.map((signal, row) => {
    const subject = Math.floor(row / 4)
    return [`s${subject}`, row % 2, ...Object.values(columns).map((cellOf) => cellOf(subject, row)), ...signal].join()
  })
  return convert(
    fileWith('table.csv', [['subject', 'label', ...Object.keys(columns), ...POINTS].join(), ...rows].join('\n')),
  )
}

const recording = (points = 40) =>
  ['time,a,b', ...range(points).map((point) => [point / 10, ...noise(2)].join())].join('\n')

describe('a table of rows', () => {
  const site = (subject) => ['Oslo', 'Bergen'][subject % 2]

  test('keeps its other columns, and has the fingerprint that it has without them', () => {
    const found = table({ site, age: (subject) => 70 - 5 * subject, visit: (_, row) => 1 + Number(row % 4 > 1) })
    expect(found.attributes).toMatchObject([
      { name: 'visit', role: 'session', values: ['1', '2'] },
      { role: 'recording' },
      { name: 'site', values: ['Bergen', 'Oslo'] },
      { name: 'age', isMeasured: true, count: SUBJECTS, values: ['35', '70'] },
    ])
    expect(cellsOf(found).site).toEqual(range(4 * SUBJECTS).map((row) => site(Math.floor(row / 4))))
    expect(found.fingerprint).toBe(table({}).fingerprint)
  })

  test('letter case makes no other value, and gaps are missing', () => {
    const found = table({ sex: (subject) => ['F', 'f', 'M', 'n/a', '', ' M ', 'NA', 'F'][subject] })
    const ofSubjects = cellsOf(found).sex.filter((_, row) => row % 4 === 0)
    expect(ofSubjects).toEqual(['F', 'F', 'M', undefined, undefined, 'M', undefined, 'F'])
  })

  test('names, free text, ids, constants and second labels are not kept, and staff are numbered', () => {
    const found = table({
      surname: (subject) => ['Berg', 'Dahl'][subject % 2],
      called: (subject) => `Person ${'ABCDEFGH'[subject]}`,
      story: (subject) => `${'a long remark '.repeat(6)}${subject % 2}`,
      uuid: (_, row) => `x${row * 7919}`,
      device: () => 'the one',
      label_name: (_, row) => ['left', 'right'][row % 2],
      group: (_, row) => ['sham', 'active'][row % 2],
      technician: (subject) => ['Anna Berg', 'Ola Dahl'][subject % 2],
    })
    expect(found.attributes).toEqual([{ name: 'technician', count: 2, values: ['#1', '#2'] }])
  })

  test('dates are in the order of time', () => {
    const found = table({ date: (subject) => `2024-03-01T${8 + subject}:00` })
    expect(found.attributes).toMatchObject([{ role: 'time', values: ['2024-03-01T8:00', '2024-03-01T15:00'] }])
  })
})

test('a long table has them once for each sample', () => {
  const rows = range(4).flatMap((subject) =>
    range(2).flatMap((trial) =>
      range(8).map((time) => [`s${subject}`, 'FM'[subject % 2], trial, time, trial, ...noise(1)].join()),
    ),
  )
  const found = convert(fileWith('long.csv', ['subject,sex,trial,time,label,x', ...rows].join('\n')))
  expect(cellsOf(found).sex.join('')).toBe('FFMMFFMM')
})

test('arrays beside the signals are attributes', () => {
  const data = sines({ groups: 4 })
  const folder = npyFolder(data)
  writeNpy(
    join(folder, 'scanner.npy'),
    data.domains.map((group) => group % 2),
  )
  expect(cellsOf(convert(folder)).scanner).toEqual(Array.from(data.domains, (group) => String(group % 2)))
})

test("a manifest's columns go to each window of a recording", () => {
  const names = range(4).map((subject) => `r${subject}.csv`)
  const lines = names.map((name, subject) => [name, `p${subject}`, subject % 2, 'AB'[subject >> 1]].join())
  const folder = folderWith({
    'manifest.csv': ['file,subject,label,site', ...lines].join('\n'),
    ...Object.fromEntries(names.map((name) => [name, recording()])),
  })
  expect(cellsOf(convert(folder, { window: 2 })).site.join('')).toBe('AAAABBBB')
})

test('in a table of points, a window during which a column changes has no value', () => {
  const rows = range(2).flatMap((subject) =>
    range(60).map((point) =>
      [point / 10, `s${subject}`, 'ab'[Math.floor(point / 20) % 2], point < 30 ? 'left' : 'right', ...noise(1)].join(),
    ),
  )
  const found = convert(fileWith('points.csv', ['time,subject,label,side,x', ...rows].join('\n')), { window: 2 })
  expect(cellsOf(found).side).toEqual(['left', undefined, 'right', 'left', undefined, 'right'])
})

describe('paths', () => {
  const files = (nameOf) =>
    Object.fromEntries(range(4).flatMap((subject) => [1, 2].map((run) => [nameOf(subject, run), recording(12)])))
  const bids = files(
    (subject, run) => `${['left', 'right'][run - 1]}/sub-0${subject}_ses-${run}_acq-${'xy'[subject % 2]}.csv`,
  )

  test('give folders that are neither the class nor the person', () => {
    const folder = folderWith(
      files(
        (subject, run) =>
          `${['walk', 'sit'][run - 1]}/${['north', 'south'][subject % 2]}/subject${subject}_run${run}.csv`,
      ),
    )
    expect(convert(folder).attributes).toMatchObject([
      { name: 'folder 2', values: ['north', 'south'] },
      { name: 'run', values: ['1', '2'] },
    ])
  })

  test("give BIDS's entities, and participants.tsv the rest, without the names", () => {
    const participants = range(4).map((subject) =>
      [`sub-0${subject}`, 'FM'[subject >> 1], `Name ${subject}`].join('\t'),
    )
    const found = convert(
      folderWith({ ...bids, 'participants.tsv': ['participant_id\tsex\tname', ...participants].join('\r\n') }),
    )
    expect(found.attributes.map(({ name }) => name)).toEqual(['session', 'acq', 'sex'])
    expect(cellsOf(found).sex.join('')).toBe('FFMMFFMM')
  })

  test('a participants.tsv that names nobody is only a warning', () => {
    const { warnings } = convert(folderWith({ ...bids, 'participants.tsv': 'who\tsex\nsub-00\tF' }))
    expect(warnings.map(({ message }) => message).join()).toContain(
      'participants.tsv, line 1: no column is named participant_id',
    )
  })
})

test("a run's copy reads back, and is refused if it does not fit", () => {
  const folder = scratch()
  const attributes = [{ name: 'site', values: ['A', 'B'], codes: Int32Array.of(1, -1, 0) }]
  writeLabelling(folder, { labels: new Int32Array(3), groups: null, attributes })
  expect(readLabelling(folder).attributes).toEqual(attributes)
  writeNpy(join(folder, 'attributes.npy'), Int32Array.of(1, 2, 0))
  expect(() => readLabelling(folder)).toThrow('attributes.npy does not fit')
  writeFileSync(join(folder, 'attributes.json'), '[{"name": 1}]')
  expect(() => readLabelling(folder)).toThrow('attributes.json is damaged')
})
