import { join } from 'node:path'
import { expect, test } from 'vitest'
import { convertVolumes } from '#electron/datasets/volumes/convert'
import { measure } from '#electron/datasets/volumes/measure'
import { inMemory } from '#electron/datasets/volumes/volume'
import { segmentationOf } from '#shared/samples/volumes'
import { folderWith } from '../../support/data'
import { testService } from '../../support/service'
import { lacksNative, scratch } from '../../support/setting'
import { balls, nifti, segmenting, volumeFolder } from '../../support/volumes'

const { image, mask, size } = balls(0)
const convert = (more) => convertVolumes({ path: volumeFolder(undefined, more) }, scratch())

test('an ignored value is no part of the range of PSNR', async () => {
  const plan = segmentationOf({ segment: { target: 'values', ignore: -1000 }, model: {} })
  const line = [1, 1, 3]
  const { metrics } = await measure({
    plan: { ...plan, classes: ['channel 0'] },
    own: { size: line, mask: { least: -1000, most: 1 } },
    mask: inMemory(Float32Array.of(-1000, 0, 1), line),
    output: inMemory(Float32Array.of(0, 0.1, 0.9), line),
    goOn: async () => true,
  })
  expect(metrics.psnr).toBeCloseTo(20, 4)
})

test('two folders of masks are refused, and one without volumes is passed over', async () => {
  await expect(convert({ 'gt/case0.nii': nifti(mask, size) })).rejects.toThrow('gt/, labels/ could each hold the masks')
  expect((await convert({ 'gt/notes.txt': 'none' })).samples).toBe(4)
})

test('a manifest says which of its volumes are not read, and needs every subject', async () => {
  const manifest = (subject) => ({
    'manifest.csv': `image,t2,mask,subject\nimages/case0.nii,images/case1.nii,labels/case0.nii,${subject}\n`,
  })
  const { warnings } = await convert(manifest('a'))
  expect(warnings.find(({ code }) => code === 'unread-files').message).toContain('column 2 ("t2")')
  await expect(convert(manifest('#N/A'))).rejects.toThrow('line 2: the subject is missing')
})

test.skipIf(lacksNative())(
  'a prediction speaks of an overruled voxel size, and of files taken as channels',
  async () => {
    const { api, train } = testService()
    const path = volumeFolder()
    const { id } = await train(segmenting(path, { data: { path, voxelSize: [2] }, train: { steps: 1 } }))
    const codesFor = async (data) =>
      (await api.predict({ model: id, data, path: scratch() })).warnings.map(({ code }) => code)
    const one = join(path, 'images', 'case0.nii')
    expect(await codesFor({ path: one })).toContain('voxel-size-overruled')
    expect(await codesFor({ path: one, voxelSize: [2] })).not.toContain('voxel-size-overruled')
    const numbered = folderWith({ 'a_0000.nii': nifti(image, size), 'a_0001.nii': nifti(image, size) })
    await expect(codesFor({ path: numbered })).rejects.toThrow('are read as one volume of 2 channels')
  },
)
