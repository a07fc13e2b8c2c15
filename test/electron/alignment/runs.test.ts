import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readNpy } from '#electron/files/npy'
import { range, sum } from '#shared/arrays'
import { describeScore } from '#shared/runs/describe'
import { randomFor } from '#shared/random'
import { csvRows, fileWith, folderWith, npyFolder, sines } from '../../support/data'
import { edfBytes } from '../../support/edf'
import { codesOf, hashesOf, largestGap, probabilitiesIn, quick } from '../../support/runs'
import { testService } from '../../support/service'
import { scratch } from '../../support/setting'
import { shiftedSubjects } from '../../support/shifted-subjects'

const tangent = (path, align, more = {}) => ({
  data: { path },
  preprocess: { align },
  model: { name: 'tangent' },
  split: { folds: 2 },
  ...more,
})

test('re-centring finds what the gains hide, says so everywhere, and pairs with a run without it', async () => {
  const { api, train } = testService()
  const path = npyFolder(shiftedSubjects())
  const [plain, aligned] = await Promise.all(['none', 'riemannian'].map((align) => train(tangent(path, align))))
  expect(plain.summary.accuracy.mean).toBeLessThan(0.8)
  expect(aligned.summary.accuracy.mean).toBeGreaterThan(0.95)
  expect(codesOf(plain)).not.toContain('aligned-on-scored')
  expect(codesOf(aligned)).toContain('aligned-on-scored')
  expect(codesOf(aligned)).not.toContain('alignment-erases-label')
  expect(aligned.data.alignment).toEqual({ method: 'riemannian', by: 'subject' })
  expect(describeScore(aligned.settings)).toContain('uses the held-out samples without their labels')
  expect(await api.writeReport({ ids: [aligned.id], format: 'markdown' })).toMatch(
    /Zanini.*unlabelled data of held-out/,
  )
  expect((await api.compareRuns({ ids: [aligned.id, plain.id] })).pairs).toMatchObject([
    { difference: expect.closeTo(aligned.summary.accuracy.mean - plain.summary.accuracy.mean) },
  ])
  expect(await api.listDatasets({})).toHaveLength(1)
})

test('a plan warns where alignment can erase the label, and refuses what cannot be aligned', async () => {
  const { api } = testService()
  const data = shiftedSubjects()
  const plan = (changes, more) => api.planRun(tangent(npyFolder({ ...data, ...changes }), 'euclidean', more))
  expect((await plan({ labels: data.domains.map((subject) => subject % 2) })).warnings).toContainEqual({
    code: 'alignment-erases-label',
    message: expect.stringContaining('4 of the 4 subjects have only one label'),
  })
  await expect(plan({ domains: null })).rejects.toThrow('names none. Name their column with data.group')
  await expect(plan({ domains: data.domains.with(0, 9) })).rejects.toThrow(
    'needs at least 5 samples of each subject to estimate from, and "9" has 1 sample',
  )
  await expect(plan({}, { preprocess: { align: 'euclidean', alignBy: 'session' } })).rejects.toThrow(
    'aligns each session by itself',
  )
})

/** Three subjects on two days, each day at a level of its own. Class b raises the first feature. */
function sessionRows() {
  const random = randomFor('sessions')
  return range(72).map((row) => {
    const level = 100 * Math.floor(row / 12)
    const features = [1, 10, 1000].map((scale, at) =>
      (level + scale * (random.normal() + (at === 0 ? 6 * (row % 2) : 0))).toFixed(3),
    )
    return [`p${Math.floor(row / 24)}`, `day${Math.floor(row / 12) % 2}`, 'ab'[row % 2], ...features].join()
  })
}
const tableOf = (rows) => ({
  path: fileWith('table.csv', ['subject,session,label,alpha,pulse,load', ...rows].join('\n')),
})

test("a new table's sessions are standardised as those in training were", { tags: 'slow' }, async () => {
  const { api, train } = testService()
  const rows = sessionRows()
  const preprocess = { align: 'standardize', alignBy: 'session' }
  const { id } = await train({ data: tableOf(rows.slice(0, 48)), preprocess, model: { name: 'features' } })
  const { metrics, notes } = await api.predict({ model: id, data: tableOf(rows.slice(48)) })
  expect(notes.join()).toContain('"p2 / day0" has 12 samples, "p2 / day1" has 12 samples')
  expect(metrics.accuracy).toBeGreaterThan(0.9)
})

