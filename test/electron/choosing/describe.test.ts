// The reader says which settings apply to a path, whatever it is named.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { describePath } from '#electron/datasets/formats/describe'
import { FORMATS } from '#electron/datasets/formats/formats'
import { locateDataset } from '#electron/datasets/formats/index'
import { withLibraries } from '#electron/files/on-demand'
import { identifyPath } from '#electron/service/data/identify'
import { fileWith, folderWith } from '../../support/data'
import { FORMAT_EXAMPLES } from '../../support/format-examples'
import { xlsxBytes } from '../../support/writers/xlsx'

const { CSV, EDF, volumes } = FORMAT_EXAMPLES
const settingsOf = async (path, given = {}) => (await withLibraries(() => describePath({ path, ...given }))).settings

function folderNamed(name, files) {
  const inside = Object.entries(files).map(([own, content]) => [`${name}/${own}`, content])
  return join(folderWith(Object.fromEntries(inside)), name)
}

test.each(['study', 'study.v2', 'x.csv', 'scan.nii', 'talk.jsonl', 'all.npz'])(
  'a folder of EDF files named %s has a window and subjects, before it can be read',
  async (name) => {
    const settings = await settingsOf(folderNamed(name, { 'a.edf': EDF.recording, 'b.edf': EDF.recording }))
    expect(settings).toEqual(expect.arrayContaining(['window', 'stride', 'subject', 'files', 'pick']))
    for (const idle of ['header', 'array', 'voxelSize', 'text', 'annotations']) expect(settings).not.toContain(idle)
  },
)

test('a folder of volumes that is named like a table has the settings of volumes', async () => {
  const settings = await settingsOf(folderNamed('x.csv', volumes.folder))
  expect(settings).toContain('voxelSize')
  for (const idle of ['header', 'window', 'array', 'series']) expect(settings).not.toContain(idle)
})

test('a table is asked only for a window, until that makes it a recording', async () => {
  const path = fileWith('a.csv', CSV.recording)
  expect(await settingsOf(path)).toContain('window')
  expect(await settingsOf(path)).not.toContain('stride')
  expect(await settingsOf(path, { window: 1 })).toEqual(expect.arrayContaining(['stride', 'annotations']))
})

test('a table of turns has the settings of conversations', async () => {
  const settings = await settingsOf(fileWith('a.csv', 'conversation,text\n1,Hello there\n1,Good day\n'))
  expect(settings).toEqual(expect.arrayContaining(['conversation', 'text']))
  expect(settings).not.toContain('window')
})

test('a folder of tables that is no dataset yet is offered the window that would make it one', async () => {
  expect(await settingsOf(folderWith({ 'a.csv': CSV.recording, 'b.csv': CSV.recording }))).toContain('window')
})

test('a workbook whose sheet is in doubt has that setting', async () => {
  const rows = [
    ['label', 'a', 'b'],
    ['up', 1, 2],
    ['down', 3, 4],
  ]
  expect(await settingsOf(fileWith('a.xlsx', xlsxBytes({ One: rows, Two: rows })))).toContain('sheet')
})

test('a setting that is wrong for the files does not hide the right ones', async () => {
  expect(await settingsOf(fileWith('a.csv', CSV.dataset), { voxelSize: [1, 1, 1] })).toContain('header')
})

test('what cannot be read at all has no settings', async () => {
  expect(await settingsOf(join(folderWith({}), 'gone.csv'))).toEqual([])
  expect(await settingsOf(fileWith('notes', 'Nothing to see.'))).toEqual([])
})

test('a dataset that is opened by its manifest has the name of its folder', () => {
  const folder = folderNamed('study.v2', FORMAT_EXAMPLES['recordings and folders of files'].folder)
  expect(locateDataset({ path: join(folder, 'manifest.csv') }).name).toBe('study.v2')
})

const recordings = FORMATS.filter(({ name }) => FORMAT_EXAMPLES[name]?.recording)
test.each(recordings)('a recording in $name is offered a window', async ({ name, extensions }) => {
  const { recording } = FORMAT_EXAMPLES[name]
  const file = `r${extensions[0]}`
  const folder = folderWith(typeof recording === 'function' ? recording(file) : { [file]: recording })
  expect(await settingsOf(join(folder, file))).toContain('window')
})

test("a Decathlon's dataset.json, and the example, are data and no experiments", () => {
  expect(identifyPath(fileWith('dataset.json', '{"labels": {}}'))).toEqual({ kind: 'dataset' })
  expect(identifyPath('builtin:example')).toEqual({ kind: 'dataset' })
})
