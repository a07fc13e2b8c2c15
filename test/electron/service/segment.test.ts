import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { mean, range } from '#shared/arrays'
import { VOLUME_AUGMENTATIONS } from '#shared/experiment/segmenting'
import { csvRows, fileWith, npyFolder } from '../../support/data'
import { codesOf, largestGap } from '../../support/runs'
import { testService } from '../../support/service'
import { DATA, lacksData, lacksNative, scratch } from '../../support/setting'
import { balls, readBack, segmenting, volumeFolder } from '../../support/volumes'

const natively = test.skipIf(lacksNative())

function diceOf(truth, predicted, label) {
  const count = (holds) => range(truth.length).filter(holds).length
  return (
    (2 * count((at) => truth[at] === label && predicted[at] === label)) /
    (count((at) => truth[at] === label) + count((at) => predicted[at] === label))
  )
}

natively(
  'volumes of two voxel sizes are learnt, scored on their own grids, written, exported, compared and packed',
  { tags: 'slow' },
  async () => {
    const { api, train } = testService()
    const cases = [balls(0), balls(1), balls(2), balls(3, [6, 32, 14], [2, 0.5, 1])]
    const path = volumeFolder(cases)
    const [run, brief] = await Promise.all([150, 2].map((steps) => train(segmenting(path, { train: { steps } }))))
    const { id } = run
    expect(run.error).toEqual(null)
    expect(run.classes).toEqual(['0', '1', '5'])
    expect(codesOf(run)).toEqual(['voxel-sizes-differ', 'subjects-unknown'])
    expect(run.summary.dice.mean).toBeGreaterThan(0.85)

    const ranked = await api.readCases({ id })
    const scores = ranked.map(({ metrics }) => metrics.dice)
    expect(scores).toEqual(scores.toSorted((a, b) => a - b))
    expect(mean(scores)).toBeCloseTo(run.summary.dice.mean, 9)
    const { fold, byClass } = ranked.find(({ name }) => name === 'case3')
    const masks = await api.writeMasks({ id, path: scratch() })
    const written = await readBack(join(masks.path, 'case3_predictions.nii'))
    expect(written.size).toEqual(cases[3].size)
    expect(written.spacing).toEqual(cases[3].spacing)
    expect(masks.files).toEqual(4)
    expect(diceOf(cases[3].mask, written.values, 5)).toBeCloseTo(byClass[2].dice, 9)
    expect(Number(csvRows(await api.readPredictions({ id })).find(({ name }) => name === 'case3').dice_5)).toBe(
      byClass[2].dice,
    )

    const slice = await api.readSlice({ of: { id, fold }, sample: 3, axis: 0, index: 4 })
    const marks = (values) => [...values.slice(4 * 32 * 14, 5 * 32 * 14)].map((label) => [0, 1, 5].indexOf(label))
    expect([slice.truth, slice.predicted].map((text) => [...Buffer.from(text, 'base64')])).toEqual(
      [cases[3].mask, written.values].map(marks),
    )
    expect((await api.readSliceMoments({ id, fold })).at(-1).step).toBe(150)

    const data = { path: join(path, 'images', 'case3.nii') }
    const predicted = async (request) =>
      readBack(join((await api.predict({ data, path: scratch(), ...request })).path, 'case3_predictions.nii'))
    expect((await predicted({ model: id, fold })).values).toEqual(written.values)
    const exported = await api.exportRun({ id, format: 'onnx', path: scratch() })
    const [ofRun, ofExport] = await Promise.all(
      [id, exported.path].map((model) => predicted({ model, probabilities: true })),
    )
    expect(ofExport.channels).toEqual(3)
    expect(largestGap(ofExport.values, ofRun.values) < 1e-4).toEqual(true)
    expect(exported.manifest.preprocessing.outside.join()).toMatch(/z-score.*1 x 1 x 1 mm.*tiles of 8 x 8 x 8/)
    await expect(api.predict({ model: id, data })).rejects.toThrow('Name a new folder')

    const { metric, pairs, runs } = await api.compareRuns({ ids: [id, brief.id] })
    expect(metric).toEqual('dice')
    expect(pairs[0].difference > 0.3).toEqual(true)
    expect(runs[0].byClass.length).toEqual(2)
    expect(runs[0].byGroup.length).toEqual(4)
    expect(await api.writeReport({ ids: [id, brief.id] })).toMatch(
      /Patches of 8 x 8 x 8 were taken at random.*Whole volumes were predicted/,
    )
    const colleague = testService()
    await colleague.api.importRuns(await api.packRun({ id, path: scratch() }))
    expect(await colleague.api.readCases({ id })).toEqual(ranked)
    const probe = await api.probeLayer({ id, fold: 0, layer: 'down2.first.conv', sample: 0 })
    expect(probe.output.shape).toEqual([8, 4, 4, 4])
  },
)