test('each session of a table of features is standardised by itself', async () => {
  const { api } = testService()
  const data = tableOf(sessionRows())
  const experiment = { data, preprocess: { align: 'standardize', alignBy: 'session' } }
  const { path } = await api.writeWindows({ experiment, path: join(scratch(), 'out') })
  const values = readNpy(join(path, 'signals.npy'), '<f4')
  for (const session of range(6)) {
    for (const feature of range(3)) {
      const own = range(12).map((row) => values[(12 * session + row) * 3 + feature])
      expect(sum(own)).toBeCloseTo(0, 3)
      expect(sum(own.map((value) => value ** 2))).toBeCloseTo(12, 3)
    }
  }
  await expect(api.planRun({ data, preprocess: { align: 'riemannian' } })).rejects.toThrow('a table of features')
})

test('the preview shows a sample on the common scale', async () => {
  const { api } = testService()
  const data = { path: npyFolder(shiftedSubjects()) }
  const preprocess = { align: 'riemannian', normalize: 'none' }
  const { before, after } = await api.previewSample({ experiment: { data, preprocess } })
  const peakOf = ({ channels }) => Math.max(...channels.flat())
  expect(peakOf(before)).toBeLessThan(1)
  expect(peakOf(after)).toBeGreaterThan(1.5)
})

test(
  'what overlaps a fixed test set is left out, though the two are aligned differently',
  { tags: 'slow' },
  async () => {
    const { api, train } = testService()
    const random = randomFor('overlap')
    const walk = range(4000).map(() => random.normal())
    const windows = (starts, subject) =>
      npyFolder({
        signals: Float32Array.from(starts.flatMap((start) => walk.slice(start, start + 64))),
        labels: Int32Array.from(starts, (_, sample) => sample % 2),
        domains: Int32Array.from(starts, (_, sample) => subject + Math.floor(sample / 20)),
        shape: [starts.length, 1, 64],
      })
    const data = {
      path: windows(
        range(40).map((sample) => 64 * sample),
        0,
      ),
      test: windows(
        range(10).map((sample) => 64 * (36 + sample) + 32),
        5,
      ),
    }
    const runs = await Promise.all(
      ['none', 'standardize'].map((align) => train(quick(undefined, { data, preprocess: { align } }))),
    )
    expect(codesOf(runs[1])).toContain('left-out-of-training')
    expect(await api.readSplits({ id: runs[1].id })).toBe(await api.readSplits({ id: runs[0].id }))
  },
)

test('a rerun, a resume, a refit and a warm start work after the copies are gone', { tags: 'slow' }, async () => {
  const { api, train, ended, home } = testService()
  const experiment = quick(npyFolder(shiftedSubjects()), {
    preprocess: { align: 'euclidean', filter: 'fir', bands: [5, 30] },
    train: { epochs: 2, batch: 16, select: 'last' },
  })
  experiment.data.rate = 100
  const longer = await train({ ...experiment, train: { ...experiment.train, epochs: 4 } })
  const first = await train(experiment)
  const afresh = async (start) => {
    rmSync(join(home, 'datasets'), { recursive: true })
    return ended((await start()).id)
  }
  expect(hashesOf(await afresh(() => api.rerunRun({ id: first.id })))).toEqual(hashesOf(first))
  expect(hashesOf(await afresh(() => api.resumeRun({ id: first.id, epochs: 4 })))).toEqual(hashesOf(longer))
  const refit = await afresh(() => api.refitRun({ id: first.id }))
  expect(refit).toMatchObject({ status: 'finished', data: { fingerprint: first.data.fingerprint } })

  const warm = { ...experiment, preprocess: {}, warmStart: { from: first.id } }
  expect(await train(warm)).toMatchObject({ status: 'finished' })
  await expect(api.planRun({ ...warm, split: { by: 'stratified', folds: 2 } })).rejects.toThrow('were trained on')
})

