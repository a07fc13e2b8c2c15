import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readCases } from '#electron/datasets/volumes/cases'
import { listVolumes } from '#electron/datasets/volumes/listing'
import { range } from '#shared/arrays'
import { describePreparation } from '#shared/tasks/segment/methods'
import { folderWith } from '../../../support/data'
import { convertFiles, counting, maskOf as storedMask } from '../../../support/formats/volumes'
import { codesOf } from '../../../support/runs'
import { testService } from '../../../support/service'
import { lacksNative, scratch } from '../../../support/setting'
import { nifti, readBack, segmenting } from '../../../support/volumes'
import { series } from '../../../support/writers/dicom'
import { hdf5File } from '../../../support/writers/hdf5'
import { discs, filesOf, imageOf, jpegMaskOf, maskOf } from '../../../support/writers/masks'
import { png } from '../../../support/writers/pictures'
import { metaImage, nrrd } from '../../../support/writers/rasters'

const shapes = range(4).map((seed) => discs(seed, 16, 20))

/** In the paths, # is the number of the case, and % alternates between `two` words. */
function pairsAt(image, mask, two = ['train', 'val']) {
  const pathOf = (pattern, index) => pattern.replaceAll('#', index).replaceAll('%', two[index % 2])
  return Object.fromEntries(
    shapes.flatMap((own, index) => [
      [pathOf(image, index), imageOf(own)],
      [pathOf(mask, index), maskOf(own, [0, 1, 2])],
    ]),
  )
}

test.each([
  ['Original/#.png', 'Ground Truth/#.png'],
  ['%/images/#.png', '%/masks/#.png'],
  ['images/%/#.png', 'annotations/%/#.png'],
  ['JPEGImages/a#.png', 'SegmentationClass/a#.png'],
  ['images/img_#.png', 'masks/mask_#.png'],
  ['%/#.png', '%_masks/#_mask.png'],
  ['case_#/imaging.png', 'case_#/segmentation.png'],
  ['volume-#.png', 'segmentation-#.png'],
])('%s goes with %s', async (image, mask) => {
  const found = await convertFiles(pairsAt(image, mask))
  expect(found).toMatchObject({ format: 'volumes', samples: 4, warnings: [] })
  expect(storedMask(found)).toEqual([...shapes[0].classes])
})

test('folders are the subjects, unless they are named as classes are', async () => {
  const under = (two) => convertFiles(pairsAt('%/#.png', '%/#_mask.png', two))
  expect(await under(['TCGA_4941', 'TCGA_4942'])).toMatchObject({ areGroupsFiles: false, groups: { length: 2 } })
  expect(await under(['benign', 'malignant'])).toMatchObject({ areGroupsFiles: true })
})

test('an image without a mask is left out of training, and is predicted', async () => {
  const files = { ...pairsAt('%/images/#.png', '%/masks/#.png'), 'test/images/9.png': imageOf(discs(9)) }
  const found = await convertFiles(files)
  expect(readCases(found.folder).map(({ name }) => name)).toEqual(['train/0', 'train/2', 'val/1', 'val/3'])
  expect(found.notes).toContain('1 image has no mask, so training leaves out test/9.')
  const path = folderWith(files)
  expect(listVolumes(path, { path, unlabelled: true }).cases).toHaveLength(5)
})

test('two masks for one image are refused', async () => {
  const files = { ...pairsAt('%/images/#.png', '%/masks/#.png'), ...pairsAt('%/images/#.png', '%/labels/#.png') }
  await expect(convertFiles(files)).rejects.toThrow(/labels.0.png and .*masks.0.png could each be meant/)
})

test.each([
  ['with_mask/#.png', 'without_mask/#.png'],
  ['face/#.png', 'mask/#.png'],
])('%s and %s stay classes', async (one, other) => {
  expect(await convertFiles(pairsAt(one, other))).toMatchObject({ samples: 8, classes: { length: 2 } })
})

