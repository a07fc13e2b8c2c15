import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { sha256OfFile } from '#electron/files/disk'
import { median } from '#shared/arrays'
import { EXPORT_FORMATS } from '#shared/runs/export'
import { specOf, TASK_NAMES } from '#shared/tasks/index'
import { commandLine } from '../../support/cli'
import { csvRows, npyFolder, sines } from '../../support/data'
import { briefExperiment } from '../../support/families'
import { largestGap, probabilitiesIn, quick } from '../../support/runs'
import { testService } from '../../support/service'
import { lacksNative, scratch } from '../../support/setting'

const newFolder = () => join(scratch(), 'export')

describe.skipIf(lacksNative())('an export', () => {
  // The other tasks need other data, and have the same check beside their other tests.
  const tasks = TASK_NAMES.filter(
    (task) => specOf({ task }).dataset === 'signals' && specOf({ task }).learns !== 'targets',
  )
  test.each(tasks)('of the task %s gives the scored predictions in every format', { tags: ['slow'] }, async (task) => {
    const { api, train } = testService()
    const preprocess = { filter: 'iir', bands: [2, 30], crop: 30, ...(task === 'classify' && { spectrum: 'stft' }) }
    const experiment = briefExperiment('mlp', { task, preprocess, model: {}, augment: { methods: ['white'] } })
    const { id } = await train(experiment)
    const scored = csvRows(await api.readPredictions({ id })).filter(({ fold }) => fold === '1')
    await Promise.all(
      Object.keys(EXPORT_FORMATS).map(async (format) => {
        const { path } = await api.exportRun({ id, fold: 1, format, path: newFolder() })
        const rows = csvRows((await api.predict({ model: path, data: experiment.data })).csv)
        const same = scored.map(({ sample }) => rows[sample])
        expect(largestGap(probabilitiesIn(same), probabilitiesIn(scored)), format).toBeLessThan(1e-4)
      }),
    )
  })

  test('is by default the mean of the folds, and says what it is, takes and scored', async () => {
    const { api, train } = testService()
    const { id, settings, summary } = await train(quick())
    const request = { id, format: 'onnx', path: newFolder(), samplingRate: 250, channelNames: ['left', 'right'] }
    const { path, manifest } = await api.exportRun(request)
    const predict = async (choice) =>
      probabilitiesIn(csvRows((await api.predict({ ...choice, data: { path: settings.data.path } })).csv))
    const [exported, first, second] = await Promise.all(
      [{ model: path }, { model: id, fold: 0 }, { model: id, fold: 1 }].map(predict),
    )
    expect(
      largestGap(
        exported,
        first.map((value, index) => (value + second[index]) / 2),
      ),
    ).toBeLessThan(1e-5)
    expect(largestGap(first, second)).toBeGreaterThan(0.01)

    expect(readdirSync(path)).toEqual(['README.md', 'examples.json', 'manifest.json', 'model.onnx'])
    expect(manifest).toMatchObject({
      model: { kind: 'average', folds: [0, 1] },
      classes: ['0', '1', '2'],
      input: { shape: [null, 2, 16], channelOrder: ['left', 'right'], samplingRate: 250 },
      preprocessing: { inside: [expect.stringContaining('standardises')], outside: [] },
      score: { summary, measured: expect.stringMatching(/2 held-out folds by group.*was not scored itself/) },
    })
    expect(readFileSync(join(path, 'manifest.json'), 'utf8')).not.toContain(settings.data.path)
  })

  test('z-scores flat, tiny and offset samples as training does', { tags: ['slow'] }, async () => {
    const { api, train } = testService()
    const { id } = await train(quick(undefined, { preprocess: { normalize: 'z-score' } }))
    const data = sines({ samples: 4 })
    const changes = [() => 7.3, (value) => 1e-20 * value, (value) => 30_000 + value, (value) => 1e30 * value]
    const path = npyFolder({ ...data, signals: data.signals.map((value, at) => changes[Math.floor(at / 32)](value)) })
    const predict = async (model) => probabilitiesIn(csvRows((await api.predict({ model, data: { path } })).csv))
    for (const format of Object.keys(EXPORT_FORMATS)) {
      const exported = await api.exportRun({ id, format, path: newFolder() })
      expect(largestGap(...(await Promise.all([exported.path, id].map(predict)))), format).toBeLessThan(1e-4)
    }
  })

  test("of a refit trains on everything for the folds' median best epochs, once", { tags: ['slow'] }, async () => {
    const cli = commandLine()
    const run = await cli.train(quick(undefined, { split: { folds: 3 }, train: { epochs: 6, batch: 200 } }))
    const exportRefit = () => cli.json('export', run.id, '--refit', '--out', newFolder())
    const { manifest } = await exportRefit()
    const again = await exportRefit()
    const refit = await cli.json('show', manifest.run)
    expect(refit.folds).toMatchObject([
      {
        sizes: { train: 120, heldOut: 0 },
        steps: median(run.folds.map(({ selectedStep }) => selectedStep)),
        metrics: null,
      },
    ])
    expect(manifest.model.kind).toEqual('refit')
    expect(manifest.score.summary).toEqual(run.summary)
    expect(again.manifest.run).toEqual(refit.id)
    expect(manifest.score.measured).toContain('The refit has no part in it')
  })

  test('leaves nothing when it fails, and replaces nothing', async () => {
    const { api, train, home } = testService()
    const { id } = await train(quick())
    const parent = scratch()
    mkdirSync(join(parent, 'taken'))
    writeFileSync(join(parent, 'taken', 'notes.txt'), 'mine')
    await expect(api.exportRun({ id, format: 'onnx', path: join(parent, 'taken') })).rejects.toThrow('is there already')

    const withoutTensorflow = testService({ home, env: { FOLDWISE_CACHE: scratch() } }).api
    await expect(withoutTensorflow.exportRun({ id, format: 'savedmodel', path: join(parent, 'a') })).rejects.toThrow(
      'cannot be checked or run without native TensorFlow',
    )
    writeFileSync(join(home, 'runs', id, 'folds', '1', 'weights.safetensors'), 'damaged')
    await expect(api.exportRun({ id, format: 'tfjs', path: join(parent, 'b') })).rejects.toThrow(
      /weights.safetensors is damaged/,
    )
    expect(readdirSync(parent, { recursive: true })).toEqual(['taken', join('taken', 'notes.txt')])
    const last = await withoutTensorflow.exportRun({
      id,
      fold: 1,
      checkpoint: 'last',
      format: 'tfjs',
      path: join(parent, 'c'),
    })
    expect(existsSync(join(last.path, 'model.json'))).toBe(true)
  })

  test('is not run if it was altered', async () => {
    const { api, train } = testService()
    const { id, settings } = await train(quick())
    const { path, manifest } = await api.exportRun({ id, format: 'savedmodel', path: newFolder() })
    const copy = newFolder()
    cpSync(path, copy, { recursive: true })
    const file = join(copy, 'saved_model.pb')
    writeFileSync(file, readFileSync(file, 'latin1').replaceAll('Tanh', 'Sinh'), 'latin1')
    const predict = () => api.predict({ model: copy, data: { path: settings.data.path } })
    await expect(predict()).rejects.toThrow('does not match its checksum')
    writeFileSync(
      join(copy, 'manifest.json'),
      JSON.stringify({ ...manifest, files: { 'saved_model.pb': sha256OfFile(file) } }),
    )
    await expect(predict()).rejects.toThrow('has the op "Sinh", which Foldwise never exports')
    writeFileSync(join(copy, 'manifest.json'), JSON.stringify({ ...manifest, foldwiseExport: 99 }))
    await expect(predict()).rejects.toThrow('newer Foldwise')
  })
})
