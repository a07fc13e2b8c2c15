import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { writeNpy } from '#electron/files/npy'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { convert } from '../../support/convert'
import { fileWith, folderWith, npyFolder, sines } from '../../support/data'
import { edfBytes } from '../../support/edf'
import { codesOf } from '../../support/runs'

const random = randomFor('roles')
const noise = () => random.normal().toFixed(3)
const below = (count) => Math.floor(count * random.uniform())
const csvOf = (columns, rows) =>
  [Object.keys(columns), ...range(rows).map((row) => Object.values(columns).map((cell) => cell(row)))]
    .map((cells) => cells.join())
    .join('\n')

describe('a table of features', () => {
  // Twelve people, each with five rows of one class and then five of the other.
  const person = (row) => Math.floor(row / 10)
  const label = (row) => Math.floor(row / 5) % 2
  const read = (columns, options = {}) =>
    convert(fileWith('a.csv', csvOf({ ...columns, label, rms: noise, zc: noise }, 120)), options)

  test.each([
    ['the label in another code', (row) => 5 - 2 * label(row), 'ignored'],
    ['the label in words', (row) => ['no', 'yes'][label(row)], 'ignored'],
    ['a second rater', (row) => (row === 7 ? 1 - label(row) : label(row)), 'ignored'],
    ['a count that starts again', (row) => row % 10, 'id'],
    ['a clock', (row) => (0.25 * row).toFixed(2), 'id'],
    ['ids with gaps', (row) => 1000 + 7 * row + below(6), 'id'],
    ['a fact about the person', (row) => 1.6 + person(row) / 50, 'ignored'],
    ['a measurement that separates the classes', (row) => (3 * label(row) + random.uniform()).toFixed(3), 'signal'],
    ['a count that separates them', (row) => 10 * label(row) + below(4), 'signal'],
    ['a small integer', () => below(5), 'signal'],
    ['a rare event', () => Number(below(15) === 0), 'signal'],
    ['a symptom that most of one class have', (row) => (below(8) === 0 ? 1 - label(row) : label(row)), 'signal'],
    ['a constant', () => 0, 'signal'],
  ])('has %s told by its values', (_, cell, role) => {
    expect(read({ subject: person, extra: cell }).roleOf).toMatchObject({
      extra: role,
      rms: 'signal',
      subject: 'subject',
    })
  })

  test('keeps a feature that it is sorted by, and age where a row is a person', () => {
    const sorted = range(120)
      .map(() => random.normal())
      .sort((a, b) => a - b)
    expect(read({ width: (row) => sorted[row].toFixed(4), age: () => 20 + below(60) })).toMatchObject({
      length: 4,
      groups: [],
    })
  })

  test('of small integers loses no column and has no copies', () => {
    const columns = Object.fromEntries(['legs', 'eyes', 'fins', 'tail'].map((name) => [name, () => below(4)]))
    const found = convert(fileWith('a.csv', csvOf({ ...columns, label: () => below(2) }, 400)))
    expect(found).toMatchObject({
      length: 4,
      groups: [],
      index: { relations: { copies: undefined, stated: undefined } },
    })
  })

  test.each([
    [{ ID: person, group: (row) => row % 3 }, 'ID'],
    [{ id: (row) => row, group: person }, 'group'],
    [{ id: (row) => (row % 10) + (person(row) % 3), group: person }, 'group'],
    [{ subject: person, group: (row) => person(row) % 2 }, 'subject'],
    [{ take: (row) => `t${row >> 1}`, wer: (row) => `n${person(row)}x`, sex: (row) => 'mf'[person(row) % 2] }, 'wer'],
  ])('has the person for its subject (%#)', (columns, name) => {
    const found = read(columns)
    expect(found.roleOf[name]).toBe('subject')
    expect(found).toMatchObject({ length: 2, groups: { length: 12 } })
  })

  test.each([
    ['name', (row) => `S${person(row)}_run${row % 10}.txt`],
    ['filename', (row) => `k${'abcdefghijkl'[person(row)]}_${row % 10}.wav`],
    ['name', (row) => `CONT-${10 + person(row)}_${row % 10}`],
    ['subject', (row) => `${101 + person(row)}_${row % 2}`],
    ['subject', (row) => `HC${person(row)}${'ab'[row % 2]}`],
    ['StudyID', (row) => 1013 + 7 * (row % 12)],
    ['pp', (row) => 1 + (row % 12)],
  ])('takes the subjects from a column %s that holds them (%#)', (name, cell) => {
    expect(read({ [name]: cell })).toMatchObject({ length: 2, groups: { length: 12 } })
  })

  test.each([
    ['PP', () => 30 + below(30), 'signal'],
    ['lipid', () => 30 + below(30), 'signal'],
    ['age', (row) => 20 + Math.floor(Math.sqrt(9 * row)), 'signal'],
    ['job', () => `k${below(6)}y`, 'ignored'],
  ])('does not take %s for the subject', (name, cell, role) => {
    expect(read({ [name]: cell })).toMatchObject({ roleOf: { [name]: role }, groups: [] })
  })

  test('takes no class in its ids for a subject', () => {
    const columns = { name: (row) => `k${'abcdef'[row % 6]}_${row}`, label: (row) => row % 6, rms: noise }
    expect(convert(fileWith('a.csv', csvOf(columns, 60))).groups).toEqual([])
  })

  test('asks only where two columns could each be the person, and names the setting', () => {
    const crossed = { wer: (row) => `n${person(row)}x`, was: () => `k${below(6)}y` }
    expect(() => read(crossed)).toThrow(/"wer".*"was".*Set data.group/)
    expect(read(crossed, { group: 'wer' })).toMatchObject({ length: 2, groups: { length: 12 } })
  })

  test('does as it is told, and says when that leaks', () => {
    const columns = { subj: person, code: label }
    expect(read(columns, { roles: { code: 'signal', rms: 'ignored' } }).roleOf).toMatchObject({
      code: 'signal',
      rms: 'ignored',
    })
    expect(codesOf(read(columns, { ignore: ['subj'] }))).toContain('subject-ignored')
    expect(codesOf(read({ ...columns, trial: (row) => row % 10 }, { group: 'trial' }))).toContain('subject-ignored')
    expect(codesOf(read({ ...columns, site: (row) => person(row) % 3 }, { group: 'site' }))).not.toContain(
      'subject-ignored',
    )
    expect(read(columns, { literal: true })).toMatchObject({ length: 4, groups: [] })
    expect(() => read(columns, { roles: { cod: 'signal' } })).toThrow('nothing is named "cod" (data.roles)')
  })

  test('lists like columns as one, whose role can be set by that name', () => {
    const columns = Object.fromEntries(range(20).map((point) => [`t${point}`, noise]))
    expect(read(columns).conventions.roles[0]).toMatchObject({ name: 't0 … t19', role: 'signal', count: 20 })
    expect(read(columns, { roles: { 't0 … t19': 'ignored', t3: 'signal' } }).length).toBe(3)
  })

  test('has one class and one subject in any letter case, unless names are exact', () => {
    const text = csvOf(
      {
        subject: (row) => ['anna', 'Anna', 'ben'][row % 3],
        label: (row) => ['Rest', 'rest', 'rest', 'walk'][row % 4],
        x: noise,
      },
      24,
    )
    const path = fileWith('a.csv', text)
    expect(convert(path)).toMatchObject({ classes: [{ name: 'rest' }, { name: 'walk' }], groups: { length: 2 } })
    expect(convert(path, { exactNames: true })).toMatchObject({ classes: { length: 3 }, groups: { length: 3 } })
  })
})

