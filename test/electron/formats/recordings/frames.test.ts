import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { AS_STORED, laneReader } from '#electron/datasets/formats/recordings/frames'
import { PIECE } from '#electron/datasets/formats/recordings/stored'
import { sum } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { scratch } from '../../../support/setting'

/** Each stored value is its own place in the file. */
function counting(lanes, count, folder) {
  const file = { asked: 0 }
  const piece = new Int32Array(PIECE)
  function values(first, length) {
    file.asked += length
    for (let index = 0; index < length; index++) piece[index] = first + index
    return piece.subarray(0, length)
  }
  const read = laneReader({ count, lanes, values }, folder)
  file.check = (lane, from, length) => {
    const target = new Float32Array(length)
    read(lane, from, target, AS_STORED)
    const points = lanes[lane]
    const width = sum(lanes)
    const offset = sum(lanes.slice(0, lane))
    const placeOf = (point) => Math.floor(point / points) * width + offset + (point % points)
    expect(target.findIndex((value, index) => value !== placeOf(from + index))).toBe(-1)
  }
  return file
}

const LANES = [1, 7, 1, 300, 2]
const FRAMES = 12_000
const SIZE = FRAMES * sum(LANES)

test('whole channels take one pass over the file', () => {
  const file = counting(LANES, FRAMES, scratch())
  LANES.forEach((points, lane) => file.check(lane, 0, points * FRAMES))
  expect(file.asked).toBe(SIZE)
})

test('blocks of every channel take one pass, and nothing is written', () => {
  const folder = scratch()
  const file = counting(LANES, FRAMES, folder)
  for (let frame = 0; frame < FRAMES; frame += 3000) {
    LANES.forEach((points, lane) => file.check(lane, frame * points, 3000 * points))
  }
  expect(file.asked).toBe(SIZE)
  expect(readdirSync(folder)).toEqual([])
})

test('any ranges of files that share a scratch folder, in any order, have their values', () => {
  const random = randomFor('frames')
  const below = (limit) => Math.floor(random.uniform() * limit)
  const folder = scratch()
  const shapes = [
    [LANES, FRAMES],
    [Array(64).fill(1), 55_000],
    [[20_000, 3], 40],
    [[PIECE + 5, 9], 2],
  ]
  const files = shapes.map(([lanes, count]) => ({ lanes, count, ...counting(lanes, count, folder) }))
  for (let turn = 0; turn < 8; turn++) {
    const { lanes, count, check } = files[turn % files.length]
    for (let call = 0; call < 5; call++) {
      const lane = below(lanes.length)
      const length = lanes[lane] * count
      const from = call === 0 ? 0 : below(length)
      check(lane, from, call === 0 ? length : below(length - from))
    }
  }
})
