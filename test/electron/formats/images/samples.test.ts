import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { resize } from '#electron/datasets/pictures/resize'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { convert } from '../../../support/convert'
import { folderWith } from '../../../support/data'
import { DATA, lacksData } from '../../../support/setting'
import { jpeg, oraclePicture, pictureOracle, plainPng, png } from '../../../support/writers/pictures'

const convertFiles = (files, options = {}) => convert(folderWith(files), options)
const codesOf = ({ warnings }) => warnings.map(({ code }) => code)
const messageOf = ({ warnings }, code) => warnings.find((warning) => warning.code === code)?.message
const near = (values, digits = 3) => values.map((value) => expect.closeTo(value, digits))

/** `make` gets the number of the class and of the picture. */
const twoClasses = (count, make) =>
  Object.fromEntries(
    range(2 * count).map((index) => [`${['cat', 'dog'][index % 2]}/${index}.png`, make(index % 2, index)]),
  )

describe('resizing', () => {
  const { resized, values, ...size } = pictureOracle().resizing
  test.each(resized)('to $height x $width is that of Pillow', (expected) => {
    const grey = { ...size, values: Float32Array.from(values), step: 1, channels: 1 }
    expect([...resize(grey, expected)[0]]).toEqual(near(expected.values, 5))
    const padded = Float32Array.from(values.flatMap((value) => [0, 1, value, 9]))
    expect([...resize({ ...size, values: padded, step: 4, channels: 3 }, expected)[2]]).toEqual(
      near(expected.values, 5),
    )
  })

  test('turns fine stripes into grey', () => {
    const stripes = png({ height: 64, width: 64, channels: 1, at: (_, __, column) => 200 * (column % 2) })
    const { values: small } = convertFiles({ 'a/1.png': stripes }, { imageSize: [4] })
    expect(Math.max(...small.map((value) => Math.abs(value - 100)))).toBeLessThan(2)
  })
})

describe('the size', () => {
  test.each([
    ['stays if it is small and the same', [[224, 224]], [224, 224]],
    ['shrinks with the shape kept', [[300, 400]], [111, 148]],
    [
      'is that of the smaller pictures',
      [
        [20, 30],
        [40, 60],
        [80, 120],
      ],
      [20, 30],
    ],
    ['is not that of one thumbnail', [[4, 4], ...range(10).map(() => [32, 32])], [32, 32]],
  ])('%s', (_, sizes, image) => {
    const files = sizes.map(([height, width], index) => [`a/${index}.png`, plainPng(height, width, [index])])
    expect(convertFiles(Object.fromEntries(files))).toMatchObject({ image, channels: 1 })
  })

  test('may be set, and the note says what that does', () => {
    const found = convertFiles(
      { 'a/1.png': plainPng(8, 8, [1]), 'b/1.png': plainPng(20, 30, [2]) },
      { imageSize: [4, 6] },
    )
    expect(found.conventions.pictures).toEqual({ height: 4, width: 6, channels: 1, isColour: false, white: 255 })
    expect(found.notes).toContain(
      '2 pictures are resized from 8 x 8 up to 20 x 30 to 4 x 6 (data.imageSize). That stretches 1 of another shape.',
    )
  })

  test('has a limit', () => {
    expect(() => convertFiles({ 'a/1.png': plainPng(2, 2, [1, 2, 3]) }, { imageSize: [4096] })).toThrow(
      'data.imageSize',
    )
  })
})

test.each([2, 3, 4, 5, 6, 7, 8])('orientation %i comes upright, and EXIF names nobody', (orientation) => {
  const name = `turned${orientation}.jpg`
  const { planes, height, width } = pictureOracle().files[name]
  const found = convertFiles({ [`a/${name}`]: oraclePicture(name) })
  expect(found).toMatchObject({ values: planes.flat(), image: [height, width] })
  expect(JSON.stringify(found)).not.toContain('Mustermann')
  const upright = png({ height, width, at: (channel, row, column) => planes[channel][row * width + column] })
  const small = (file) => convertFiles({ 'a/1.jpg': file }, { imageSize: [4, 7] }).values
  expect(small(oraclePicture(name))).toEqual(near(small(upright)))
})