describe('arrays', () => {
  test('have their subjects found under any name', () => {
    const data = sines()
    const folder = npyFolder({ ...data, domains: null })
    writeNpy(join(folder, 'participants.npy'), data.domains)
    expect(convert(folder).fingerprint).toBe(convert(npyFolder(data)).fingerprint)
  })

  test('lose a channel that only holds the label', () => {
    const data = sines()
    const signals = data.signals.map((value, at) => (at % 32 < 16 ? value : data.labels[Math.floor(at / 32)]))
    const folder = npyFolder({ ...data, signals })
    expect(convert(folder)).toMatchObject({ channels: 1, roleOf: { 'channel 2': 'ignored' } })
    expect(convert(folder, { roles: { 'channel 2': 'signal' } }).channels).toBe(2)
  })
})

describe('a recording', () => {
  const RATE = 20
  const cues = range(12).map((trial) => [2 * trial, 2, ['left', 'right'][below(2)]])
  const channel = (name, valueAt) => ({ name, rate: RATE, values: range(24 * RATE).map(valueAt) })
  const cueAt = (point) => Number(cues[Math.floor(point / RATE / 2)][2] === 'left')
  const read = (signal, options = {}, files = {}) =>
    convert(
      folderWith({
        'sub-1_eeg.edf': edfBytes({ signals: [channel('Cz', () => random.normal()), signal], annotations: cues }),
        ...files,
      }),
      { window: 2, ...options },
    )

  test.each([
    ['Status', () => random.normal(), 'ignored'],
    ['aux', (point) => 1 + cueAt(point), 'ignored'],
    ['aux', (point) => (point % 40 < 2 ? 1 + cueAt(point) : 0), 'ignored'],
    ['aux', (point) => cueAt(point) + 0.1 * random.normal(), 'signal'],
    ['SpO2', (point) => 95 + (Math.floor((point + 11) / 57) % 3), 'signal'],
    ['dead', () => 0, 'signal'],
    ['Y', () => random.normal(), 'signal'],
    ['COUNTER', (point) => point % 128, 'ignored'],
  ])('has the channel %s told by its name or its steps (%#)', (name, valueAt, role) => {
    expect(read(channel(name, valueAt)).roleOf).toMatchObject({ Cz: 'signal', [name]: role })
  })

  test("goes by BIDS's channel types, and by data.pick above all", () => {
    const sidecar = { 'sub-1_channels.tsv': 'name\ttype\nCz\tEEG\nX1\tTRIG' }
    expect(
      read(
        channel('X1', () => random.normal()),
        {},
        sidecar,
      ).channelNames,
    ).toEqual(['Cz'])
    expect(read(channel('Status', cueAt), { pick: ['Status', 'Cz'] }).channelNames).toEqual(['Status', 'Cz'])
  })

  test('in a table has a second label that lags left out', () => {
    const stage = (row) => (Math.floor(row / 40) % 2) * (1 + (Math.floor(row / 80) % 3))
    const text = csvOf({ time: (row) => row / RATE, emg: noise, cmd: (row) => stage(row + 4), restimulus: stage }, 960)
    expect(convert(fileWith('a.csv', text), { window: 1, label: 'restimulus' }).channelNames).toEqual(['emg'])
  })
})

