import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readPicture } from '#electron/datasets/pictures/read'
import { casePath } from '#electron/datasets/volumes/cases'
import { convertVolumes } from '#electron/datasets/volumes/convert'
import { writeTiff } from '#electron/datasets/volumes/formats/tiff/writer'
import { storedVolume, VolumeWriter } from '#electron/datasets/volumes/stored'
import { wholeOf } from '#electron/datasets/volumes/volume'
import { writeMasks } from '#electron/datasets/volumes/write'
import { range } from '#shared/arrays'
import { describeShape } from '#shared/format'
import { segmentationOf } from '#shared/samples/volumes'
import { folderWith } from '../../../support/data'
import { DATA, lacksData, scratch } from '../../../support/setting'
import * as masks from '../../../support/writers/masks'
import { oraclePicture, pictureOracle, png } from '../../../support/writers/pictures'

const { COLOURS, discs, filesOf, imageOf, maskOf } = masks
const shapes = [discs(0), discs(1, 40, 60)]
const [first] = shapes

async function convert(files, options = {}) {
  const source = { path: folderWith(files), ...options }
  const folder = scratch()
  const info = await convertVolumes(source, folder)
  const read = (part, sample = 0) => [...wholeOf(storedVolume(casePath(folder, part, sample)))]
  return { ...info, source, read, values: info.classes.map(({ name }) => Number(name)), said: info.notes.join(' ') }
}

const withMasks = (make, extension = 'png') =>
  filesOf(
    shapes.map((own, index) => [imageOf(own), make(own, index)]),
    extension,
  )

async function tiffOf({ height, width, greys }) {
  const path = join(scratch(), 'image.tif')
  await writeTiff(path, [1, height, width], null, { channels: 1, type: 'uint8', plane: () => Uint8Array.from(greys) })
  return readFileSync(path)
}

const shareWrong = (found, { classes }, values) =>
  found.filter((value, at) => value !== values[classes[at]]).length / found.length

test('images of mixed sizes, depths and channels are cases of one dataset', async () => {
  const images = [imageOf(first, { depth: 16 }), imageOf(shapes[1], { channels: 3 })]
  const dataset = await convert(filesOf(shapes.map((own, index) => [images[index], maskOf(own, [0, 255, 255])])))
  expect(describeShape(dataset)).toBe('3 channels of about 38 x 52 pixels')
  expect(dataset).toMatchObject({ values: [0, 255], warnings: [], conventions: { isColour: true } })
  expect(dataset.read('image')).toEqual(range(3).flatMap(() => first.greys.map((grey) => 200 * grey)))
  expect(dataset.said).toContain('Grey images are given three equal channels')
})

test('colour is turned grey for a model of grey images', async () => {
  const red = png({ ...first, at: (channel) => [200, 100, 0][channel] })
  const dataset = await convert(filesOf([[red, maskOf(first, [0, 1, 1])]]), { like: { roles: [], isColour: false } })
  expect(dataset.channels).toBe(1)
  expect(dataset.read('image')[0]).toBeCloseTo(0.299 * 200 + 0.587 * 100, 3)
})

test('masks beside their images, and those of a manifest, are the same dataset', async () => {
  const mask = maskOf(first, [0, 255, 255])
  const beside = await convert({ 'a.png': imageOf(first), 'a_mask.png': mask })
  const listed = await convert({
    'a.png': imageOf(first),
    'x/b.png': mask,
    'manifest.csv': 'image,mask\na.png,x/b.png\n',
  })
  expect(listed.fingerprint).toBe(beside.fingerprint)
})

const WHITE_PAPER = COLOURS.with(0, [255, 255, 255])
const TRANSPARENT = [0, 255, 255].map((alpha) => [0, 0, 0, alpha])
const SHUFFLED = [COLOURS[1], COLOURS[2], COLOURS[0]]