describe('kinds that are mixed', () => {
  test('come to one scale and three channels', () => {
    const found = convertFiles({
      'a/1.png': plainPng(1, 1, [51]),
      'a/2.png': plainPng(1, 1, [51 * 257, 0, 65535], 16),
      'b/3.png': plainPng(1, 1, [1, 2, 3, 0]),
    })
    expect(found.values).toEqual([51, 51, 51, 51, 0, 255, 1, 2, 3])
    expect(found.notes).toEqual(
      expect.arrayContaining([
        '1 grey picture is read as colour, with three equal channels.',
        '1 picture is of another depth, and scaled so that white is 255.',
        'An alpha channel that shows nothing is dropped.',
      ]),
    )
    expect(codesOf(found)).not.toContain('dark-pictures')
  })

  test('16 bits alone keep their values, and 12 of them beside 8 draw a warning', () => {
    const deep = { 'a/1.png': plainPng(1, 1, [4000], 16) }
    expect(convertFiles(deep).values).toEqual([4000])
    expect(codesOf(convertFiles({ ...deep, 'b/1.png': plainPng(1, 1, [9]) }))).toContain('dark-pictures')
  })

  test('floats keep their values, with a warning beside pictures that have a white', () => {
    const floats = { 'a/1.tif': oraclePicture('float.tif') }
    expect(convertFiles(floats).values).toEqual(pictureOracle().files['float.tif'].planes[0])
    const mixed = convertFiles({ ...floats, 'b/1.png': oraclePicture('grey8.png') })
    expect(messageOf(mixed, 'picture-scales')).toContain('a/1.tif')
  })

  test('a drawing that is all in the alpha stays visible', () => {
    const ink = png({ height: 1, width: 2, channels: 2, at: (channel, _, column) => 255 * channel * column })
    expect(convertFiles({ 'a/1.png': ink }).values).toEqual([128, 0])
  })

  test("a microscope's channels mix with nothing else", () => {
    const two = { 'a/1.tif': oraclePicture('imagej-channels.tif') }
    expect(convertFiles(two).channels).toBe(2)
    expect(() => convertFiles({ ...two, 'b/1.png': plainPng(2, 2, [1, 2, 3]) })).toThrow('Only grey and colour')
  })
})

describe('what gives the class away', () => {
  test('draws a warning that names the classes', () => {
    const sized = convertFiles(twoClasses(12, (label, index) => plainPng(8 + 8 * label, 8 + 8 * label, [index])))
    expect(messageOf(sized, 'picture-size-by-class')).toContain('"cat" about 8 x 8, "dog" about 16 x 16')
    const coloured = convertFiles(twoClasses(12, (label, index) => plainPng(2, 2, label ? [index] : [index, 0, 0])))
    expect(messageOf(coloured, 'picture-colour-by-class')).toContain('"dog" 0% in colour, "cat" 100% in colour')
    const drawing = (index) => ({ height: 8, width: 8, at: () => 9 * index })
    const packed = convertFiles(twoClasses(12, (label, index) => (label ? jpeg : png)(drawing(index))))
    expect(codesOf(packed)).toContain('picture-compression-by-class')
  })

  test.each(range(5))('is not found among random sizes, with seed %i', (seed) => {
    const random = randomFor('sizes', seed)
    const side = () => 4 + Math.floor(12 * random.uniform())
    const found = convertFiles(twoClasses(10, (_, index) => plainPng(side(), side(), [index])))
    expect(codesOf(found).filter((code) => code.startsWith('picture'))).toEqual([])
  })
})

describe('a damaged picture', () => {
  const good = twoClasses(2, (_, index) => plainPng(2, 2, [index]))
  const files = { ...good, 'cat/8.jpg': '', 'dog/9.jpg': '<html>' }

  test('is named, with the others', () => {
    expect(() => convertFiles(files)).toThrow(
      /8\.jpg: .* the file is empty.* Nor can dog\/9\.jpg be read.*data\.missing/,
    )
  })

  test('can be left out', () => {
    const cut = { 'dog/7.jpg': oraclePicture('grey.jpg').subarray(0, -9) }
    const found = convertFiles({ ...files, ...cut }, { missing: 'drop' })
    expect(found.samples).toBe(4)
    expect(messageOf(found, 'missing-values')).toMatch(/^3 samples are left out.*8\.jpg/)
  })
})

describe('labels and subjects', () => {
  const picture = (index) => plainPng(2, 2, [index])

  test('come from a manifest', () => {
    const manifest = 'file,label,subject\n1.png,x,p\n2.png,y,q'
    const found = convertFiles({ 'manifest.csv': manifest, '1.png': picture(1), '2.png': picture(2) })
    expect(found).toMatchObject({ labelOf: ['x', 'y'], groupOf: ['p', 'q'] })
  })

  test('come from the paths, under train and test too', () => {
    const names = range(12).map((n) => `${n < 8 ? 'train' : 'test'}/${n % 2 ? 'ill' : 'well'}/patient${n % 6}_${n}.png`)
    const found = convertFiles(Object.fromEntries(names.map((name, index) => [name, picture(index)])))
    expect(found.classes.map(({ name }) => name)).toEqual(['ill', 'well'])
    expect(found.groups).toHaveLength(6)
  })
})

test.skipIf(lacksData())('the CIFAR folder has the values that Pillow reads', () => {
  const found = convert(join(DATA, 'cifar'))
  expect(found).toMatchObject({ samples: 400, channels: 3, image: [32, 32], groups: [] })
  expect(found.values.reduce((total, value) => total + value)).toBe(153613883)
})
