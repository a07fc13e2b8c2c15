// Synthetic images with masks, as PNG and JPEG files.
import { encodePng } from '#electron/datasets/pictures/write'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { chunksOf, jpeg, png, pngOfChunks } from './pictures'

/** A bright disc, of class 1, and a dark one, of class 2, under noise. */
export function discs(seed, height = 36, width = 44) {
  const random = randomFor('discs', seed)
  const centres = [0.28, 0.72].map((share) => [height * (0.4 + 0.2 * random.uniform()), width * share])
  const radius = 0.2 * width
  /** Between pixels too. */
  const classAt = (y, x) => 1 + centres.findIndex(([row, column]) => Math.hypot(y - row, x - column) < radius)
  const classes = range(height * width).map((at) => classAt(Math.floor(at / width), at % width))
  const greys = classes.map((own) => Math.round([120, 190, 50][own] + 8 * random.normal()))
  return { height, width, classes, greys, classAt }
}

/** Grey, or with equal channels, or of 16 bits. */
export const imageOf = ({ height, width, greys }, { channels = 1, depth = 8 } = {}) =>
  png({ height, width, channels, depth, at: (_, y, x) => greys[y * width + x] * (depth === 16 ? 200 : 1) })

/** `looks` has each class's grey, or its red, green and blue. */
const drawing = ({ height, width, classAt }, looks) => ({
  ...{ height, width, channels: [looks[0]].flat().length },
  at: (channel, y, x) => [looks[classAt(y, x)]].flat().at(channel) ?? looks[classAt(y, x)],
})

export const maskOf = (shapes, looks) => png(drawing(shapes, looks))
export const jpegMaskOf = (shapes, looks, quality) => jpeg(drawing(shapes, looks), quality)

/** Each pixel is the mean of 16 places in it. */
export function smoothMaskOf(shapes, looks) {
  const sharp = drawing(shapes, looks)
  const offsets = range(16).map((at) => [((at >> 2) - 1.5) / 4, ((at & 3) - 1.5) / 4])
  const at = (channel, y, x) => offsets.reduce((total, [dy, dx]) => total + sharp.at(channel, y + dy, x + dx), 0) / 16
  return png({ ...sharp, at: (...place) => Math.round(at(...place)) })
}

/** `indices` has each class's place in the palette. */
export const paletteMaskOf = ({ height, width, classes }, palette, indices = [0, 1, 2]) =>
  Buffer.from(
    encodePng({
      ...{ height, width, palette: Uint8Array.from(palette.flat()) },
      values: Uint8Array.from(classes, (own) => indices[own]),
    }),
  )

/** With an eXIf chunk that holds only the orientation. */
export function withOrientation(file, orientation) {
  const exif = Buffer.from(
    `4d4d002a00000008000101120003000000010${orientation.toString().padStart(3, '0')}000000000000`,
    'hex',
  )
  const [header, ...rest] = chunksOf(file).slice(0, -1)
  return pngOfChunks([header, ['eXIf', exif], ...rest])
}

export const COLOURS = [
  [0, 0, 0],
  [255, 0, 0],
  [0, 0, 255],
]

/** For each index, `[image, mask]`. */
export const filesOf = (pairs, extension = 'png') =>
  Object.fromEntries(
    pairs.flatMap(([image, mask], index) => [
      [`images/${index}.png`, image],
      [`labels/${index}.${extension}`, mask],
    ]),
  )

/** What the fuzzer damages: one dataset for each way in which masks are read. */
export function flatSeeds() {
  const shapes = discs(0, 24, 30)
  const image = imageOf(shapes)
  const seed = (name, pairs, extension = 'png') => ({ name, files: filesOf(pairs, extension), path: '.', options: {} })
  return [
    seed('masks in colour', [
      [imageOf(shapes, { channels: 3 }), maskOf(shapes, COLOURS)],
      [image, maskOf(shapes, COLOURS)],
    ]),
    seed('masks with a palette', [[withOrientation(image, 6), paletteMaskOf(shapes, COLOURS)]]),
    seed('antialiased masks', [[imageOf(shapes, { depth: 16 }), smoothMaskOf(shapes, [0, 255, 128])]]),
    seed('masks in JPEG', [[image, jpegMaskOf(shapes, [0, 255, 255], 90)]], 'jpg'),
  ]
}