describe('paths', () => {
  const read = (names, options = {}) =>
    convert(folderWith(Object.fromEntries(names.map((name) => [`${name}.csv`, csvOf({ x: noise }, 8)]))), options)
  const crossed = (nameOf) =>
    ['kalo', 'mira', 'zeno'].flatMap((person, number) =>
      ['walk', 'sit'].flatMap((label) => [1, 2].map((take) => nameOf({ person, number, label, take }))),
    )

  test.each([
    [({ person, label, take }) => `${label}/${person}/${take}`],
    [({ person, label, take }) => `${person}/${label}/${take}`],
    [({ number, label, take }) => `S0${number}/${label}/trial${take}`],
    [({ person, label, take }) => `${label}/${label}_${person}_${take}`],
    [({ number, label, take }) => `${label}/Subject${number}Take${take}`],
    [({ person, label, take }) => `${label}/${person}_s${take}`],
    [({ person, label, take }) => `${label}/${label}${take}_${person}`],
    [({ number, label, take }) => `${label}/${'MF'[number % 2]}_S0${number}_${take}`],
  ])('give the class and the person (%#)', (nameOf) => {
    const found = read(crossed(nameOf))
    expect(found.classes.map(({ name }) => name)).toEqual(['sit', 'walk'])
    expect(found.groups.map(({ count }) => count)).toEqual([4, 4, 4])
  })

  test.each([
    [(person, take) => `0000${1021 + person}_s00${take}_t000`],
    [(person, take) => `M0${person}_p${7 * take}`],
    [(person, take) => `${['blue', 'green', 'red'][take - 1]}/S0${person}`],
    [(person, take) => `${['blue', 'green', 'red'][take - 1]}/k${'abcdefgh'[person]}`],
    [(person, take) => `D0${take}_SA0${person}_R01`],
    [(person, take) => `0${take}-03-2021_k${'abcdefgh'[person]}`],
    [(person, take) => `case10${person}_day${take}`],
    [(person, take) => `k${'abcdefgh'[person]}${take}`],
    [(person, take) => `A0${person}${'TEX'[take - 1]}`],
  ])('give the person who has one label, and not the occasion (%#)', (nameOf) => {
    const names = range(8).flatMap((person) => [1, 2, 3].map((take) => `${'ab'[person % 2]}/${nameOf(person, take)}`))
    expect(read(names).groups.map(({ count }) => count)).toEqual(range(8).map(() => 3))
  })

  test('name no subjects where files are only numbered, or named for their class', () => {
    expect(read(['a/a_1', 'a/a_2', 'b/b_1', 'b/b_2']).groups).toEqual([])
    const names = ['fist', 'pinch', 'point'].flatMap((label) => [`${label}_1`, `${label}_2`])
    const manifest = ['file,label', ...names.map((name) => `${name}.csv,${name.slice(0, -2)}`)].join('\n')
    const files = Object.fromEntries(names.map((name) => [`${name}.csv`, csvOf({ x: noise }, 8)]))
    expect(convert(folderWith({ ...files, 'manifest.csv': manifest })).groups).toEqual([])
  })

  test('can be given other roles', () => {
    const names = crossed(({ person, label, take }) => `${label}/${person}/${take}`)
    expect(read(names, { roles: { 'folder 2': 'label' } }).classes).toHaveLength(3)
    expect(read(names, { roles: { 'folder 2': 'ignored' } }).groups).toEqual([])
  })
})
