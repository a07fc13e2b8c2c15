import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readNpy } from '#electron/files/npy'
import { mean } from '#shared/arrays'
import { commandLine, experimentFile } from '../../support/cli'
import { suggesting } from '../../support/conversations'
import { csvRows, fileWith, labelledTable, multilabelTable, npyFolder, sines } from '../../support/data'
import { codesOf, quick } from '../../support/runs'
import { testService } from '../../support/service'
import { scratch } from '../../support/setting'

const textIn = (folder, name) => readFileSync(join(folder, name), 'utf8')
const write = (api, experiment, more) => api.writeWindows({ experiment, path: join(scratch(), 'out'), ...more })

/** As a script would, from the folder's files alone. Every fourth sample is taken for class 0. */
function predictionsFrom(folder) {
  const samples = csvRows(textIn(folder, 'samples.csv'))
  const rows = csvRows(textIn(folder, 'splits.csv'))
    .filter(({ role }) => role === 'test')
    .map(({ sample, repeat, fold }) => {
      const { label } = samples[sample]
      return [sample, repeat, fold, label, sample % 4 ? label : 0].join()
    })
  return fileWith('theirs.csv', ['sample,repeat,fold,truth,predicted', ...rows].join('\n'))
}

test('samples and folds go out and predictions come back with no run, and pair with a later one', async () => {
  const cli = commandLine()
  const data = sines()
  const file = experimentFile(quick(npyFolder(data)))
  const changes = ['--set', 'split.seed=7', '--set', 'split.folds=3']
  const written = await cli.json('windows', file, '--out', join(scratch(), 'out'), ...changes)
  const { path } = written
  expect(written).toMatchObject({ folds: 3, classes: ['0', '1', '2'], parts: [{ shape: data.shape }], applied: [] })
  expect(written.notApplied).toEqual([expect.stringContaining('normalisation')])
  expect({ path, ...JSON.parse(textIn(path, 'windows.json')) }).toEqual(written)
  expect(readNpy(join(path, 'signals.npy'), '<f4')).toEqual(data.signals)
  expect(readNpy(join(path, 'labels.npy'), '<i4')).toEqual(data.labels)
  expect(readNpy(join(path, 'subjects.npy'), '<i4')).toEqual(data.domains)
  expect((await cli.run(['splits', file, ...changes])).stdout).toBe(textIn(path, 'splits.csv'))

  const [theirs] = await cli.json('import', predictionsFrom(path), '--like', path)
  // Of the 30 that are taken for class 0, 10 are of it.
  expect(theirs).toMatchObject({ kind: 'predictions', pooled: { metrics: { accuracy: expect.closeTo(100 / 120) } } })

  const { api, train } = testService({ home: cli.home })
  const ours = await train(quick(npyFolder(data), { split: { folds: 3, seed: 7 } }))
  expect(await api.readSplits({ id: ours.id })).toBe(textIn(path, 'splits.csv'))
  expect((await api.compareRuns({ ids: [ours.id, theirs.id] })).pairs).toMatchObject([
    { difference: expect.closeTo(ours.summary.accuracy.mean - theirs.summary.accuracy.mean) },
  ])
})

test("a normalisation is fitted only for a fold that is named, and on that fold's training samples", async () => {
  const { api } = testService()
  const data = sines({ channels: 1 })
  const shifted = data.signals.map((value, at) => value + 10 * data.domains[Math.floor(at / 16)] ** 2)
  const experiment = quick(npyFolder({ ...data, signals: shifted }), { preprocess: { crop: 16 } })
  const { path, notApplied } = await write(api, experiment, { fold: 1 })
  const values = readNpy(join(path, 'signals.npy'), '<f4')
  const splits = csvRows(textIn(path, 'splits.csv'))
  const valuesOf = (wanted) =>
    splits.flatMap(({ sample, role }) => (role === wanted ? [...values.subarray(16 * sample).slice(0, 16)] : []))
  expect(notApplied).toEqual([])
  expect(new Set(splits.map(({ fold }) => fold))).toEqual(new Set(['1']))
  expect(mean(valuesOf('train'))).toBeCloseTo(0, 4)
  expect(mean(valuesOf('train').map((value) => value ** 2))).toBeCloseTo(1, 4)
  expect(Math.abs(mean(valuesOf('test')))).toBeGreaterThan(0.1)

  await expect(write(api, experiment, { fold: 2 })).rejects.toThrow('There is no fold 2. The experiment has 2 folds')
  const before = readdirSync(path)
  await expect(api.writeWindows({ experiment, path })).rejects.toThrow('is there already')
  expect(readdirSync(path)).toEqual(before)
})

test(
  'a fixed test set gets a folder, and an import tells that the samples were aligned',
  { tags: 'slow' },
  async () => {
    const { api } = testService()
    const data = { path: npyFolder(), test: npyFolder(sines({ samples: 30, groups: 0, seed: 3 })) }
    const experiment = quick(undefined, { data, preprocess: { align: 'euclidean', crop: 8 } })
    const written = await write(api, experiment)
    expect(written).toMatchObject({
      parts: [{ shape: [120, 2, 8] }, { folder: 'test', shape: [30, 2, 8] }],
      applied: ['Euclidean alignment of each subject', 'cropping to the middle 8 points'],
    })
    expect(codesOf(written)).toContain('aligned-on-scored')
    const rows = csvRows(textIn(written.path, 'test/samples.csv')).map(({ sample, label }) => `${sample},${label}`)
    const path = fileWith('one.csv', ['sample,predicted', ...rows].join('\n'))
    const [theirs] = (await api.importRuns({ path, likeExperiment: experiment })).runs
    expect(theirs).toMatchObject({ foldCount: 1, summary: { accuracy: { mean: 1 } } })
    expect(codesOf(theirs)).toContain('aligned-on-scored')
  },
)

test('targets and sets of labels are written as numbers', { tags: 'slow' }, async () => {
  const { api } = testService()
  const ages = labelledTable('age', (random) => ({ cells: [(60 * random.uniform()).toFixed(2)], levels: [0, 1, 2] }))
  const measured = await write(api, { data: { path: ages, label: 'age' } })
  expect([...readNpy(join(measured.path, 'labels.npy'), '<f8')]).toEqual(
    csvRows(readFileSync(ages, 'utf8')).map(({ age }) => Number(age)),
  )
  const table = multilabelTable()
  const { path, classes } = await write(api, { data: { path: table } })
  expect([...readNpy(join(path, 'labels.npy'), '<f8')]).toEqual(
    csvRows(readFileSync(table, 'utf8')).flatMap(({ label }) => classes.map((name) => Number(label.includes(name)))),
  )
})

test('what does not fit is refused in words, and leaves nothing', { tags: 'slow' }, async () => {
  const cli = commandLine()
  const file = experimentFile(quick())
  const out = join(scratch(), 'out')
  const refusal = async (...args) => {
    const { status, stderr } = await cli.run(args)
    expect(status).toBe(2)
    return stderr
  }
  expect(await refusal('splits')).toContain("Name a run's id or an experiment's file")
  expect(await refusal('splits', 'absent.yaml')).toContain('absent.yaml')
  expect(await refusal('windows', experimentFile(suggesting()), '--out', out)).toContain('Only signals')
  expect(existsSync(out)).toBe(false)
  await cli.json('windows', file, '--out', out)
  expect(await refusal('import', predictionsFrom(out), '--like', file, '--set', 'split.seed=1')).toContain(
    'the experiment does not hold sample',
  )
  expect((await testService({ home: cli.home }).api.listRuns({})).runs).toEqual([])
})
