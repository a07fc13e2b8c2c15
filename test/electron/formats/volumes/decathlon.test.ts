import { join } from 'node:path'
import { expect, test } from 'vitest'
import { locateDataset } from '#electron/datasets/formats/index'
import { range } from '#shared/arrays'
import { folderWith } from '../../../support/data'
import { convertFiles, counting, maskOf } from '../../../support/formats/volumes'
import { nifti } from '../../../support/volumes'
import { png } from '../../../support/writers/pictures'

const SIZE = [2, 3, 4]
const MASK = Uint8Array.from(counting(SIZE), (value) => value % 4)
const channel = (n) => Float32Array.from(counting(SIZE), (value) => (value * value * (n + 1)) % 31)
const LABELS = { background: 0, oedema: 1, core: 2, rim: 3 }
const BY_VALUE = Object.fromEntries(Object.entries(LABELS).map(([name, value]) => [value, name]))

const nnUnet = (json, channels = 2) => ({
  ...Object.fromEntries(
    range(channels).map((n) => [`imagesTr/a_0001_${String(n).padStart(4, '0')}.nii`, nifti(channel(n), SIZE)]),
  ),
  'labelsTr/a_0001.nii': nifti(MASK, SIZE),
  'imagesTs/b_0002_0000.nii': nifti(channel(5), SIZE),
  'dataset.json': JSON.stringify(json),
})
const training = [{ image: './imagesTr/a_0001.nii', label: './labelsTr/a_0001.nii' }]
const second = { channel_names: { 0: 'T1', 1: 'T2' }, labels: LABELS, numTraining: 1, file_ending: '.nii' }
const first = { modality: { 0: 'T1', 1: 'T2' }, labels: BY_VALUE, training, test: ['./imagesTs/b_0002.nii'] }

test('the Decathlon and both versions of nnU-Net give one dataset, with its names and without imagesTs', async () => {
  const decathlon = {
    ...nnUnet(first, 0),
    'imagesTr/a_0001.nii': nifti(Float32Array.of(...channel(0), ...channel(1)), SIZE, { channels: 2 }),
    'imagesTr/._a_0001.nii': 'of macOS',
  }
  const all = await Promise.all([decathlon, nnUnet(first), nnUnet(second)].map((files) => convertFiles(files)))
  for (const found of all) {
    expect(found).toMatchObject({
      samples: 1,
      channelNames: ['T1', 'T2'],
      volumes: { labelNames: BY_VALUE },
      warnings: [],
    })
    expect(found.fingerprint).toBe(all[0].fingerprint)
    expect(found.notes).toContain('imagesTs has 1 file to predict, which training leaves alone.')
  }
})

test('a case may have over ten channels, but may lack none', async () => {
  expect((await convertFiles(nnUnet(second, 12))).channels).toBe(12)
  const files = nnUnet(second, 3)
  delete files['imagesTr/a_0001_0001.nii']
  await expect(convertFiles(files)).rejects.toThrow('expected the channel a_0001_0001')
})

test('regions become channels, in which the ignored label stays', async () => {
  const labels = { background: 0, whole: [1, 2], core: 2, ignore: 3 }
  const found = await convertFiles(nnUnet({ ...second, labels, regions_class_order: [1, 2] }))
  expect(found.volumes).toMatchObject({
    maskChannels: 2,
    ignore: 3,
    labelNames: { 'channel 0': 'whole', 'channel 1': 'core' },
  })
  expect(maskOf(found)).toEqual(
    [
      [0, 1, 1, 3],
      [0, 0, 1, 3],
    ].flatMap((codes) => Array.from(MASK, (value) => codes[value])),
  )
})

test.each([
  [{ labels: { whole: [1, 2], core: 2 } }, /it has the value 3, which .*dataset.json does not list/],
  [{ labels: { ...LABELS, ignore: [4, 5] } }, /"ignore" may have only one value/],
  [{ labels: { background: 'none' } }, /needs a whole number/],
  [{ labels: 4 }, /"labels" is not as the Decathlon or nnU-Net writes it/],
  [{ training: [{ image: '../a.nii', label: '../b.nii' }] }, /outside the dataset's folder/],
])('%j is refused', async (json, message) => {
  await expect(convertFiles(nnUnet(json))).rejects.toThrow(message)
})

test('values and channels that dataset.json does not expect are warned of', async () => {
  const { warnings } = await convertFiles(nnUnet({ ...second, labels: { background: 0, a: 1, b: 2 } }, 1))
  expect(warnings.map(({ message }) => message)).toEqual([
    'dataset.json names 2 channels, but the images have 1.',
    'The masks have values that dataset.json does not list: 3.',
  ])
})

test('dataset.json stands for its folder, and imagesTs is paired with labelsTs', () => {
  const folder = folderWith({ ...nnUnet(second, 1), 'labelsTs/b_0002.nii': nifti(MASK, SIZE) })
  const filesOf = (name) =>
    locateDataset({ path: join(folder, name) }).files.map((path) => path.slice(folder.length + 1))
  expect(filesOf('dataset.json')).toEqual(['imagesTr/a_0001_0000.nii', 'labelsTr/a_0001.nii', 'dataset.json'])
  expect(filesOf('imagesTs')).toEqual(['imagesTs/b_0002_0000.nii', 'labelsTs/b_0002.nii', 'dataset.json'])
})

test('pictures are cases of depth 1', async () => {
  const picture = (channels, most) => png({ height: 3, width: 4, channels, at: (a, b, c) => (a + b + c) % most })
  const found = await convertFiles({
    'imagesTr/a_0000.png': picture(3, 255),
    'labelsTr/a.png': picture(1, 2),
    'dataset.json': JSON.stringify({
      channel_names: { 0: 'R', 1: 'G', 2: 'B' },
      labels: { background: 0, road: 1 },
      file_ending: '.png',
    }),
  })
  expect(found).toMatchObject({ channels: 3, volumes: { size: [1, 3, 4], labelNames: { 1: 'road' } }, warnings: [] })
})
