import { expect, test } from 'vitest'
import { imageSketch } from '#electron/datasets/pictures/sketch'
import { augmentImage } from '#electron/datasets/signals/image-augment'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'

const ramp = (length: number): Float32Array => Float32Array.from(range(length))

test('a sketch keeps the shape, and has colours only for three channels', () => {
  const { picture, colours } = imageSketch(ramp(100 * 400), 1, [100, 400])
  expect(picture).toHaveLength(24)
  expect(picture[0]).toHaveLength(96)
  expect(colours).toBeUndefined()
  expect(imageSketch(ramp(6), 3, [1, 2])).toEqual({ picture: [[0, 1]], colours: { green: [[2, 3]], blue: [[4, 5]] } })
})

test.each([
  ['shift', [1, 8], ['0,0,1,2,3,4,5,6', '0,1,2,3,4,5,6,7', '1,2,3,4,5,6,7,7']],
  ['mirror', [2, 4], ['0,1,2,3,4,5,6,7', '3,2,1,0,7,6,5,4']],
  ['upend', [2, 4], ['0,1,2,3,4,5,6,7', '4,5,6,7,0,1,2,3']],
] as const)('%s changes all channels alike, in each of its ways', (name, [height, width], ways) => {
  const drawn = range(40).map((seed) =>
    augmentImage([name], [ramp(8), ramp(8)], [height, width], randomFor('test', seed)),
  )
  for (const [first, second] of drawn) expect(first).toEqual(second)
  expect(new Set(drawn.map(([first]) => first.join()))).toEqual(new Set(ways))
})
