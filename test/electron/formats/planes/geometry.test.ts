import { expect, test } from 'vitest'
import { measure } from '#electron/datasets/volumes/measure'
import { truthOf } from '#electron/datasets/volumes/targets'
import { inMemory, wholeOf } from '#electron/datasets/volumes/volume'
import { drawWarp } from '#electron/datasets/volumes/warp'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { segmentationOf, tileCount, workingSize } from '#shared/samples/volumes'
import expected from '../../../oracles/planes.json'

const planFor = (segment, classes = ['0', '1']) => ({
  ...segmentationOf({ segment: { patch: [16, 16], ...segment }, model: { widths: [4, 4, 4] } }),
  classes,
})

async function scoresOf(truth, predicted, own, unit) {
  const output = Float32Array.from([...predicted.map((value) => 1 - value), ...predicted])
  const { metrics } = await measure({
    ...{ plan: planFor({ unit }), own, inFull: true, goOn: async () => true },
    ...{ mask: inMemory(Float32Array.from(truth), own.size), output: inMemory(output, own.size) },
  })
  return metrics
}

test.each(expected.outlines)("distances between outlines are SciPy's, in pixels and in mm", async (scipy) => {
  const [truth, predicted] = [scipy.truth, scipy.predicted].map((digits) => [...digits].map(Number))
  const own = { size: [1, ...scipy.size], spacing: [5, ...scipy.spacing] }
  expect((await scoresOf(truth, predicted, own, 'pixels')).hausdorff95Pixels).toBeCloseTo(scipy.inPixels, 5)
  expect((await scoresOf(truth, predicted, own, 'mm')).hausdorff95).toBeCloseTo(scipy.inMillimetres, 5)
})

test("a class that is missed counts as the image's diagonal", async () => {
  const nothing = range(12).map(() => 0)
  const metrics = await scoresOf(nothing.with(5, 1), nothing, { size: [1, 3, 4], spacing: null }, 'pixels')
  expect(metrics.hausdorff95Pixels).toBe(5)
})

test('affinities are along height and width', () => {
  const mask = inMemory(Float32Array.of(1, 1, 2, 1, 1, 2, 3, 3, 3), [1, 3, 3])
  const truth = wholeOf(truthOf(mask, planFor({ target: 'affinities' }, ['height', 'width'])))
  // The last row and column are compared with their mirror images.
  expect([...truth]).toEqual([0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 1, 1, 0, 1, 1, 0, 0, 0])
})

test('no augmentation moves a patch out of its plane', () => {
  const methods = ['flip', 'rotate90', 'rotate', 'elastic']
  for (const seed of range(40)) {
    const { positions } = drawWarp(methods, [3, 0, 0], [1, 10, 10], [1, 1, 1], randomFor('planes', seed))
    expect(new Set(positions[0])).toEqual(new Set([3]))
  }
})

test('a 2D model takes a volume plane by plane, and never resamples its depth', () => {
  const volume = { size: [5, 16, 32], spacing: [3, 1, 0.5] }
  expect(workingSize(volume, { spacing: [1, 1] })).toEqual([5, 16, 16])
  expect(tileCount(volume, planFor({ spacing: [1, 1] }))).toBe(5)
  expect(workingSize({ size: [1, 30, 20], spacing: null }, { spacing: [2, 2], unit: 'pixels' })).toEqual([1, 15, 10])
})
