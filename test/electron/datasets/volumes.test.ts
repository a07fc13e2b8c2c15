import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { canvasFor } from '#electron/datasets/volumes/canvas'
import { convertVolumes } from '#electron/datasets/volumes/convert'
import { measure } from '#electron/datasets/volumes/measure'
import { PatchMaker } from '#electron/datasets/volumes/patches'
import { truthOf } from '#electron/datasets/volumes/targets'
import { predictTiles } from '#electron/datasets/volumes/tiles'
import { inMemory, resampled, wholeOf } from '#electron/datasets/volumes/volume'
import { product, range, sum } from '#shared/arrays'
import { VOLUME_AUGMENTATIONS } from '#shared/experiment/segmenting'
import { randomFor } from '#shared/random'
import { gridStarts, segmentationOf } from '#shared/samples/volumes'
import expected from '../../oracles/volumes.json'
import { folderWith } from '../../support/data'
import { pattern } from '../../support/models'
import { codesOf, largestGap } from '../../support/runs'
import { scratch } from '../../support/setting'
import { balls, nifti, volumeFolder } from '../../support/volumes'

const planOf = (segment, classes, widths = [1]) => ({ ...segmentationOf({ segment, model: { widths } }), classes })
const convert = (path, options = {}, folder = scratch()) => convertVolumes({ path, ...options }, folder)

