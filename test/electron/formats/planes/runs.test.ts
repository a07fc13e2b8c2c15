import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readPicture } from '#electron/datasets/pictures/read'
import { keysOf, range } from '#shared/arrays'
import { VOLUME_AUGMENTATIONS } from '#shared/experiment/segmenting'
import { randomFor } from '#shared/random'
import { fileWith, folderWith } from '../../../support/data'
import { codesOf, largestGap } from '../../../support/runs'
import { testService } from '../../../support/service'
import { lacksNative, scratch } from '../../../support/setting'
import { readBack, segmenting, volumeFolder } from '../../../support/volumes'
import { COLOURS, discs, filesOf, imageOf, jpegMaskOf, maskOf } from '../../../support/writers/masks'
import { jpeg, png } from '../../../support/writers/pictures'

const natively = test.skipIf(lacksNative())
const cases = range(4).map((seed) => discs(seed, 30 + 3 * seed, 40 + seed))
const pictures = (make = (own) => maskOf(own, COLOURS)) =>
  folderWith(filesOf(cases.map((own) => [imageOf(own), make(own)])))
const small = (path, { segment = {}, ...more } = {}) =>
  segmenting(path, { segment: { patch: [16], ...segment }, ...more })

test('images get a 2D U-Net and sides in two numbers, and what cannot work is refused', async () => {
  const { api } = testService()
  const data = { path: pictures() }
  const plan = (more) => api.planRun({ task: 'segment', data, ...more })
  expect((await plan({ train: { metric: 'hausdorff95' } })).settings).toMatchObject({
    model: { name: 'unet2d', widths: [16, 32, 64, 128] },
    segment: { patch: [40, 48], halo: [5, 6], unit: 'pixels', augment: ['rotate', 'contrast'] },
    train: { metric: 'hausdorff95Pixels' },
  })
  await expect(plan({ model: { name: 'unet3d' }, segment: { patch: [16, 16] } })).rejects.toThrow('unet3d is 3D')
  await expect(plan({ model: { name: 'unet2d' }, segment: { patch: [8, 16, 16] } })).rejects.toThrow('unet2d is 2D')
  const shades = folderWith(
    filesOf(
      cases.map((own) => [imageOf(own), jpegMaskOf(own, [0, 1, 2], 75)]),
      'jpg',
    ),
  )
  await expect(plan({ data: { path: shades } })).rejects.toThrow('do not come down to a few classes')
})

test.each([
  [0.4, true],
  [40, false],
])('waves that move by %d from one image to the next are divided in blocks: %s', async (speed, areAlike) => {
  const phases = range(10).map((index) => speed * (areAlike ? index : randomFor('phases', index).uniform()))
  const wave = (phase) =>
    png({ height: 12, width: 12, channels: 1, at: (_, y, x) => 128 + 90 * Math.sin(x + y + phase) })
  const mask = maskOf(discs(0, 12, 12), [0, 1, 1])
  const path = folderWith(filesOf(phases.map((phase) => [wave(phase), mask])))
  const plan = await testService().api.planRun({ task: 'segment', data: { path } })
  expect(plan.settings.split.by).toBe(areAlike ? 'blocks' : 'group')
  expect(codesOf(plan)).toEqual(['subjects-unknown'])
})

