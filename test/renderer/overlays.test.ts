import { expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { colourOf } from '#shared/palette'
import { UNMARKED } from '#shared/samples/volumes'
import { ERRORS, pixelsOf } from '../../renderer/components/volumes/overlays'

const BLACK = [0, 0, 0, 255]
const base64 = (bytes) => bytes && Buffer.from(bytes).toString('base64')

/** The pixels of one row, which is black unless it is given. */
function row(overlay, { truth, predicted, image = truth.map(() => 0), hasValues = false }) {
  const slice = { rows: 1, columns: image.length, hasValues }
  const { data } = pixelsOf(
    { ...slice, image: base64(image), truth: base64(truth), predicted: base64(predicted) },
    overlay,
  )
  return range(image.length).map((at) => [...data.subarray(4 * at, 4 * at + 4)])
}

const overBlack = (colour, share) => [
  ...Uint8ClampedArray.from(Buffer.from(colour.slice(1), 'hex'), (part) => share * part),
  255,
]

test('without an overlay, or the mask for it, the image is grey', () => {
  expect(row('none', { image: [9], truth: [1] })).toEqual([[9, 9, 9, 255]])
  expect(row('predicted', { image: [9], truth: [1] })).toEqual([[9, 9, 9, 255]])
})

test('each class tints in its colour, what is ignored in grey, and the background not at all', () => {
  const masks = { truth: [0, 1, UNMARKED], predicted: [2, 0, 0] }
  expect(row('truth', masks)).toEqual([BLACK, overBlack(colourOf(1), 0.35), overBlack('#888888', 0.35)])
  expect(row('predicted', masks)).toEqual([overBlack(colourOf(2), 0.35), BLACK, BLACK])
})

test('a large slice has its edges drawn stronger', () => {
  const pixels = row('truth', { truth: range(100).map((at) => Number(at >= 10 && at < 20)) })
  expect(pixels[10]).toEqual(overBlack(colourOf(1), 0.9))
  expect(pixels[15]).toEqual(overBlack(colourOf(1), 0.35))
})

test.each([
  ['a miss', 1, 0, overBlack(ERRORS.Missed, 0.9)],
  ['an addition', 0, 1, overBlack(ERRORS.Added, 0.9)],
  ['another class', 1, 2, overBlack(ERRORS['Another class'], 0.9)],
  ['a hit', 2, 2, BLACK],
  ['what is ignored', UNMARKED, 1, overBlack('#888888', 0.9)],
])('among the errors, %s has its own look', (_, truth, predicted, pixel) => {
  expect(row('errors', { truth: [truth], predicted: [predicted] })).toEqual([pixel])
})

test('values replace the image, and their errors are magnified', () => {
  const values = { truth: [100], predicted: [110], hasValues: true }
  expect(row('predicted', values)).toEqual([[110, 110, 110, 255]])
  expect(row('errors', values)).toEqual([[40, 40, 40, 255]])
})
