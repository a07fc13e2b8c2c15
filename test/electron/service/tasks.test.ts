import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readNpy } from '#electron/files/npy'
import { reversalAt } from '#electron/trainer/tasks/adapt/task'
import { mean, range } from '#shared/arrays'
import { AUGMENTATIONS } from '#shared/experiment/catalogue'
import { csvRows, fileWith, folderWith, npyFolder, sines } from '../../support/data'
import { edfBytes } from '../../support/edf'
import { codesOf, hashesOf, largestGap, probabilitiesIn, quick } from '../../support/runs'
import { testService } from '../../support/service'
import { ROOT, scratch } from '../../support/setting'

describe('autoencode', () => {
  test('scores, draws and saves codes, and its worst sample is the one that was spoilt', async () => {
    const { api, train } = testService()
    const data = sines({ noise: 0.05 })
    data.signals.fill(9, 32 * 7, 32 * 7 + 5)
    const experiment = quick(npyFolder(data), { task: 'autoencode', model: {}, train: { epochs: 30, batch: 16 } })
    const run = await train(experiment)
    const { id } = run
    expect(run.summary.mse.mean).toBeLessThan(0.3)
    const rows = csvRows(await api.readPredictions({ id }))
    const ofFirst = rows.filter(({ fold }) => fold === '0')
    expect(mean(ofFirst.map(({ mse }) => Number(mse)))).toBeCloseTo(run.folds[0].metrics.mse, 5)
    expect((await api.readWorst({ id }))[0].sample).toBe(7)

    const moments = await api.readReconstructions({ id, fold: 0 })
    expect(moments.at(-1).samples[0].error).toBeLessThan(moments[0].samples[0].error)
    const heldOut = ofFirst.map(({ sample }) => Number(sample))
    expect(moments[0].samples.filter(({ sample }) => heldOut.includes(sample))).toEqual([])
    expect((await api.readCodes({ id, fold: 0 })).classes.map(({ name }) => name)).toEqual(['0', '1', '2'])

    const { path, shape } = await api.writeCodes({ id, path: scratch() })
    expect(shape).toEqual([120, 6])
    const inOrder = rows.toSorted((a, b) => a.sample - b.sample)
    expect(largestGap([...readNpy(path, '<f4')], probabilitiesIn(inOrder))).toBeLessThan(1e-5)

    const narrow = await train({ ...experiment, model: { codeSize: 1 }, train: { epochs: 1, batch: 16 } })
    const { metric, pairs } = await api.compareRuns({ ids: [id, narrow.id] })
    expect(metric).toEqual('mse')
    expect(pairs[0].difference < 0).toEqual(true)
    expect(await api.writeReport({ ids: [id, narrow.id] })).toContain('mean squared error')
    const [unpacked] = (await testService().api.importRuns(await api.packRun({ id, path: scratch() }))).runs
    expect(unpacked.summary).toEqual(run.summary)
  })
})

describe('adapt', () => {
  test("the reversal weight follows DANN's schedule", () => {
    expect([0, 0.1, 0.5].map((progress) => reversalAt(progress).toFixed(4))).toEqual(['0.0000', '0.4621', '0.9866'])
    expect(reversalAt(0, { ramp: 'fixed', weight: 0.3 })).toBe(0.3)
  })

  test("never reads the target's labels, says that it saw the scored samples, and pairs with its baseline", async () => {
    const { api, train, ended } = testService()
    const data = sines()
    const relabelled = { ...data, labels: data.labels.map((label, sample) => (sample < 60 ? label : (label + 1) % 3)) }
    const split = { by: 'cuts', cuts: [60], folds: 1 }
    const [run, twin] = await Promise.all(
      [data, relabelled].map((own) => train(quick(npyFolder(own), { task: 'adapt', split, runtime: { threads: 1 } }))),
    )
    expect(hashesOf(twin)).toEqual(hashesOf(run))
    expect(twin.summary).not.toEqual(run.summary)
    expect(codesOf(run)).toContain('adapted-on-scored')
    expect(await api.writeReport({ ids: [run.id] })).toContain('without their labels')
    const series = ['train/loss', 'train/sourceDomainLoss', 'train/targetDomainLoss']
    expect(csvRows(await api.readCurvesCsv({ ids: [run.id], series }))).toHaveLength(3 * 4)

    const baseline = await ended((await api.startBaseline({ id: run.id })).id)
    expect(baseline.settings.task).toEqual('classify')
    expect(baseline.settings.model).toEqual(run.settings.model)
    expect((await api.compareRuns({ ids: [run.id, baseline.id] })).pairs[0].difference).toBeTypeOf('number')
  })

  test('takes a separate target without labels, and groups as domains', async () => {
    const { train } = testService()
    const { signals } = sines({ seed: 5, samples: 20 })
    const rows = range(20).map((sample) => signals.subarray(32 * sample, 32 * sample + 32).join())
    const header = range(32).map((index) => `${index < 16 ? 'a' : 'b'}_${index % 16}`)
    const target = fileWith('new.csv', [header.join(), ...rows].join('\n'))
    const run = await train(quick(undefined, { task: 'adapt', adapt: { target, domains: 'groups' } }))
    expect(run.status).toEqual('finished')
    expect(run.target.samples).toEqual(20)
    expect(codesOf(run)).not.toContain('adapted-on-scored')
  })
})

