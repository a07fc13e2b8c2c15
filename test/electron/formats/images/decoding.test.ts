import { decode } from 'fast-png'
import { describe, expect, test } from 'vitest'
import { lookAtPicture, readPicture } from '#electron/datasets/pictures/read'
import { toStored } from '#electron/datasets/pictures/turning'
import { encodePng } from '#electron/datasets/pictures/write'
import { fileWith } from '../../../support/data'
import { oraclePicture, pictureOracle } from '../../../support/writers/pictures'

const read = (name: string, options = {}) => readPicture(fileWith(name, oraclePicture(name)), options)

describe('a picture has the values that Pillow or tifffile reads', () => {
  test.each(Object.entries(pictureOracle().files))('%s', (name, expected) => {
    const { height, width, white, planes, alpha, indices, tolerance = 0 } = expected
    const picture = read(name)
    expect(picture).toMatchObject({ height, width, white, channels: planes.length, hasAlpha: alpha !== undefined })
    expect(picture).toMatchObject(lookAtPicture(fileWith(name, oraclePicture(name))))
    const errors = planes.flatMap((plane, channel) => plane.map((value, i) => value - picture.planes[channel][i]))
    expect(Math.max(...errors.map(Math.abs))).toBeLessThanOrEqual(tolerance)
    expect(picture.alpha && [...picture.alpha]).toEqual(alpha)
    if (indices) expect(read(name, { indices: true }).planes.map((plane) => [...plane])).toEqual([indices])
  })
})

test.each([1, 2, 3, 4, 5, 6, 7, 8])('orientation %i is undone', (orientation) => {
  const picture = read(`turned${orientation}.png`)
  expect(picture.orientation).toBe(orientation)
  expect(toStored(picture.planes[2], picture)).toEqual({ values: read('turned1.png').planes[2], height: 11, width: 19 })
})

test('a mask is written in 8 or 16 bits, or with its palette', () => {
  const size = { height: 2, width: 3 }
  for (const values of [Uint8Array.of(0, 1, 2, 3, 4, 255), Uint16Array.of(0, 1, 2, 3, 300, 65535)]) {
    expect(readPicture(fileWith('a.png', encodePng({ ...size, values })))).toMatchObject({ ...size, planes: [values] })
  }
  const values = Uint8Array.of(0, 1, 1, 0, 0, 1)
  const written = decode(encodePng({ ...size, values, palette: Uint8Array.of(1, 2, 3, 4, 5, 6) }))
  expect(written).toMatchObject({
    data: values,
    palette: [
      [1, 2, 3],
      [4, 5, 6],
    ],
  })
})
