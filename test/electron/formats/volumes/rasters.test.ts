import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { locateDataset } from '#electron/datasets/formats/index'
import { product, range } from '#shared/arrays'
import { folderWith } from '../../../support/data'
import { convertFiles, counting, maskOf } from '../../../support/formats/volumes'
import { nifti, readBack } from '../../../support/volumes'
import { metaImage, nrrd, segments } from '../../../support/writers/rasters'

const SIZE = [3, 4, 5]
const VALUES = counting(SIZE)
const NONE = new Int16Array()
const read = (name, content, more = {}) => readBack(join(folderWith({ [name]: content, ...more }), name))

test('one case has one fingerprint in any pair of formats', async () => {
  const mask = Uint8Array.from(VALUES, (value) => value % 3)
  const inRas = { space: 'RAS', 'space directions': '(-1,0,0) (0,-1,0) (0,0,2)' }
  const upsideDown = { TransformMatrix: '-1 0 0 0 -1 0 0 0 -1', Offset: '4 3 4' }
  const pairs = [
    { 'a.nii': nifti(Float32Array.from(VALUES), SIZE, { spacing: [2, -1, -1] }), 'a_mask.nrrd': nrrd(mask, SIZE) },
    { 'a.nrrd': nrrd(VALUES, SIZE, inRas), 'a_mask.mha': metaImage(mask.toReversed(), SIZE, upsideDown) },
    { 'a.mha': metaImage(VALUES, SIZE), 'a.seg.nrrd': nrrd(mask, SIZE, { 'space directions': undefined }) },
  ]
  const all = await Promise.all(pairs.map((files) => convertFiles(files)))
  expect(new Set(all.map(({ fingerprint }) => fingerprint)).size).toBe(1)
  await expect(
    convertFiles({ ...pairs[2], 'a.seg.nrrd': nrrd(mask, SIZE, { 'space origin': '(0,0,9)' }) }),
  ).rejects.toThrow('one grid')
})

test.each([
  [{ 'space units': '"um" "um" "cm"' }, [20, 0.001, 0.001]],
  [{ 'space directions': undefined, spacings: '1 -2 3', units: '"m" "mm" ""' }, [3, 2, 1000]],
  [{ 'space directions': undefined }, null],
])("NRRD's voxel size is in millimetres with %o", async (fields, spacing) => {
  expect((await read('a.nrrd', nrrd(VALUES, SIZE, fields))).spacing).toEqual(spacing)
})

test.each([
  ['a.nrrd', nrrd(VALUES, SIZE, { encoding: 'bzip2' }), /encoding is bzip2.*unu save/],
  ['a.nrrd', nrrd(VALUES, SIZE, { type: 'block' }), /its type is "block"/],
  ['a.nrrd', nrrd(VALUES, SIZE, { endian: undefined }), /lacks the field "endian"/],
  ['a.nrrd', nrrd(VALUES, [3000, 4000, 5000]), /too short/],
  [
    'a.nrrd',
    nrrd(new Uint8Array(gzipSync(VALUES.slice(1))), SIZE, { type: 'short', encoding: 'gzip' }),
    /ends after 59 of 60 values/,
  ],
  ['a.nrrd', nrrd(VALUES, [60], { 'space directions': undefined }), /2 or 3 axes in space/],
  ['a.nhdr', nrrd(NONE, SIZE, { 'data file': '../a.raw' }), /outside the dataset's folder/],
  ['a.nhdr', nrrd(NONE, SIZE, { 'data file': 'a%d.raw 1 1000000000 1' }), /Expected 1 to 65,536 files/],
  ['a.mhd', metaImage(NONE, SIZE, { ElementDataFile: '../a.raw' }), /outside the dataset's folder/],
  ['a.mhd', metaImage(NONE, SIZE, { ElementDataFile: 'b.raw' }), /"b.raw", which is not beside it/],
  ['a.mha', metaImage(VALUES, SIZE, { ObjectType: 'Tube' }), /ObjectType is "Tube"/],
  ['a.mha', metaImage(VALUES, [2, 3, 2, 5], { ElementNumberOfChannels: 2 }), /one axis of channels/],
])('%s is refused (%#)', async (name, content, message) => {
  await expect(read(name, content)).rejects.toThrow(message)
})

test('the data files are among those whose change has the dataset read again', () => {
  const path = folderWith({
    'a.nhdr': nrrd(NONE, SIZE, { 'data file': 'data/a.raw' }),
    'a_mask.mhd': metaImage(NONE, SIZE, { ElementDataFile: 'b.raw' }),
    'data/a.raw': VALUES,
    'b.raw': VALUES,
  })
  expect(locateDataset({ path }).files).toEqual(
    ['a.nhdr', 'data/a.raw', 'a_mask.mhd', 'b.raw'].map((name) => join(path, name)),
  )
})

describe("3D Slicer's segmentations", () => {
  test('are put back on their image from any box that meets it', async () => {
    const boxes = fc.tuple(
      ...SIZE.map((side) => fc.tuple(fc.integer({ min: -1, max: side - 1 }), fc.integer({ min: 2, max: 7 }))),
    )
    const holds = async (box) => {
      const [z, y, x] = box.map(([start]) => start)
      const size = box.map(([, side]) => side)
      fc.pre(size.join() !== SIZE.join())
      const cropped = nrrd(counting(size), size, { 'space origin': `(${x},${y},${2 * z})` }, segments(['liver', 0, 1]))
      const expected = range(product(SIZE)).map((at) => {
        const place = [Math.floor(at / 20) - z, (Math.floor(at / 5) % 4) - y, (at % 5) - x]
        const isInside = place.every((own, axis) => own >= 0 && own < size[axis])
        return isInside ? 1 + (place[0] * size[1] + place[1]) * size[2] + place[2] : 0
      })
      expect(maskOf(await convertFiles({ 'a.nrrd': nrrd(VALUES, SIZE), 'a.seg.nrrd': cropped }))).toEqual(expected)
    }
    await fc.assert(fc.asyncProperty(boxes, holds), { seed: 1, numRuns: 15 })
  })

  test('in layers become one mask, with their names', async () => {
    const layers = Uint8Array.of(0, 0, 1, 0, 1, 1, 2, 0)
    const fields = { kinds: 'list domain domain domain', 'space directions': 'none (1,0,0) (0,1,0) (0,0,2)' }
    const mask = nrrd(layers, [2, 1, 2, 2], fields, segments(['liver', 0, 1], ['tumour', 1, 1], ['vein', 0, 2]))
    const found = await convertFiles({ 'a.nrrd': nrrd(counting([2, 1, 2]), [2, 1, 2]), 'a.seg.nrrd': mask })
    expect(maskOf(found)).toEqual([0, 1, 2, 3])
    expect(found.volumes.labelNames).toEqual({ 1: 'liver', 2: 'tumour', 3: 'vein' })
  })

  test('are refused if one name has two values', async () => {
    const mask = (...all) => nrrd(new Uint8Array(60), SIZE, {}, segments(...all))
    const image = nrrd(VALUES, SIZE)
    const files = {
      'a.nrrd': image,
      'b.nrrd': image,
      'a.seg.nrrd': mask(['liver', 0, 1]),
      'b.seg.nrrd': mask(['Liver', 0, 2]),
    }
    await expect(convertFiles(files)).rejects.toThrow(
      /b.seg.nrrd: the segment "Liver" has the value 2, but in .*a.seg.nrrd it has 1/,
    )
  })
})
