import { join } from 'node:path'
import { expect, test } from 'vitest'
import { convertVolumes } from '#electron/datasets/volumes/convert'
import { openVolume } from '#electron/datasets/volumes/formats/index'
import { turnedTo } from '#electron/datasets/volumes/orientation'
import { product, range } from '#shared/arrays'
import { fileWith } from '../../support/data'
import { scratch } from '../../support/setting'
import { balls, nifti, readBack, volumeFolder } from '../../support/volumes'

const SPACING = [2, 1, 1.5]
const ORDERS = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 0, 2],
  [1, 2, 0],
  [2, 0, 1],
  [2, 1, 0],
]
const WAYS = ORDERS.flatMap((order) => range(8).map((flips) => ({ order, flips })))

/** The same anatomy at the same places in millimetres. The file's axis k runs along the plain one's `order[k]`. */
function stored(values, size, { order, flips }) {
  const own = order.map((axis) => size[axis])
  const isFlipped = (axis) => (flips >> axis) & 1
  const moved = values.map((_, at) => {
    const place = []
    order.forEach((from, axis) => {
      const index = Math.floor(at / product(own.slice(axis + 1))) % own[axis]
      place[from] = isFlipped(axis) ? own[axis] - 1 - index : index
    })
    return values[(place[0] * size[1] + place[1]) * size[2] + place[2]]
  })
  const bytes = nifti(moved, own, { spacing: order.map((axis) => SPACING[axis]) }).fill(0, 280, 328)
  order.forEach((from, axis) => {
    const row = 280 + 16 * (2 - from)
    bytes.writeFloatLE((isFlipped(axis) ? -1 : 1) * SPACING[from], row + 4 * (2 - axis))
    bytes.writeFloatLE(isFlipped(axis) * (size[from] - 1) * SPACING[from], row + 12)
  })
  return { bytes, moved }
}

test('volumes and masks, each stored in any of the 48 ways, are the same dataset', { tags: ['thorough'] }, async () => {
  const cases = range(2).map((seed) => balls(seed, [5, 7, 6], SPACING))
  const fingerprintOf = async (more) =>
    (await convertVolumes({ path: volumeFolder(cases, more) }, scratch())).fingerprint
  const plain = await fingerprintOf({})
  const { image, mask, size } = cases[1]
  for (const [index, way] of WAYS.entries()) {
    const files = {
      'images/case1.nii': stored(image, size, way).bytes,
      'labels/case1.nii': stored(mask, size, WAYS[(index * 7) % 48]).bytes,
    }
    expect(await fingerprintOf(files), JSON.stringify(way)).toBe(plain)
  }
})

test("a prediction is written back in its file's own orientation", async () => {
  const size = [3, 4, 5]
  const values = Float32Array.from(range(60))
  for (const way of WAYS) {
    const { bytes, moved } = stored(values, size, way)
    const file = await openVolume(fileWith('a.nii', bytes))
    const target = join(scratch(), 'b.nii')
    await turnedTo(file, 'SAR', scratch()).writeLike(target, {
      channels: 1,
      type: 'float32',
      plane: (_, depth) => values.slice(20 * depth, 20 * depth + 20),
    })
    expect(await readBack(target)).toMatchObject({ values: [...moved], affine: file.affine })
  }
})
