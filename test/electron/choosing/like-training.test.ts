// New data is read as the training data was, unless it differs.
import { expect, test } from 'vitest'
import { signalsPath } from '#electron/datasets/cache'
import { convertNewData } from '#electron/datasets/new-data'
import { readNpy } from '#electron/files/npy'
import { withLibraries } from '#electron/files/on-demand'
import { range } from '#shared/arrays'
import { fileWith, folderWith } from '../../support/data'
import { npy, npzFile } from '../../support/formats/arrays'
import { nightTable, RATE, statesOf } from '../../support/nights'
import { scratch } from '../../support/setting'
import { xlsxBytes } from '../../support/writers/xlsx'

async function read(path, trained, asked = {}, input = {}) {
  const folder = scratch()
  const target = {
    classes: ['down', 'up'],
    input: { channels: 1, length: 6, channelOrder: [], areChannelsNamed: false, samplingRate: null, ...input },
    data: { columns: null, conventions: { roles: [] } },
    settings: { data: { path: '', ...trained } },
  }
  const data = await withLibraries(() => convertNewData({ path, ...asked }, target, folder))
  return { ...data, values: [...readNpy(signalsPath(folder), '<f4')] }
}

const from = (first, count = 24) => range(count).map((place) => first + place)
const arrays = (firsts) =>
  fileWith(
    'new.npz',
    npzFile(Object.fromEntries(Object.entries(firsts).map(([name, first]) => [name, npy(from(first), [4, 6])]))),
  )

test('the array that the model was trained on is not asked for again', async () => {
  const path = arrays({ a: 0, b: 100 })
  await expect(read(path, {})).rejects.toMatchObject({ choice: { key: 'data.array' } })
  const { values, notes } = await read(path, { array: 'b' })
  expect(values).toEqual(from(100))
  expect(notes).toContain('As in training, data.array is b.')
})

test('it goes before an array with a usual name, and after the one that is asked for', async () => {
  const path = arrays({ x: 0, b: 100 })
  expect((await read(path, { array: 'b' })).values).toEqual(from(100))
  expect((await read(path, { array: 'b' }, { array: 'x' })).values).toEqual(from(0))
})

test('a file without that array is read by its own, or asks', async () => {
  expect((await read(arrays({ other: 7 }), { array: 'b' })).values).toEqual(from(7))
  await expect(read(arrays({ a: 0, c: 1 }), { array: 'b' })).rejects.toMatchObject({
    choice: { key: 'data.array' },
  })
})

test('an array of that name which does not fit is never passed over for another', async () => {
  const path = fileWith('new.npz', npzFile({ x: npy(from(0), [4, 6]), b: npy(from(0, 35), [5, 7]) }))
  await expect(read(path, { array: 'b' })).rejects.toThrow('7 points')
})

test('the axes are those of training, where the shape alone cannot tell', async () => {
  const path = fileWith('new.npz', npzFile({ x: npy(from(0, 36), [6, 6]) }))
  expect((await read(path, { axes: 'time,samples' })).values.slice(0, 6)).toEqual([0, 6, 12, 18, 24, 30])
})

test('axes that do not fit are given up, and the array is kept', async () => {
  const { values } = await read(arrays({ a: 0, b: 100 }), { array: 'b', axes: 'time,samples' })
  expect(values).toEqual(from(100))
})

test('the sheet is that of training, and means nothing to a CSV', async () => {
  const sheet = (first) => [range(6).map((point) => `t${point}`), from(first, 6), from(first + 6, 6)]
  const workbook = fileWith('new.xlsx', xlsxBytes({ Raw: sheet(0), Clean: sheet(100) }))
  expect((await read(workbook, { sheet: 'Clean' })).values).toEqual(from(100, 12))
  const table = await read(fileWith('new.csv', sheet(5).join('\n')), { sheet: 'Clean' })
  expect(table).toMatchObject({ values: from(5, 12), warnings: [] })
})

test('the pattern of subjects and the choice of files hold where the names fit them', async () => {
  const night = (seed) => nightTable(statesOf(['slow', 4]), { seed })
  const trained = { window: 2, subject: 'x{subject}y*', files: 'rest' }
  const input = { channels: 2, length: 20, samplingRate: RATE }
  const alike = folderWith({ 'xAy rest.csv': night(0), 'xBy rest.csv': night(1), 'xBy task.csv': night(2) })
  expect((await read(alike, trained, {}, input)).rows.map(({ subject }) => subject)).toEqual(['A', 'A', 'B', 'B'])
  const others = folderWith({ 'one.csv': night(0), 'two.csv': night(1) })
  expect((await read(others, trained, {}, input)).rows).toHaveLength(4)
})

test('a first row that only looks like a header is a sample, if it was in training', async () => {
  const path = fileWith(
    'new.csv',
    [from(0, 6), [3.5, 1.5, 4.5, 1.5, 5.5, 9.5], [2.5, 7.5, 1.5, 8.5, 2.5, 8.5]].join('\n'),
  )
  expect((await read(path, {})).values).toHaveLength(12)
  expect((await read(path, { header: 'no' })).values).toHaveLength(18)
})

test('the layout is that of training', async () => {
  const path = fileWith('new.csv', [range(6).map((point) => `t${point}`), from(0, 6), from(6, 6)].join('\n'))
  expect((await read(path, { layout: 'rows' })).notes).toContain('As in training, data.layout is rows.')
  expect((await read(path, { layout: 'long' })).values).toEqual(from(0, 12))
})