test.each([
  ['greys', (own) => maskOf(own, [0, 7, 200]), [0, 7, 200]],
  [
    'greys saved as colour',
    (own) =>
      maskOf(
        own,
        [0, 255, 9].map((grey) => [grey, grey, grey]),
      ),
    [0, 255, 9],
  ],
  ['1 in some and 255 in others', (own, index) => maskOf(own, index ? [0, 1, 1] : [0, 255, 255]), [0, 255, 255]],
  ['1 and 255 together', (own) => maskOf(own, [0, 1, 255]), [0, 1, 255]],
  ['colours', (own) => maskOf(own, COLOURS), [0, 2, 1]],
  ['colours on white', (own) => maskOf(own, WHITE_PAPER), [0, 2, 1]],
  ['black on nothing', (own) => maskOf(own, TRANSPARENT), [0, 255, 255]],
  ['palette indices', (own) => masks.paletteMaskOf(own, COLOURS), [0, 1, 2]],
  [
    'a palette of one colour',
    (own) =>
      masks.paletteMaskOf(
        own,
        range(3).map(() => [0, 0, 0]),
      ),
    [0, 1, 2],
  ],
  [
    'palettes in different orders',
    (own, index) => (index ? masks.paletteMaskOf(own, SHUFFLED, [2, 0, 1]) : masks.paletteMaskOf(own, COLOURS)),
    [0, 2, 1],
  ],
])('masks of %s give their classes', async (_, make, values) => {
  const dataset = await convert(withMasks(make))
  shapes.forEach((own, sample) => expect(shareWrong(dataset.read('mask', sample), own, values)).toBe(0))
  expect(dataset.said).not.toContain('stray')
})

test.each([
  ['JPEG', 'jpg', (own) => masks.jpegMaskOf(own, [0, 255, 255], 75), [0, 255, 255]],
  ['JPEG in colour', 'jpg', (own) => masks.jpegMaskOf(own, COLOURS, 95), [0, 2, 1]],
  ['antialiasing', 'png', (own) => masks.smoothMaskOf(own, [0, 255, 255]), [0, 255, 255]],
  ['antialiasing in colour', 'png', (own) => masks.smoothMaskOf(own, COLOURS), [0, 2, 1]],
])('the stray values of %s are mended, and that is said', async (_, extension, make, values) => {
  const dataset = await convert(withMasks(make, extension))
  expect(dataset.values).toEqual([...new Set(values)].sort((a, b) => a - b))
  expect(shareWrong(dataset.read('mask'), first, values)).toBeLessThan(0.01)
  expect(dataset.said).toContain('stray values')
})

test('an edge between black and white does not become a line of the grey class', async () => {
  const at = (_, y, x) => (y < 12 ? 128 : ([0, 100 + y, 255][Math.sign(x - 20) + 1] ?? 0))
  const dataset = await convert(filesOf([[imageOf(first), png({ ...first, channels: 1, at })]]))
  expect(dataset.values).toEqual([0, 128, 255])
  expect(dataset.read('mask').slice(16 * first.width)).not.toContain(128)
})

test('under data.literal, stray values stay', async () => {
  const files = withMasks((own) => masks.smoothMaskOf(own, [0, 255, 255]))
  expect((await convert(files, { literal: true })).values.length).toBeGreaterThan(10)
})

test('small numbered objects are no stray values', async () => {
  const at = (_, y, x) => (y % 4 === 1 && x % 4 === 1 ? 1 + 11 * (y >> 2) + (x >> 2) : 0)
  const dataset = await convert(filesOf([[imageOf(first), png({ ...first, channels: 1, at })]]))
  expect(dataset.values).toEqual(range(100))
})

test.each([
  ['a photograph', 'png', (own) => imageOf(own)],
  ['JPEG of values that lie too close', 'jpg', (own) => masks.jpegMaskOf(own, [0, 1, 2], 75)],
  ['JPEG with a class close to the background', 'jpg', (own) => masks.jpegMaskOf(own, [0, 15, 255], 95)],
])('%s is not taken for classes', async (_, extension, make) => {
  expect((await convert(withMasks(make, extension))).volumes.labels).toBe('shades')
})