natively(
  'with every augmentation and validation, neither workers nor a resume change the weights; a refit and a hold-out work',
  { tags: ['slow'] },
  async () => {
    const { api, train, ended } = testService()
    const path = volumeFolder()
    const experiment = (steps, workers) =>
      segmenting(path, {
        split: { folds: 1 },
        model: { name: 'residual_unet3d', widths: [4, 8], order: 'cbr', dropout: 0.1 },
        segment: { augment: Object.keys(VOLUME_AUGMENTATIONS) },
        train: { steps, select: 'validation', validateEvery: '4 steps', metric: 'hausdorff95', classWeights: true },
        runtime: { workers, threads: 1 },
      })
    const [whole, short] = await Promise.all([experiment(16, 0), experiment(8, 2)].map(train))
    const resumed = await ended((await api.resumeRun({ id: short.id, steps: 16 })).id)
    expect(resumed.status).toEqual('finished')
    expect(resumed.folds[0].weightsSha256).toEqual(whole.folds[0].weightsSha256)
    expect((await ended((await api.refitRun({ id: whole.id })).id)).status).toBe('finished')
    expect((await api.compareRuns({ ids: [whole.id, short.id] })).unpaired[0].reason).toContain('too few groups')
  },
)

natively('a sweep of losses is ranked by Dice, and a model of your own segments', async () => {
  const { api, train } = testService()
  const { trials, design } = await api.planSweep({
    ...segmenting(),
    sweep: { vary: { 'segment.loss': [['dice'], ['bce']] } },
  })
  expect(design.metric).toEqual('dice')
  expect(trials.length).toEqual(2)
  const text =
    "import { nn, through } from 'foldwise'\nexport const model = (x) => through.conv('only', nn.channelsLast(x), { filters: 4, size: 3 })"
  const code = fileWith('mine.ts', text)
  await api.trustCode({ sha256: (await api.readCode({ path: code })).sha256 })
  const test = volumeFolder([balls(7), balls(8), balls(9)])
  const data = { path: volumeFolder(), test }
  const runs = await Promise.all(
    [100, 1].map((steps) =>
      train(segmenting(data.path, { data, code, model: {}, split: { folds: 1 }, train: { steps } })),
    ),
  )
  expect(runs[0].summary.dice.mean).toBeGreaterThan(0.7)
  expect((await api.compareRuns({ ids: runs.map(({ id }) => id) })).pairs[0]).toMatchObject({
    method: 'bootstrap',
    count: 3,
  })
})

test.each([
  [{ task: 'classify', segment: undefined, model: {} }, 'holds images or volumes with masks. Set task to segment'],
  [{ data: { path: npyFolder() } }, 'holds no images or volumes with masks'],
  [{ model: { name: 'fcn' } }, 'The model fcn is only used with task: classify, adapt, regress or multilabel'],
  [{ model: { order: 'rc' } }, 'model.order must be'],
  [{ segment: { loss: ['bce', 'cross-entropy'] } }, 'only one of them'],
  [{ segment: { patch: [8], halo: [4] } }, 'less twice segment.halo'],
  [{ segment: { classWeights: [1, 2] } }, 'one weight for each of the classes 0, 1, 5'],
  [{ segment: { patch: [1024] } }, 'Lower segment.patch'],
  [{ preprocess: { crop: 4 } }, 'preprocess.crop is only used with'],
])('what cannot work is refused before launch: %j', (changes, message) =>
  expect(testService().api.planRun({ ...segmenting(), ...changes })).rejects.toThrow(message),
)

test.skipIf(lacksData() || lacksNative())(
  'real HDF5 and TIFF volumes train, and are written in their own formats',
  { tags: 'slow' },
  async () => {
    const { api, train } = testService()
    const brief = (name) =>
      train({ task: 'segment', data: { path: join(DATA, name) }, model: { widths: [4, 4] }, train: { steps: 3 } })
    const [nuclei, tiff] = await Promise.all(['nuclei', 'tiff3d'].map(brief))
    expect(nuclei.status).toEqual('finished')
    expect(nuclei.settings.segment.target).toEqual('foreground')
    expect(nuclei.summary.randError.mean > 0).toEqual(true)
    const { path } = await api.writeMasks({ id: nuclei.id, path: scratch() })
    expect(readdirSync(path)).toEqual(['1135_mini_predictions.h5', '1136_mini_predictions.h5'])
    expect(tiff.status).toEqual('finished')
    expect(tiff.summary).toEqual({})
    expect(codesOf(tiff).includes('unscored')).toEqual(true)
    const prediction = await api.predict({ model: tiff.id, data: { path: join(DATA, 'tiff3d') }, path: scratch() })
    expect(readdirSync(prediction.path)).toEqual(['rgb_3D_0_predictions.tiff'])
    expect(codesOf(prediction)).toEqual(['seen-in-training'])
  },
)