describe('a dataset', () => {
  const { image, mask, size } = balls(0)
  const other = balls(1)
  const IMAGE = nifti(image, size)
  const MASK = nifti(mask, size)

  test('has one fingerprint in folders, side by side and by manifest, whatever its types', async () => {
    const layouts = [
      { 'imagesTr/a_0000.nii': IMAGE, 'labelsTr/a.nii': MASK },
      { 'a_raw.nii': IMAGE, 'a_mask.nii': nifti(Float32Array.from(mask), size) },
      { 'a.nii': IMAGE, 'drawn/other.nii': MASK, 'manifest.csv': 'Image;Mask\r\na.nii;drawn\\other.nii\r\n' },
    ]
    const [first, ...others] = await Promise.all(layouts.map((files) => convert(folderWith(files))))
    expect(first.classes.map(({ name, count }) => [name, count])).toEqual(
      [0, 1, 5].map((label) => [String(label), mask.filter((own) => own === label).length]),
    )
    for (const own of others) expect(own.fingerprint).toBe(first.fingerprint)
  })

  test("takes a channel from each of nnU-Net's files, and patients from a pattern or a manifest", async () => {
    const files = { 'images/p1-a_0000.nii': IMAGE, 'images/p1-a_0001.nii': IMAGE, 'labels/p1-a.nii': MASK }
    const path = folderWith({
      ...files,
      'images/p1-b.nii': nifti(Float32Array.of(...other.image, ...image), size, { channels: 2 }),
      'labels/p1-b.nii': MASK,
    })
    expect(await convert(path)).toMatchObject({ areGroupsFiles: true })
    expect(await convert(path, { subject: '{subject}-*' })).toMatchObject({
      samples: 2,
      channels: 2,
      groups: [{ name: 'p1', count: 2 }],
      warnings: [],
    })
    const manifest = 'file,label,patient\nimages/case0.nii,labels/case0.nii,x\nimages/case1.nii,labels/case1.nii,x'
    expect((await convert(volumeFolder(undefined, { 'manifest.csv': manifest }))).groups).toEqual([
      { name: 'x', count: 2 },
    ])
  })

  test.each([
    [
      { 'labels/case1.nii': nifti(mask, [16, 12, 14]) },
      /labels.case1.nii has 16 x 12 x 14 voxels, but .*images.case1.nii has 12 x 16 x 14/,
    ],
    [
      { 'labels/case1.nii': nifti(mask, size, { spacing: [2, 1, 1] }) },
      /case1.nii has voxels of 2 x 1 x 1 mm, but .* of 1 x 1 x 1 mm/,
    ],
    [
      { 'labels/case1.nii': nifti(mask, size, { spacing: [1, 1, -1] }) },
      /labels.case1.nii \(turned to SAR\) has the affine \[1, 0, 0, -13/,
    ],
    [{ 'labels/case1.nii': nifti(mask, size, { origin: 3 }) }, /labels.case1.nii has the affine/],
    [{ 'images/extra.nii': IMAGE }, /extra.nii has no mask/],
    [
      { 'images/case2.nii': nifti(image.with(16 * 14 + 14 * 2 + 3, NaN), size) },
      /case2.nii, at depth 1, height 2, width 3: a value is NaN/,
    ],
    [{ 'weights/case0.nii': nifti(image.with(0, -1), size) }, /weights.case0.nii, at depth 0.*a weight is negative/],
    [
      { 'manifest.csv': 'file,label\nimages/case0.nii,labels/gone.nii' },
      /manifest.csv, line 2: .*gone.nii does not exist/,
    ],
  ])('is refused by name (%#)', (files, message) =>
    expect(convert(volumeFolder(undefined, files))).rejects.toThrow(message),
  )

  test('warns of stray masks, copies and empty masks', async () => {
    const files = {
      'labels/lost.nii': MASK,
      'images/case1.nii': IMAGE,
      'labels/case1.nii': nifti(
        mask.map(() => 0),
        size,
      ),
    }
    expect(codesOf(await convert(volumeFolder(undefined, files)))).toEqual([
      'empty-masks',
      'unread-files',
      'duplicates',
    ])
  })
})

test('objects become foreground, boundaries and affinities, and what rests on an ignored voxel does not count', () => {
  const mask = inMemory(Float32Array.of(0, 0, 7, 7, 7, 3, 3, 3, 9), [1, 1, 9])
  const targets = (target, classes) => [...wholeOf(truthOf(mask, planOf({ target, ignore: 9 }, range(classes))))]
  expect(targets('foreground', 2)).toEqual([0, 0, 1, 1, 1, 1, 1, 1, NaN])
  expect(targets('boundaries', 2)).toEqual([0, 1, 1, 0, 1, 1, 0, NaN, NaN])
  expect(targets('affinities', 3).slice(18)).toEqual([0, 1, 0, 0, 1, 0, 0, NaN, NaN])
})

test("resampling is PyTorch's trilinear interpolation", () => {
  const volume = inMemory(Float32Array.from(pattern('resampled', 120)), [4, 5, 6])
  expect(largestGap(wholeOf(resampled(volume, [7, 3, 6], 'linear')), expected.resampled)).toBeLessThan(1e-5)
})

describe('patches', () => {
  async function makerFor(cases, segment, more = {}) {
    const folder = scratch()
    await convert(volumeFolder(cases, more), {}, folder)
    const plan = planOf({ patch: [8], foreground: 0, ...segment }, ['0', '1', '5'])
    return new PatchMaker({ folder, samples: range(cases.length), plan, normalize: 'none', classWeights: null })
  }

  test('image, mask and weights move together', async () => {
    const own = balls(0)
    const ramp = Float32Array.from(own.mask, (_, at) => at)
    const weights = { 'weights/case0.nii': nifti(ramp, own.size) }
    const places = [16 * 14, 14, 1].flatMap((step, axis) =>
      [...ramp].map((at) => Math.floor(at / step) % own.size[axis]),
    )
    const augment = Object.keys(VOLUME_AUGMENTATIONS).filter((name) => !['contrast', 'noise'].includes(name))
    const maker = await makerFor(
      [own],
      { augment },
      { ...weights, 'images/case0.nii': nifti(Float32Array.from(places), own.size, { channels: 3 }) },
    )
    let moved = 0
    for (const seed of range(20)) {
      const { image, truth, weights: nearest } = maker.patchAt(0, randomFor(seed))
      moved += Number(image.some((value) => Math.abs(value - Math.round(value)) > 0.1))
      const wrong = range(512).filter((at) => {
        const gaps = range(3).map((axis) => Math.abs(image[512 * axis + at] - places[axis * ramp.length + nearest[at]]))
        return !Number.isNaN(truth[at]) && (Math.max(...gaps) > 0.501 || [0, 1, 5][truth[at]] !== own.mask[nearest[at]])
      })
      expect(wrong).toEqual([])
      expect(truth.filter(Number.isNaN).length < 256).toEqual(true)
    }
    expect(moved).toBeGreaterThan(15)
  })

  test('a grid covers every voxel once an epoch, and what is mirrored or ignored has no weight', async () => {
    expect(gridStarts(100, 64, 32)).toEqual([0, 32, 36])
    const own = balls(0, [6, 16, 16])
    const maker = await makerFor([own], { sampling: 'grid', stride: [8], ignore: 5 })
    const { counts, target } = maker.inputsIn(maker.make({ parts: [{ samples: range(maker.count) }] }), maker.count)
    expect(sum(counts)).toBe(own.mask.filter((label) => label !== 5).length)
    expect(sum(target.filter((_, at) => at % 3 === 1))).toBe(own.mask.filter((label) => label === 1).length)
  })

  test('favour the foreground as much as they are asked to', async () => {
    const share = async (foreground) => {
      const maker = await makerFor([balls(0, [40, 40, 40])], { foreground })
      return range(100).filter((seed) => maker.patchAt(0, randomFor(seed)).truth.some((code) => code > 0)).length / 100
    }
    const none = await share(0)
    const half = await share(0.5)
    const all = await share(1)
    expect(none < 0.25).toEqual(true)
    expect(half > 0.4 && half < 0.7).toEqual(true)
    expect(all).toEqual(1)
  })
})

test('tiles give every voxel shares that add up to 1, whatever the sizes', () => {
  const axis = fc.record({
    size: fc.integer({ min: 1, max: 30 }),
    halo: fc.nat(3),
    core: fc.integer({ min: 4, max: 9 }),
  })
  return fc.assert(
    fc.asyncProperty(fc.tuple(axis, axis, axis), fc.integer({ min: 1, max: 3 }), async (axes, levels) => {
      const size = axes.map((own) => own.size)
      const plan = planOf(
        { patch: axes.map(({ halo, core }) => core + 2 * halo), halo: axes.map(({ halo }) => halo) },
        [],
        range(levels),
      )
      const image = Float32Array.from(pattern('image', product(size)))
      const canvas = canvasFor({ channels: 1, size }, join(scratch(), 'canvas'))
      await predictTiles(inMemory(image, size), plan, async (signal) => signal, canvas, 2)
      expect(largestGap(wholeOf(canvas), image)).toBeLessThan(1e-5)
    }),
    { seed: 1, numRuns: 40 },
  )
})

test(
  'a canvas holds the sum of its boxes, whether it, a strip of it or neither fits in memory',
  { tags: ['thorough'] },
  () => {
    const span = fc.tuple(fc.integer({ min: 0, max: 2 }), fc.integer({ min: 2, max: 3 }))
    const size = [5, 6, 7]
    const channels = 2
    const step = fc.record({ spans: fc.tuple(span, span, span), isRead: fc.boolean() })
    fc.assert(
      fc.property(fc.array(step, { size: 'large' }), fc.constantFrom(0, 90, 200, 420), (steps, mostInMemory) => {
        const canvas = canvasFor({ channels, size }, join(scratch(), 'canvas'), mostInMemory)
        const expected = new Float32Array(channels * product(size))
        for (const { spans, isRead } of steps) {
          const start = spans.map((own) => own[0])
          const box = spans.map((own) => own[1])
          const values = Float32Array.from(range(channels * product(box)))
          canvas.add(start, box, values)
          for (const at of values) {
            const place = box.map((side, axis) => start[axis] + (Math.floor(at / product(box.slice(axis + 1))) % side))
            expected[place.reduce((total, own, axis) => total * size[axis] + own, Math.floor(at / product(box)))] += at
          }
          if (isRead && start[0] === 0) expect(wholeOf(canvas)).toEqual(expected)
        }
        expect(wholeOf(canvas)).toEqual(expected)
        canvas.discard()
      }),
      { seed: 1, numRuns: 40 },
    )
  },
)

describe('scores', () => {
  const valuesOf = (digits) => Float32Array.from(digits, (digit) => parseInt(digit, 36))
  const scoresOf = (plan, { size, spacing }, mask, codes) =>
    measure({
      ...{
        plan,
        own: { size, spacing, mask: { least: 0, most: 4 } },
        mask: inMemory(mask, size),
        inFull: true,
        goOn: async () => true,
      },
      output: inMemory(
        plan.kind === 'one'
          ? Float32Array.from(plan.classes.flatMap((_, code) => [...codes].map((own) => Number(own === code))))
          : codes,
        size,
      ),
    })

  test.each(expected.masks)("are SciPy's and scikit-learn's (%#)", async (own) => {
    const { byClass, metrics } = await scoresOf(
      planOf({}, ['0', '1', '2', '3']),
      own,
      valuesOf(own.truth),
      valuesOf(own.predicted),
    )
    for (const name of ['dice', 'iou', 'hausdorff95']) {
      expect(
        largestGap([byClass[1][name], byClass[2][name], metrics[name]], [...own[name], sum(own[name]) / 2]),
        name,
      ).toBeLessThan(1e-5)
      expect(byClass[3][name]).toBeNull()
    }
    const foreground = valuesOf(own.predicted).map((code) => code === 1)
    const ofObjects = (
      await scoresOf(
        planOf({ target: 'foreground' }, ['background', 'foreground']),
        own,
        valuesOf(own.objects),
        foreground,
      )
    ).metrics
    expect(
      largestGap([ofObjects.randError, ofObjects.averagePrecision], [own.randError, own.averagePrecision]),
    ).toBeLessThan(1e-9)
  })

  test('a class that is on one side only counts as wholly wrong, and an ignored voxel not at all', async () => {
    const grid = { size: [1, 3, 4], spacing: [12, 1, 1] }
    const { byClass } = await scoresOf(
      planOf({ ignore: 9 }, ['0', '1', '2', '3']),
      grid,
      valuesOf('110000000009'),
      valuesOf('000000220003'),
    )
    const missed = { dice: 0, iou: 0, hausdorff95: 13 }
    expect(byClass.slice(1)).toEqual([missed, missed, { dice: null, iou: null, hausdorff95: null }])
  })

  test('true affinities give the objects back, and PSNR goes by the range of the truth', async () => {
    const [own] = expected.masks
    const plan = planOf({ target: 'affinities' }, ['depth', 'height', 'width'])
    const objects = valuesOf(own.objects)
    const { metrics } = await scoresOf(plan, own, objects, wholeOf(truthOf(inMemory(objects, own.size), plan)))
    expect(metrics.dice).toEqual(1)
    expect(metrics.randError).toEqual(0)
    expect(metrics.averagePrecision > 0.9).toEqual(true)
    const blurred = await scoresOf(
      planOf({ target: 'values' }, ['channel 0']),
      own,
      objects,
      objects.map((value) => value + 0.4),
    )
    expect(blurred.metrics.psnr).toBeCloseTo(20, 4)
  })
})