test('a test set keeps the numbers of the training colours', async () => {
  const { conventions } = await convert(withMasks((own) => maskOf(own, COLOURS)))
  const other = await convert(
    withMasks((own) => maskOf(own, COLOURS.with(2, [0, 9, 0]))),
    { like: conventions },
  )
  expect(shareWrong(other.read('mask'), first, [0, 2, 3])).toBe(0)
})

test.each(['turned6.jpg', 'turned3.png', 'turned8.tif'])('%s is upright, as Pillow turns it', async (name) => {
  const { height, width, planes, tolerance = 0 } = pictureOracle().files[name]
  const mask = png({ height, width, channels: 1, at: (_, y) => Number(y === 0) })
  const dataset = await convert({ [`images/${name}`]: oraclePicture(name), [`labels/${name.slice(0, -4)}.png`]: mask })
  const gaps = dataset.read('image').map((value, at) => Math.abs(value - planes.flat()[at]))
  expect(Math.max(...gaps)).toBeLessThanOrEqual(tolerance)
  expect(dataset.read('mask').indexOf(0)).toBe(width)
})

test('a mask that was drawn on the stored pixels is turned with its image', async () => {
  const sharp = maskOf(first, [0, 10, 20])
  const dataset = await convert(filesOf([[masks.withOrientation(sharp, 6), sharp]]))
  expect(dataset.volumes.size).toEqual([1, 44, 36])
  expect(dataset.read('mask')).toEqual(dataset.read('image'))
  expect(dataset.said).toContain('are turned with it')
})

test('a mask of another size, and an image without one, are refused by name', async () => {
  const files = withMasks(() => maskOf(first, [0, 1, 1]))
  await expect(convert(files)).rejects.toThrow(/labels.1\.png has 36 x 44 pixels, but .*images.1\.png has 40 x 60/)
  delete files['labels/1.png']
  await expect(convert(files)).rejects.toThrow(/1\.png has no mask/)
})

test.each([
  ['greys', 'png', maskOf(first, [0, 255, 9]), { hasPalette: false, channels: 1 }],
  ['colours', 'png', maskOf(first, COLOURS), { hasPalette: false, channels: 3 }],
  ['colours, in a TIFF,', 'tif', maskOf(first, COLOURS), { kind: 'TIFF', hasPalette: true }],
  ['palette', 'png', masks.paletteMaskOf(first, COLOURS), { hasPalette: true }],
])('a prediction has the %s of the training masks', async (_, extension, mask, head) => {
  const images = { png: imageOf(first), tif: await tiffOf(first) }
  const dataset = await convert({ [`images/0.${extension}`]: images[extension], 'labels/0.png': mask })
  const path = join(scratch(), 'decided.npy')
  const writer = new VolumeWriter(path, { channels: 1, size: dataset.volumes.size }, '|u1')
  writer.write(
    0,
    0,
    dataset.read('mask').map((value) => dataset.values.indexOf(value)),
  )
  writer.close()
  const folder = join(scratch(), 'masks')
  const plan = { ...segmentationOf({ model: {} }), classes: dataset.values.map(String) }
  await writeMasks({
    source: dataset.source,
    plan,
    like: dataset.conventions,
    folder,
    masks: [{ name: '0', path, suffix: '' }],
  })
  const written = readPicture(join(folder, `0_predictions.${extension}`))
  expect(written).toMatchObject(head)
  expect(written.planes).toEqual(readPicture(join(dataset.source.path, 'labels/0.png')).planes)
})

test.skipIf(lacksData())('the membranes are 15 images, of which 23.5% is membrane', { tags: 'slow' }, async () => {
  const { samples, classes, volumes, notes } = await convertVolumes({ path: join(DATA, 'membranes') }, scratch())
  expect({ samples, notes, size: volumes.size }).toEqual({
    samples: 15,
    notes: [expect.stringContaining('blocks of consecutive images')],
    size: [1, 512, 512],
  })
  expect(classes.map(({ name }) => name)).toEqual(['0', '255'])
  expect(classes[0].count / (15 * 512 * 512)).toBeCloseTo(0.235, 3)
})