test('with every augmentation, neither workers nor a resume change the weights', { tags: ['slow'] }, async () => {
  const { api, train, ended } = testService()
  const path = npyFolder(sines({ length: 32 }))
  const experiment = (steps, workers, methods = Object.keys(AUGMENTATIONS)) =>
    quick(path, {
      split: { folds: 1 },
      preprocess: { crop: 24 },
      augment: { methods },
      train: { steps, batch: 8, select: 'last' },
      runtime: { workers, threads: 1 },
    })
  const [whole, short, plain] = await Promise.all(
    [experiment(30, 0), experiment(13, 3), experiment(30, 0, ['flip'])].map(train),
  )
  const resumed = await ended((await api.resumeRun({ id: short.id, steps: 30 })).id)
  expect(hashesOf(resumed)).toEqual(hashesOf(whole))
  expect(hashesOf(plain)).not.toEqual(hashesOf(whole))
})

test('filtered recordings keep subjects apart, pair with unfiltered ones, and are predicted as they were scored', async () => {
  const { api, train } = testService()
  const recording = (seed) => {
    const { signals } = sines({ samples: 1, channels: 1, length: 640, seed })
    const values = signals.map((noise, at) => noise + Math.sin(at * (at < 320 ? 0.5 : 1.2)))
    return edfBytes({
      signals: [{ name: 'Cz', rate: 32, values }],
      annotations: [
        [0, 10, 'slow'],
        [10, 10, 'fast'],
      ],
    })
  }
  const names = ['sub-a_1', 'sub-a_2', 'sub-b_1', 'sub-b_2']
  const path = folderWith(Object.fromEntries(names.map((name, seed) => [`${name}.edf`, recording(seed)])))
  const data = { path, window: 1, subject: 'sub-{subject}_*' }
  const [filtered, plain] = await Promise.all(
    [{ filter: 'iir', bands: [1, 10] }, {}].map((preprocess) => train(quick(path, { data, preprocess }))),
  )
  expect(filtered.folds.map(({ heldOutGroups }) => heldOutGroups).sort()).toEqual([['a'], ['b']])
  expect(filtered.data.fingerprint).not.toBe(plain.data.fingerprint)
  expect((await api.compareRuns({ ids: [filtered.id, plain.id] })).pairs[0].difference).toBeTypeOf('number')

  const scored = csvRows(await api.readPredictions({ id: filtered.id })).filter(({ fold }) => fold === '0')
  const again = csvRows((await api.predict({ model: filtered.id, fold: 0, data: { path } })).csv)
  expect(largestGap(probabilitiesIn(scored.map(({ sample }) => again[sample])), probabilitiesIn(scored))).toBeLessThan(
    1e-5,
  )
})

test('the preview shows what a filter takes out', async () => {
  const { api } = testService()
  const path = npyFolder(sines({ length: 64, noise: 1 }))
  const preprocess = { filter: 'fft', bands: [0, 8], spectrum: 'stft' }
  const { frequencies, spectrum } = await api.previewSample({ experiment: { data: { path, rate: 64 }, preprocess } })
  expect(Math.max(...frequencies.before.slice(9))).toBeGreaterThan(0.1)
  expect(Math.max(...frequencies.after.slice(9))).toBeLessThan(1e-4)
  expect(spectrum.length).toBeGreaterThan(1)
})

describe('own code', () => {
  const example = readFileSync(join(ROOT, 'examples', 'own-code.ts'), 'utf8')
  const allow = async (api, source) => api.trustCode({ sha256: (await api.readCode(source)).sha256 })

  test(
    'runs only once it is allowed, here and at a colleague, and its hook is the same after a resume',
    { tags: ['slow'] },
    async () => {
      const { api, train, ended } = testService()
      const colleague = testService()
      const code = fileWith('mine.ts', example)
      const path = npyFolder()
      const experiment = (steps) => ({
        ...quick(path, { code, model: {}, split: { folds: 1 }, runtime: { threads: 1 } }),
        train: { steps, batch: 16, lr: 0.01, select: 'last' },
      })
      await expect(api.startRun(experiment(500))).rejects.toThrow('mine.ts is code that has not been allowed')
      await allow(api, { path: code })
      const whole = await train(experiment(500))
      expect(whole.settings.model.name).toEqual('custom')
      expect(whole.folds[0].endedBy).toEqual('its own hook')
      expect(whole.summary.accuracy.mean).toBeGreaterThan(0.9)

      const { id } = await train(experiment(whole.folds[0].steps - 5))
      await colleague.api.importRuns(await api.packRun({ id, path: scratch() }))
      await expect(colleague.api.resumeRun({ id, steps: 500, data: path })).rejects.toThrow('has not been allowed')
      await expect(colleague.api.exportRun({ id, format: 'onnx', path: scratch() })).rejects.toThrow(
        'has not been allowed',
      )
      expect((await colleague.api.readCode({ id })).text).toBe(example)

      const resumed = await ended((await api.resumeRun({ id, steps: 500 })).id)
      expect(resumed.folds[0].steps).toEqual(whole.folds[0].steps)
      expect(hashesOf(resumed)).toEqual(hashesOf(whole))
      await expect(api.exportRun({ id, format: 'onnx', path: scratch() })).resolves.toHaveProperty('path')
    },
  )

  test.each([
    ['export const model = (x) =>\n  x.(', 'bad.ts, line 2: Unexpected token'],
    [
      "import { ops } from 'foldwise'\nexport const model = (x) =>\n  ops.reshape(x, [5])",
      'bad.ts, line 3: reshape to [5]',
    ],
    ['export const model = () => 3', 'expected model to give features'],
    ["import left from 'left-pad'\nexport const model = left", '"left-pad" cannot be imported'],
    ['export const net = 1', 'exports no function named model, loss or hook'],
  ])('a fault is named before launch: %s', async (text, message) => {
    const { api } = testService()
    const code = fileWith('bad.ts', text)
    await allow(api, { path: code })
    await expect(api.planRun(quick(undefined, { code, model: {} }))).rejects.toThrow(message)
  })
})
