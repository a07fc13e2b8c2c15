import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { openVolume, writtenExtension } from '#electron/datasets/volumes/formats/index'
import { product, range, sum } from '#shared/arrays'
import { folderWith } from '../../../support/data'
import { DATA, lacksData, scratch } from '../../../support/setting'
import { countingVolume } from '../../../support/volume-files'
import { readBack } from '../../../support/volumes'
import { ORACLE } from '../../../support/writers/rasters'

const folder = folderWith(ORACLE.files)
const near = (values, digits = 4) => values && values.map((value) => expect.closeTo(value, digits))

test.each(ORACLE.read.map((one) => [one.path, one]))('%s reads as in Python', async (path, expected) => {
  const { channels, size, affine, values } = await readBack(join(folder, path))
  const sha256 = createHash('sha256').update(Float32Array.from(values)).digest('hex')
  expect({ path, channels, size, affine, sha256 }).toEqual({ ...expected, affine: near(expected.affine) })
})

test.each([
  ...['itk-i2-nhdr.nhdr', 'itk-flat-nrrd.nrrd', 'itk-fourth-nrrd.nrrd', 'RAS.nrrd', 'list-0.nrrd', 'bare.nrrd'],
  ...['itk-i2-mhd.mhd', 'itk-flat-mha.mha', 'itk-fourth-mha.mha', 'explicit', 'sagittal', 'enhanced.dcm'],
])('what is written like %s lies where that does', async (name) => {
  const like = await openVolume(join(folder, name))
  for (const [channels, type] of [
    [1, 'uint8'],
    [3, 'float32'],
  ]) {
    const path = join(scratch(), `out${writtenExtension(join(folder, name))}`)
    await like.writeLike(path, countingVolume(like.size, channels, type))
    const values = range(channels * product(like.size)).map((at) => (7 * at) % (type === 'uint8' ? 256 : Infinity))
    expect(await readBack(path)).toMatchObject({ channels, size: like.size, affine: near(like.affine), values })
  }
})

describe.skipIf(lacksData())('the samples of other projects', () => {
  const read = (name) => readBack(join(DATA, 'formats', name))
  /** From spacings and an origin in LPS, fastest axis first. */
  const inRas = ([x, y, z], [left, back, up] = [0, 0, 0]) => near([-x, 0, 0, -left, 0, -y, 0, -back, 0, 0, z, up], 3)
  const mr = [[1, 64, 64], inRas([0.3125, 0.3125, 0.8], [-83.9063, -91.2, 6.6406]), 905, 2125338]

  test.each([
    [
      'dicom/CT_small.dcm',
      [1, 128, 128],
      inRas([0.661468, 0.661468, 5], [-158.1358, -179.0358, -75.7]),
      -849,
      -1950906,
    ],
    ['dicom/MR_small.dcm', ...mr],
    ['dicom/MR_small_implicit.dcm', ...mr],
    ['dicom/MR_small_RLE.dcm', ...mr],
    ['dicom/CT5N', [5, 16, 16], inRas([0.488281, 0.488281, 2.5], [-72.2, -143, -1.2375]), -33, -177320],
    ['mha/0_10_UInt8.mha', [1, 1, 10], inRas([1, 1, 1]), 0, 45],
    ['mha/image10x10x10.mha', [10, 10, 10], inRas([1, 1, 1]), 0.5341185, 514.3966],
    ['mha/image10x10x10.mhd', [10, 10, 10], inRas([1, 1, 1]), 0.5341185, 514.3966],
    ['mha/image5x6x7-with-123-spacing.mhd', [7, 6, 5], inRas([1, 2, 3]), 4, 15],
    ['mha/image10x11x12x13.mha', [12, 11, 10], inRas([0.429, 0.429, 0.5], [-131, -99, -917]), 2, 2 * 10 * 11 * 12 * 13],
    ...['.nrrd', '_gz.nrrd', '.nhdr', '.nii.gz'].map((ending) => [
      `nrrd/BallBinary30x30x30${ending}`,
      [30, 30, 30],
      inRas([1, 1, 1]),
      257,
      14328 * 257,
    ]),
    ['nrrd/test_simple4d_raw.nrrd', [1, 1, 1], inRas([-1.5, -1.5, 1]), 0.76903426, 0.76903426],
  ])('%s has the values of its README', async (name, size, affine, first, total) => {
    const { values, ...file } = await read(name)
    expect(file).toMatchObject({ size, affine, channels: name.includes('x13') ? 13 : 1 })
    expect(values.find((value) => value !== 0 || !name.includes('Ball'))).toBeCloseTo(first, 6)
    expect(sum(values)).toBeCloseTo(total, 3)
  })

  test('a series with uneven gaps is refused with them', async () => {
    await expect(read('dicom/CT2')).rejects.toThrow(/CT2: its slices are unevenly spaced, with gaps of 202.5.*1.25 mm/)
  })
})
