// Paths as people type and paste them.
import { homedir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterEach, expect, test, vi } from 'vitest'
import { locateDataset } from '#electron/datasets/formats/index'
import { absolutePath } from '#electron/files/disk'
import { readExperimentFile } from '#electron/files/experiment'
import { listFolder } from '#electron/service/data/folders'
import { dataCalls } from '#shared/api/data-calls'
import { parseExperiment } from '#shared/experiment/parse'
import { BLANK_PATH } from '#shared/paths'
import { folderWith } from '../../support/data'
import { FORMAT_EXAMPLES } from '../../support/format-examples'

afterEach(() => vi.unstubAllEnvs())

function homeWith(files) {
  const home = folderWith(files)
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home)
  return homedir()
}

test.each(['~/my data/a.csv', '  ~/my data/a.csv\n', '"~/my data/a.csv"', " '~/my data/a.csv' ", '“~/my data/a.csv”'])(
  '%j is found by the reader and by Browse',
  (typed) => {
    const folder = join(homeWith({ 'my data/a.csv': FORMAT_EXAMPLES.CSV.dataset }), 'my data')
    expect(locateDataset({ path: typed }).path).toBe(join(folder, 'a.csv'))
    expect(listFolder(typed)).toMatchObject({ path: folder, file: join(folder, 'a.csv') })
  },
)

test("a file manager's address is a path", () => {
  const path = join(folderWith({}), 'my data')
  expect(absolutePath(pathToFileURL(path).href)).toBe(path)
})

test.skipIf(process.platform === 'win32')(
  "a terminal's backslashes go, and a name that has odd characters keeps them",
  () => {
    const folder = folderWith({ 'ends in a space /a': '', '"quoted"/a': '' })
    expect(absolutePath('my\\ data', folder)).toBe(join(folder, 'my data'))
    for (const name of ['ends in a space ', '"quoted"']) expect(absolutePath(name, folder)).toBe(join(folder, name))
  },
)

test('an experiment file, and the paths in it, may start at the home folder', () => {
  const home = homeWith({ 'runs/e.yaml': `data: { path: ~/a.csv, test: ' "b.csv" ' }\nsplit: { file: ~/folds.csv }` })
  expect(readExperimentFile('~/runs/e.yaml').draft).toEqual({
    data: { path: join(home, 'a.csv'), test: join(home, 'runs', 'b.csv') },
    split: { file: join(home, 'folds.csv') },
  })
})

test('Browse starts in the nearest folder that there is', () => {
  const home = homeWith({ 'study/run 10': '', 'study/run 2': '' })
  const listing = listFolder('~/study/gone/deeper.edf')
  expect(listing).toMatchObject({ path: join(home, 'study'), missing: join(home, 'study', 'gone', 'deeper.edf') })
  expect(listing.entries.map(({ name }) => name)).toEqual(['run 2', 'run 10'])
})

test.each(['', '   ', '""'])('the blank path %j is refused in a plain sentence', (path) => {
  expect(() => absolutePath(path)).toThrow(BLANK_PATH)
  expect(() => dataCalls.identifyPath.parse({ path })).toThrow(BLANK_PATH)
  expect(() => parseExperiment({ data: { path } })).toThrow(BLANK_PATH)
  expect(() => parseExperiment({ data: { path: 'a', test: path } })).toThrow('data.test is blank.')
})
