import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { locateDataset } from '#electron/datasets/formats/index'
import { findNamedFile, namedFile } from '#electron/files/named'
import { convert } from '../../../support/convert'
import { fileWith, folderWith } from '../../../support/data'
import { noiseOf, recordingOf } from '../../../support/formats/studies'
import { wfdbFiles } from '../../../support/writers/wfdb'

describe('a file that a header names', () => {
  const root = () =>
    folderWith({ 'study/s1/a.vhdr': '', 'study/s1/A.eeg': '', 'study/raw/b.eeg': '', 'private.txt': '' })
  const follow = (folder, name) => namedFile(join(folder, 'study/s1/a.vhdr'), name, join(folder, 'study'))

  test.each([
    ['A.eeg', 's1/A.eeg'],
    ['a.EEG', 's1/A.eeg'],
    ['..\\raw\\b.eeg', 'raw/b.eeg'],
    ['C:\\Vision\\Raw\\A.eeg', 's1/A.eeg'],
    ['/data/recorder/A.eeg', 's1/A.eeg'],
  ])('is found as %s', (name, expected) => {
    const folder = root()
    expect(follow(folder, name).toLowerCase()).toBe(join(folder, 'study', expected).toLowerCase())
  })

  test("is refused outside the dataset's folder, by any way", () => {
    const folder = root()
    symlinkSync(join(folder, 'private.txt'), join(folder, 'study/s1/link.eeg'))
    symlinkSync(folder, join(folder, 'study/s1/up'))
    for (const name of [
      '../../private.txt',
      '..\\..\\private.txt',
      join(folder, 'private.txt'),
      'link.eeg',
      'up/private.txt',
    ]) {
      expect(() => follow(folder, name), name).toThrow("lies outside the dataset's folder")
    }
    expect(() => namedFile(join(folder, 'study/s1/a.vhdr'), '../raw/b.eeg')).toThrow('lies outside')
  })

  test('may be a link into the store of a DataLad dataset', () => {
    const folder = folderWith({ 'sub-1/a.vhdr': '', '.git/annex/objects/x/content': '' })
    symlinkSync(join(folder, '.git/annex/objects/x/content'), join(folder, 'sub-1/a.eeg'))
    expect(namedFile(join(folder, 'sub-1/a.vhdr'), 'a.eeg')).toBe(join(folder, 'sub-1/a.eeg'))
  })

  test('is named if it is missing or a folder', () => {
    const folder = root()
    expect(findNamedFile(join(folder, 'study/s1/a.vhdr'), 'b.eeg')).toBeUndefined()
    expect(() => follow(folder, 'b.eeg')).toThrow('it names "b.eeg", which is not beside it')
    expect(() => follow(folder, '../raw')).toThrow('is not a file')
  })
})

describe('a kind of file that is not read', () => {
  test.each([
    ['a_raw.FIF', /this is MNE's FIF.*read_raw_fif/],
    ['call.mp3', /compressed sound.*ffmpeg -i/],
    ['old.xls', /Save it as \.xlsx/],
    ['cells.czi', /bfconvert/],
    ['study.tar.gz', /an archive.*Unpack it/],
  ])('gets its name and a way to convert it: %s', (name, expected) => {
    expect(() => locateDataset({ path: fileWith(name, 'x') })).toThrow(expected)
  })

  test('is named as what a folder holds, also beside its tables', () => {
    expect(() => locateDataset({ path: folderWith({ 'cat/1.mp3': '', 'dog/1.mp3': '' }) })).toThrow(
      /the folder has compressed sound \(cat\/1\.mp3 and 1 more\).*ffmpeg/,
    )
    const study = {
      'sub-1/meg/sub-1_task-a_meg.fif': '',
      'sub-1/meg/sub-1_task-a_beh.tsv': 'a\tb\n1\t2',
      'dataset_description.json': '{}',
    }
    expect(() => locateDataset({ path: folderWith(study) })).toThrow("the folder has MNE's FIF")
  })

  test('is named in the warning about a folder that is read without it', () => {
    const folder = folderWith({ 'a/1.edf': recordingOf('1'), 'b/2.edf': recordingOf('2'), 'b/3.gdf': '' })
    expect(convert(folder, { window: 1 }).warnings).toContainEqual({
      code: 'unread-files',
      message: expect.stringMatching(/^Not read: b\/3\.gdf\. Among them is GDF.*save2gdf/),
    })
  })
})

test('plots, exports and lock files beside tables are not samples', () => {
  const tables = Object.fromEntries(
    ['a/1', 'a/2', 'b/3', 'b/4'].map((stem, place) => [`${stem}.csv`, `x\n${place}\n5\n2`]),
  )
  const plots = Object.fromEntries(Object.keys(tables).map((name) => [name.replace('.csv', '.png'), '']))
  const found = convert(folderWith({ ...tables, ...plots, 'a/1.xlsx': '', 'a/~$1.xlsx': '' }))
  expect(found.fingerprint).toBe(convert(folderWith(tables)).fingerprint)
})

test("data that is named like an archive's list of records is read", () => {
  const files = { RECORDS: 'a', 'RECORDS_A/a.edf': recordingOf('a'), 'other/RECORDS_1.edf': recordingOf('b') }
  const { labelOf, warnings } = convert(folderWith(files), { window: 4 })
  expect(labelOf.toSorted()).toEqual(['RECORDS_A', 'other'])
  expect(warnings.map(({ code }) => code)).not.toContain('unread-files')
})

describe('short records in numbered folders', () => {
  function groupsIn(folders) {
    const records = [...folders, ...folders].map((folder, place) => {
      const rows = [noiseOf(place, 'I', 1).map((value) => 100 * value)]
      return wfdbFiles(`${folder}/A000${place}.hea`, { rows, comments: [`Dx: ${place < 3 ? 'AF' : 'SR'}`] })
    })
    return convert(folderWith(Object.assign({}, ...records))).groups?.map(({ name }) => name) ?? []
  }

  test.each([[['g1', 'g2', 'g3']], [['00000', '01000', '02000']], [['north/g1', 'north/g2', 'south/g1']]])(
    'have no subjects in the shards %j',
    (folders) => expect(groupsIn(folders)).toEqual([]),
  )

  test('keep the folders that are persons', () => {
    expect(groupsIn(['101', '102', '103'])).toEqual(['101', '102', '103'])
    expect(groupsIn(['patient1/part1', 'patient2/part1', 'patient3/part1'])).toHaveLength(3)
  })
})

test('recordings with a row of units under their header are brought to one unit', () => {
  const table = (unit, values) =>
    ['time,Cz', `s,${unit}`, ...values.map((value, time) => `${time},${value}`)].join('\n')
  const files = { 'a/1.csv': table('mV', [1, 3, 2, 5]), 'b/2.csv': table('µV', [4000, 1000, 6000, 2000]) }
  expect(convert(folderWith(files), { window: 4 }).values).toEqual(
    [1, 3, 2, 5, 4, 1, 6, 2].map((value) => expect.closeTo(value, 4)),
  )
})

test('signals in .txt files are read, though each has two plots', () => {
  const stems = ['a/1', 'a/2', 'b/3', 'b/4']
  const tables = Object.fromEntries(stems.map((stem) => [`${stem}.txt`, noiseOf(stem, 'x', 10).join('\n')]))
  const plots = Object.fromEntries(
    stems.flatMap((stem) => [`${stem}.png`, `${stem}_spectrum.png`].map((name) => [name, ''])),
  )
  expect(convert(folderWith({ ...tables, ...plots })).fingerprint).toBe(convert(folderWith(tables)).fingerprint)
})