natively('images are learnt, written in their colours, exported, reported and packed', { tags: 'slow' }, async () => {
  const { api, train } = testService()
  const run = await train(small(pictures(), { train: { steps: 80 } }))
  const { id } = run
  expect(run).toMatchObject({ error: null, classes: ['0', '1', '2'] })
  expect(run.summary.dice.mean).toBeGreaterThan(0.85)
  expect(Object.keys(run.summary)).toEqual(['dice', 'iou', 'hausdorff95Pixels', 'loss'])

  const { fold, byClass } = (await api.readCases({ id })).find(({ name }) => name === '3')
  const written = readPicture(join((await api.writeMasks({ id, path: scratch() })).path, '3_predictions.png'))
  const isRed = [...written.planes[0]].map((red) => red === 255)
  const { classes, height, width, greys } = cases[3]
  const count = (holds) => classes.filter(holds).length
  const dice =
    (2 * count((own, at) => own === 1 && isRed[at])) / (count((own) => own === 1) + count((_, at) => isRed[at]))
  expect(dice).toBeCloseTo(byClass[2].dice, 9)

  const data = { path: fileWith('new.jpg', jpeg({ height, width, at: (_, y, x) => greys[y * width + x] }, 100)) }
  const prediction = await api.predict({ model: id, fold, data, path: scratch() })
  expect(prediction).toMatchObject({ noun: 'image', notes: [expect.stringContaining('turned grey')] })
  expect(readPicture(join(prediction.path, 'new_predictions.png'))).toMatchObject({ height, width, channels: 3 })

  async function probabilities(model) {
    const { path } = await api.predict({ model, data, path: scratch(), probabilities: true })
    return (await readBack(join(path, 'new_predictions.tif'))).values
  }
  const exported = await api.exportRun({ id, format: 'onnx', path: scratch() })
  expect(exported.manifest.input.shape.slice(1)).toEqual([1, 16, 16])
  expect(exported.manifest.preprocessing.outside.join()).toMatch(
    /as grey.*whole image.*tiles of 16 x 16, .* 2, 2 pixels/,
  )
  expect(largestGap(await probabilities(exported.path), await probabilities(id))).toBeLessThan(1e-4)

  const report = await api.writeReport({ ids: [id] })
  expect(report).toMatch(/4 images.*Patches of 16 x 16 were taken.*a 2D U-Net \(Ronneberger/s)
  expect(report).not.toMatch(/\b(voxel|volume)s?\b/i)
  const colleague = testService()
  await colleague.api.importRuns(await api.packRun({ id, path: scratch() }))
  expect((await colleague.api.readRun({ id })).data.conventions.legend).toEqual(run.data.conventions.legend)
})

natively('in 2D too, neither workers nor a resume change the weights', { tags: 'slow' }, async () => {
  const { api, train, ended } = testService()
  const path = pictures()
  const experiment = (steps, workers) =>
    small(path, {
      split: { folds: 1 },
      model: { name: 'residual_unet2d', widths: [4, 8] },
      segment: { augment: keysOf(VOLUME_AUGMENTATIONS), target: 'affinities', spacing: [1.5] },
      train: { steps, select: 'validation', validateEvery: '4 steps' },
      runtime: { workers, threads: 1 },
    })
  const [whole, short] = await Promise.all([experiment(16, 0), experiment(8, 2)].map(train))
  const resumed = await ended((await api.resumeRun({ id: short.id, steps: 16 })).id)
  expect(resumed).toMatchObject({ status: 'finished', classes: ['height', 'width'] })
  expect(resumed.folds[0].weightsSha256).toEqual(whole.folds[0].weightsSha256)
})

natively('a 2D model of your own segments volumes, plane by plane', { tags: 'slow' }, async () => {
  const { api, train } = testService()
  const text =
    "import { across, nn } from 'foldwise'\nexport const model = (x) => across.conv('only', nn.channelsLast(x), { filters: 4, size: 3 })"
  const code = fileWith('mine.ts', text)
  await api.trustCode({ sha256: (await api.readCode({ path: code })).sha256 })
  const experiment = { code, model: {}, segment: { patch: [16, 14] }, split: { folds: 1 }, train: { steps: 150 } }
  const run = await train(segmenting(volumeFolder(), experiment))
  expect(run.summary.dice.mean).toBeGreaterThan(0.6)
  expect(run.summary).toHaveProperty('hausdorff95')
  const { path } = await api.writeMasks({ id: run.id, path: scratch() })
  expect((await readBack(join(path, readdirSync(path)[0]))).size).toEqual([12, 16, 14])
})