const [{ greys, classes }] = shapes
const SIZE = [1, 16, 20]
const beside = (extension, write) => ({
  [`a.${extension}`]: write(Uint8Array.from(greys), SIZE),
  [`a_mask.${extension}`]: write(Uint8Array.from(classes), SIZE),
})
function flatNifti(values, size) {
  const file = nifti(values, size)
  file.writeInt16LE(2, 40)
  return file
}
const flatNrrd = (values, size) =>
  nrrd(values, size, {
    dimension: 2,
    sizes: '20 16',
    'space directions': '(1,0,0) (0,1,0)',
    kinds: 'domain domain',
  })

test.each([
  ['NIfTI', () => beside('nii', flatNifti)],
  ['NRRD', () => beside('nrrd', flatNrrd)],
  ['MetaImage', () => beside('mha', metaImage)],
  [
    'HDF5',
    async () => ({
      'a.h5': await hdf5File({
        raw: { data: Uint8Array.from(greys), shape: SIZE },
        label: { data: Uint8Array.from(classes), shape: SIZE },
      }),
    }),
  ],
])('a flat %s file is an image', async (_, make) => {
  const found = await convertFiles(await make())
  expect(found.volumes.size).toEqual(SIZE)
  expect(storedMask(found)).toEqual([...classes])
})

test('large photographs are shrunk, and 255 beside classes is warned of', { tags: 'slow' }, async () => {
  const size = { height: 1024, width: 1030 }
  const image = (seed) => png({ ...size, channels: 3, at: (channel, y) => (seed + channel * y) % 256 })
  const mask = png({ ...size, channels: 1, at: (_, y) => [0, 1, 255][Math.floor(y / 400)] })
  const data = { path: folderWith(filesOf(range(2).map((seed) => [image(seed), mask]))) }
  const { api } = testService()
  const plan = await api.planRun({ task: 'segment', data })
  expect(plan.settings.segment.spacing).toEqual([2, 2])
  expect(codesOf(plan)).toEqual(expect.arrayContaining(['images-shrunk', 'void-as-class']))
  const asked = await api.planRun({ task: 'segment', data, segment: { spacing: [1], ignore: 255 } })
  expect(asked.settings.segment.spacing).toEqual([1, 1])
  expect(codesOf(asked).join()).not.toMatch(/images-shrunk|void-as-class/)
})

test('the methods say that masks were mended', async () => {
  const own = discs(0)
  const data = await convertFiles(filesOf([[imageOf(own), jpegMaskOf(own, [0, 255, 255], 90)]], 'jpg'))
  const settings = { model: {}, preprocess: { normalize: 'none' } }
  expect(describePreparation({ settings, data })[0]).toContain('replaced by the nearest class')
})

test.skipIf(lacksNative())("predict reads the run's series, and other formats too", { tags: 'slow' }, async () => {
  const size = [8, 8, 8]
  const values = Int16Array.from(counting(size))
  const study = (folder) => ({
    ...series(`${folder}/x`, values.subarray(0, 128), [2, 8, 8], { series: '1.1', number: 2, description: 'T1' }),
    ...series(`${folder}/y`, values, size, { series: '1.2', number: 3, description: 'T2' }),
  })
  const mask = nrrd(
    Uint8Array.from(values, (value) => value % 2),
    size,
  )
  const { api, train } = testService()
  const data = { path: folderWith({ ...study('a'), 'a_mask.nrrd': mask }), series: 'T2' }
  const { id } = await train(segmenting(data.path, { data, split: {}, train: { steps: 2 } }))
  for (const files of [study('b'), { 'b.nrrd': nrrd(values, size) }]) {
    const { path } = await api.predict({ model: id, data: { path: folderWith(files) }, path: scratch() })
    const written = readdirSync(path).find((name) => name.includes('_predictions'))
    expect((await readBack(join(path, written))).size).toEqual(size)
  }
})