test.each(['regress', 'autoencode', 'adapt'])('the task %s trains on aligned data', { tags: 'slow' }, async (task) => {
  const { train } = testService()
  const data = { path: npyFolder(), ...(task === 'adapt' && { test: npyFolder(sines({ groups: 0, seed: 1 })) }) }
  const model = task === 'autoencode' ? {} : { name: 'mlp' }
  const run = await train(quick(undefined, { task, data, model, preprocess: { align: 'riemannian' } }))
  expect(run).toMatchObject({ status: 'finished', data: { alignment: { method: 'riemannian' } } })
  expect(run.data.fingerprint).not.toBe(run.data.unfiltered)
})

test('predict aligns each new person as training did, from a run and from its export', { tags: 'slow' }, async () => {
  const { api, train } = testService()
  const path = npyFolder(shiftedSubjects())
  const preprocess = { align: 'riemannian', filter: 'iir', bands: [5, 45] }
  const run = await train(tangent(path, undefined, { data: { path, rate: 100 }, preprocess }))
  const predict = (model, data, more) => api.predict({ model, data: { path: data }, ...more })

  const heldOut = csvRows(await api.readPredictions({ id: run.id })).filter(({ fold }) => fold === '0')
  const again = await predict(run.id, path, { fold: 0 })
  const rows = csvRows(again.csv)
  expect(largestGap(probabilitiesIn(heldOut.map(({ sample }) => rows[sample])), probabilitiesIn(heldOut))).toBeLessThan(
    1e-4,
  )
  expect(codesOf(again)).toContain('seen-in-training')

  const newcomer = npyFolder({ ...shiftedSubjects({ subjects: 1, first: 7 }), domains: null })
  const fromRun = await predict(run.id, newcomer)
  expect(fromRun.metrics.accuracy).toBeGreaterThan(0.9)
  expect(fromRun.notes.join()).toContain("all 24 samples together, as one subject's")
  const exported = await api.exportRun({ id: run.id, format: 'tfjs', path: join(scratch(), 'export') })
  const fromFolder = await predict(exported.path, newcomer)
  expect(largestGap(...[fromFolder, fromRun].map(({ csv }) => probabilitiesIn(csvRows(csv))))).toBeLessThan(1e-3)
  expect(exported.manifest.preprocessing.outside.join()).toMatch(/batch.*mean.*Butterworth.*Riemannian mean/)
  expect(exported.manifest.preprocessing.inside.join()).not.toContain('Butterworth')
  expect(readFileSync(join(exported.path, 'README.md'), 'utf8')).toContain("gather a batch of one subject's samples")

  await expect(predict(exported.path, npyFolder(shiftedSubjects({ subjects: 1, each: 3 })))).rejects.toThrow(
    'needs at least 5 samples of each subject to estimate from, and "0" has 3 samples',
  )
})

test("each new recording is aligned by itself, whatever another's gain", { tags: 'slow' }, async () => {
  const { api, train } = testService()
  const annotations = range(10).map((trial) => [4 * trial, 4, trial % 2 ? 'move' : 'rest'])
  function recording(seed, gain) {
    const random = randomFor('recording', seed)
    const signals = ['C3', 'C4'].map((name, channel) => ({
      name,
      rate: 32,
      values: range(40 * 32).map((point) => gain * (Math.floor(point / 128) % 2 === channel ? 3 : 1) * random.normal()),
    }))
    return edfBytes({ signals, annotations })
  }
  const path = folderWith(Object.fromEntries(range(4).map((own) => [`sub-0${own}.edf`, recording(own, 1 + 5 * own)])))
  const run = await train(tangent(path, 'euclidean', { data: { path, window: 1 } }))
  const predict = async (files) => api.predict({ model: run.id, data: { path: folderWith(files) } })
  const alone = await predict({ 'anna.edf': recording(8, 2) })
  const together = await predict({ 'anna.edf': recording(8, 2), 'ben.edf': recording(9, 20) })
  const [first, both] = [alone, together].map(({ csv }) => probabilitiesIn(csvRows(csv)))
  expect(both.slice(0, first.length)).toEqual(first)
  expect(together.metrics.accuracy).toBeGreaterThan(0.95)
})
