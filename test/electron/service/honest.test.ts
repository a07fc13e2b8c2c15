// What stands beside a score, and what is kept out of training for its sake.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { commandLine } from '../../support/cli'
import { csvRows, fileWith, folderWith, npyFolder, sines } from '../../support/data'
import { edfBytes } from '../../support/edf'
import { quick, warningsOf } from '../../support/runs'
import { testService } from '../../support/service'
import { scratch } from '../../support/setting'

const random = randomFor('honest')
const SIZE = 32
const partOf = ({ signals, labels, domains }, from, to, more = {}) =>
  npyFolder({
    signals: signals.slice(from * SIZE, to * SIZE),
    labels: labels.slice(from, to),
    domains: domains?.slice(from, to),
    shape: [to - from, 2, 16],
    ...more,
  })
const withTest = (path, test, split = {}) => quick(path, { data: { path, test }, split: { folds: 1, ...split } })
const learntFrom = ({ folds: [{ sizes }] }) => sizes.train + sizes.validation

describe('a fixed test set', () => {
  test('has its copies, also rounded ones, left out of training and of a refit', async () => {
    const { api, train, ended } = testService()
    const data = sines({ samples: 150, groups: 0, noise: 1 })
    const rounded = { ...data, signals: data.signals.map((value) => Number(value.toFixed(2))) }
    const path = partOf(data, 0, 120)
    const test = partOf(rounded, 100, 150)
    const run = await train(withTest(path, test))
    expect(run).toMatchObject({ leaks: [], folds: [{ sizes: { test: 50 } }] })
    expect(warningsOf(run)).toMatch(/20 samples \(100, 101.*left out of training/)
    expect(csvRows(await api.readSplits({ id: run.id })).map(({ sample }) => Number(sample))).toEqual(range(100))
    expect(learntFrom(await ended((await api.refitRun({ id: run.id })).id))).toBe(100)

    const allowed = await api.planRun(withTest(path, test, { allowLeaks: true }))
    expect(learntFrom(allowed)).toEqual(120)
    expect(allowed.leaks).toMatchObject([{ code: 'duplicates-across-folds' }])
  })

  test('has the windows that overlap its own left out', async () => {
    const values = range(1000).map(() => random.normal())
    const cut = (first, count) =>
      npyFolder({
        signals: Float32Array.from(
          range(count).flatMap((index) => values.slice(8 * (first + index), 8 * (first + index) + 32)),
        ),
        labels: Int32Array.from(range(count), (index) => Math.floor((first + index) / 10) % 2),
        shape: [count, 32],
      })
    const plan = await testService().api.planRun({ ...withTest(cut(0, 80), cut(80, 30)), train: { select: 'last' } })
    expect(learntFrom(plan)).toBe(77)
  })

  test('has its subjects left out, and is marked where that would leave nothing', async () => {
    const { api } = testService()
    const path = npyFolder(sines())
    const other = sines({ seed: 1 })
    const some = await api.planRun(withTest(path, partOf(other, 0, 6)))
    expect(learntFrom(some)).toEqual(72)
    expect(some.leaks).toEqual([])
    expect((await api.planRun(withTest(path, npyFolder(other)))).leaks).toMatchObject([{ code: 'group-on-both-sides' }])
  })

  test('has its subjects found as those of the training data are, though each comes once', async () => {
    const nameOf = (person, take) => `k${'abcdefgh'[person]}_${take}`
    const all = range(8).flatMap((person) => range(3).map((take) => [person, take]))
    const table = (samples) =>
      fileWith(
        'a.csv',
        ['name,label,x', ...samples.map(([person, take]) => [nameOf(person, take), person % 2, random.normal()])].join(
          '\n',
        ),
      )
    const folder = (samples) =>
      folderWith(
        Object.fromEntries(
          samples.map(([person, take]) => [
            `${'ab'[person % 2]}/${nameOf(person, take)}.csv`,
            ['x', ...range(8).map(() => random.normal())].join('\n'),
          ]),
        ),
      )
    for (const write of [table, folder]) {
      const plan = await testService().api.planRun(
        withTest(
          write(all),
          write([
            [0, 9],
            [1, 9],
          ]),
        ),
      )
      expect(learntFrom(plan)).toEqual(18)
      expect(plan.leaks).toEqual([])
    }
  })

  test(
    'is read like the training data, as new data is: in its columns, its unit and its letter case',
    { tags: ['slow'] },
    async () => {
      const { api, train } = testService()
      const table = (rows, first, names) => {
        const line = (row) =>
          [first + (row % 6), names[row % 2], row % 2, random.normal() + 4 * (row % 2), random.normal()].join()
        return fileWith('a.csv', ['subj,label,code,x,y1', ...range(rows).map(line)].join('\n'))
      }
      const test = table(6, 10, ['Rest', 'WALK'])
      const run = await train(withTest(table(60, 0, ['rest', 'walk']), test))
      expect(run).toMatchObject({ status: 'finished', classes: ['rest', 'walk'], test: { length: 2 } })
      const { path } = await api.exportRun({ id: run.id, format: 'tfjs', path: scratch() })
      expect(await api.predict({ model: path, data: { path: test } })).toMatchObject({ samples: 6, labelled: 6 })

      const waves = range(8).map(() => range(32).map(() => Math.round(random.normal())))
      const folder = (unit, factor, first) =>
        folderWith(
          Object.fromEntries(
            range(4).map((at) => [
              `${'ab'[at % 2]}/${at}.edf`,
              edfBytes({
                signals: [{ name: 'Fz', rate: 8, unit, values: waves[first + at].map((value) => factor * value) }],
              }),
            ]),
          ),
        )
      const { id } = await train(
        quick(undefined, { data: { path: folder('uV', 10, 0), window: 1 }, train: { epochs: 1, select: 'last' } }),
      )
      const [inMicro, inMilli] = await Promise.all(
        [folder('uV', 10, 4), folder('mV', 0.01, 4)].map((own) => api.predict({ model: id, data: { path: own } })),
      )
      expect(inMilli.csv).toBe(inMicro.csv)
    },
  )
})

test('a split that was asked to leak has its score marked wherever that appears', { tags: ['slow'] }, async () => {
  const cli = commandLine()
  const { api, train } = testService({ home: cli.home })
  const leaky = quick(undefined, { split: { folds: 2, by: 'random' } })
  const [run, other] = await Promise.all([train(leaky), train({ ...leaky, seed: 1 })])
  const marked = { leaks: [{ code: 'group-on-both-sides' }] }
  expect(run).toMatchObject(marked)
  expect((await api.listRuns({})).runs).toMatchObject([marked, marked])
  expect(await api.compareRuns({ ids: [run.id, other.id] })).toMatchObject({
    runs: [marked, marked],
    verdict: expect.stringContaining('is leaky'),
  })
  for (const format of ['html', 'markdown', 'latex', 'csv']) {
    expect(await api.writeReport({ ids: [run.id], format })).toContain('leaky')
  }
  const { path, manifest } = await api.exportRun({ id: run.id, format: 'tfjs', path: scratch() })
  expect(manifest.score).toMatchObject(marked)
  expect(readFileSync(join(path, 'README.md'), 'utf8')).toMatch(/Accuracy \|.*\(leaky\) \| 0.333/)
  for (const command of [['list'], ['show', run.id], ['results', run.id]]) {
    expect((await cli.run(command)).stdout).toContain('(leaky)')
  }
  expect(await api.planSweep({ ...leaky, sweep: { vary: { 'train.lr': [0.1, 0.01] } } })).toMatchObject({
    plan: marked,
  })
})

test('a run has its chance level, and says when it cannot be told from that', async () => {
  const { train } = testService()
  const data = sines({ samples: 200, classes: 2, groups: 10 })
  const unrelated = data.labels.map((_, sample) => Number(sample >= 160))
  const [blind, seeing] = await Promise.all(
    [unrelated, data.labels].map((labels) => train(quick(npyFolder({ ...data, labels })))),
  )
  // The loss is the entropy of 0.8 and 0.2, by SciPy.
  expect(blind).toMatchObject({
    beatsChance: false,
    chance: { accuracy: 0.8, balancedAccuracy: 0.5, kappa: 0, loss: expect.closeTo(0.500402, 6) },
  })
  expect(seeing).toMatchObject({ beatsChance: true, chance: { accuracy: 0.5 } })
})

test('with one model a side, two trained models differ and no method is better', async () => {
  const { api, train } = testService()
  const fixed = withTest(npyFolder(sines({ groups: 0 })), npyFolder(sines({ groups: 0, seed: 1 })))
  const runs = await Promise.all([0.003, 1e-9].map((lr) => train({ ...fixed, train: { ...fixed.train, lr } })))
  const { verdict, toRepeat, pairs } = await api.compareRuns({ ids: runs.map(({ id }) => id) })
  expect(verdict).toMatch(/^These two trained models differ.*split.repeats: 5/)
  expect(verdict).not.toContain('better')
  expect({ toRepeat, pairs }).toMatchObject({ toRepeat: { length: 2 }, pairs: [{ models: [1, 1] }] })
})

test('inspect gives each column its role, and each sample its origin', async () => {
  const cli = commandLine()
  const rows = range(8).map((row) => `P1_ses2,${row / 2},${random.normal()},a`)
  const path = fileWith('day.csv', ['subj,time,x,label', ...rows].join('\n'))
  const { columns } = await cli.json('inspect', path, '--window', '2', '--roles', 'x=signal')
  expect(columns).toContainEqual({ name: 'subj', role: 'subject', why: 'By its name.' })
  expect(columns).toContainEqual({ name: 'x', role: 'signal', why: 'Set in data.roles.' })
  expect(csvRows((await cli.run(['inspect', path, '--window', '2', '--samples'])).stdout)).toMatchObject([
    { session: 'ses2', recording: 'day.csv', start: '0', end: '2' },
    { session: 'ses2', recording: 'day.csv', start: '2', end: '4' },
  ])
})

test('a feature is not drowned by one in larger units, in the run or in its export', { tags: ['slow'] }, async () => {
  const line = (row) =>
    [250_000 + 80_000 * random.normal(), 1 + 0.6 * (row % 2) + 0.1 * random.normal(), row % 2].join()
  const path = fileWith('a.csv', ['platelets,creatinine,label', ...range(200).map(line)].join('\n'))
  const cli = commandLine()
  const run = await cli.train({ data: { path }, model: { name: 'mlp' }, split: { folds: 2 } })
  expect(run.settings.preprocess.normalize).toBe('per-feature')
  expect(run.summary.accuracy.mean).toBeGreaterThan(0.95)
  const folder = join(scratch(), 'model')
  await cli.json('export', run.id, '--out', folder)
  const predicted = csvRows((await cli.run(['predict', folder, path])).stdout)
  expect(predicted.filter((own, row) => own.predicted === String(row % 2)).length).toBeGreaterThan(190)
})

describe('classes that each occur in one file', () => {
  const recording = () =>
    edfBytes({ signals: [{ name: 'Cz', rate: 16, values: Float32Array.from(range(640), () => random.normal()) }] })
  const study = (...names) => folderWith(Object.fromEntries(names.map((name) => [`${name}.edf`, recording()])))
  const path = () => study('rest/calm', 'task/busy')

  test('are refused, since each fold would be scored on what it has never seen', async () => {
    const { api } = testService()
    const data = { path: path(), window: 1 }
    await expect(api.planRun({ data })).rejects.toThrow(/"rest", "task" occurs in one file only.*split.by: none/)
    expect((await api.planRun({ data, split: { by: 'group' } })).folds).toHaveLength(2)
    expect((await api.planRun({ data, task: 'autoencode' })).folds).toHaveLength(2)
    expect(await api.planRun({ data, split: { by: 'none' } })).toMatchObject({
      leaks: [],
      folds: [{ sizes: { heldOut: 0 } }],
    })
  })

  test('are all learnt, and all validated, beside a fixed test set', async () => {
    const { api, train } = testService()
    const data = { path: path(), test: study('rest/still', 'task/active'), window: 1 }
    const run = await train({ data, model: { name: 'mlp' }, train: { epochs: 1 } })
    expect(run).toMatchObject({ leaks: [], folds: [{ sizes: { test: 80 } }] })
    const parts = csvRows(await api.readSplits({ id: run.id })).map(
      ({ sample, role }) => `${role} ${Math.floor(sample / 40)}`,
    )
    expect(new Set(parts)).toEqual(new Set(['train 0', 'train 1', 'validation 0', 'validation 1']))
    await expect(api.planRun({ data, split: { folds: 2 } })).rejects.toThrow('Leave split.folds out')
  })

  test('leave the others their score, where they are few', async () => {
    const data = { path: study('rest/calm', 'rest/still', 'task/busy', 'task/active', 'odd/rare'), window: 1 }
    expect((await testService().api.planRun({ data })).folds).toHaveLength(5)
  })
})
