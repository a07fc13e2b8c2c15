// What every task that learns from a table of labelled signals has to do. A new one is tested by being run through it.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { isDecimal } from '#shared/csv'
import { EXPORT_FORMATS } from '#shared/runs/export'
import { isBetter, METRICS, metricsFor } from '#shared/scores/metrics'
import { csvRows, fileWith } from './data'
import { hashesOf } from './runs'
import { testService } from './service'
import { lacksNative, scratch } from './setting'

const KEYS = ['sample', 'repeat', 'fold', 'group']

const valuesIn = (row) => Object.entries(row).filter(([name]) => !KEYS.includes(name) && !name.startsWith('truth'))

/** For a run of one fold. */
export async function expectExportsToAgree(api, { id, settings, data }) {
  const { task } = settings
  const scored = csvRows(await api.readPredictions({ id }))
  expect(scored.length).toBeGreaterThan(0)
  const exported = Object.keys(EXPORT_FORMATS).map(
    async (format) => (await api.exportRun({ id, format, path: join(scratch(), 'model') })).path,
  )
  const check = async (model) => {
    const prediction = await api.predict({ model: await model, data: { path: settings.data.path } })
    const metrics = { [metricsFor({ task })[0]]: expect.any(Number) }
    expect(prediction).toMatchObject({ task, samples: data.samples, labelled: data.samples, metrics })
    const rows = csvRows(prediction.csv)
    for (const row of scored) {
      for (const [name, cell] of valuesIn(row)) {
        const found = rows[row.sample][name]
        if (isDecimal(cell)) expect(Math.abs(found - cell), name).toBeLessThan(1e-4 * Math.max(1, Math.abs(cell)))
        else expect(found, name).toBe(cell)
      }
    }
  }
  await Promise.all([id, ...exported].map(check))
}

/** `dataFor` gives an experiment's `data`, of a kind that the task is the default for. */
export function testTaskThroughout(task, dataFor) {
  const experimentFor = (more = {}) => ({
    data: dataFor(),
    model: { name: 'mlp' },
    split: { folds: 2 },
    train: { epochs: 30, batch: 16 },
    ...more,
  })
  const [main] = metricsFor({ task })

  describe.skipIf(lacksNative())(`the task ${task}`, () => {
    test('is chosen by the data, beats chance, and is compared, reported, imported and packed', async () => {
      const { api, train } = testService()
      const run = await train(experimentFor())
      const { id } = run
      expect(run).toMatchObject({ status: 'finished', settings: { task }, beatsChance: true, warnings: [] })
      expect(Object.keys(run.summary)).toEqual(metricsFor({ task }))
      expect(isBetter(main, run.summary[main].mean, run.chance[main])).toBe(true)
      const analysis = await api.analyseRun({ id })
      expect(analysis.pooled).toEqual(run.pooled)
      expect(analysis.groups.map(({ predictions }) => predictions)).toEqual([20, 20, 20, 20, 20, 20])
      expect(run.pooled.byClass.map(({ name }) => name)).toEqual(run.classes)

      const csv = await api.readPredictions({ id })
      const {
        runs: [imported],
      } = await api.importRuns({ path: fileWith('theirs.csv', csv), like: id })
      expect(imported).toMatchObject({ summary: run.summary, pooled: run.pooled, chance: run.chance, warnings: [] })
      expect(await api.readPredictions({ id: imported.id })).toBe(csv)

      const comparison = await api.compareRuns({ ids: [id, imported.id] })
      expect(comparison).toMatchObject({ metric: main, pairs: [{ difference: 0 }] })
      expect(comparison.runs[0].byGroup).toHaveLength(6)
      for (const format of ['html', 'markdown', 'latex']) {
        const report = await api.writeReport({ ids: [id, imported.id], format })
        expect(report).toContain(METRICS[main].title)
        expect(report).not.toMatch(/undefined|NaN|[Aa]ccuracy/)
      }

      const elsewhere = testService().api
      for (const own of [run, imported]) {
        const { path } = await api.packRun({ id: own.id, path: scratch() })
        const {
          runs: [unpacked],
        } = await elsewhere.importRuns({ path })
        expect(unpacked).toMatchObject({ summary: run.summary, pooled: run.pooled, beatsChance: true })
      }
    })

    test('resumes to the weights of an unbroken run, and exports what it scored', async () => {
      const { api, train, ended } = testService()
      const experiment = experimentFor({ split: { folds: 1 }, train: { epochs: 6, batch: 16 } })
      const [whole, { id }] = await Promise.all([
        train(experiment),
        train({ ...experiment, train: { epochs: 3, batch: 16 } }),
      ])
      await api.resumeRun({ id, epochs: 6 })
      const resumed = await ended(id)
      expect(hashesOf(resumed)).toEqual(hashesOf(whole))
      expect(resumed.pooled).toEqual(whole.pooled)

      await expectExportsToAgree(api, resumed)
    })

    test('is blended by default, beats chance, and exports what it scored', async () => {
      const { api, train } = testService()
      const run = await train({ data: dataFor(), split: { folds: 1 } })
      expect(run).toMatchObject({ status: 'finished', settings: { task, model: { name: 'auto' } } })
      expect(isBetter(main, run.summary[main].mean, run.chance[main])).toBe(true)
      expect(run.members.map(({ summary }) => Object.keys(summary))).toEqual([
        metricsFor({ task }),
        metricsFor({ task }),
      ])
      expect(await api.writeReport({ ids: [run.id], format: 'markdown' })).not.toMatch(
        /undefined|NaN|[Aa]ccuracy|epoch/,
      )
      await expectExportsToAgree(api, run)
    })

    test('is swept by its main metric on a fixed test set, and refitted', { tags: ['slow'] }, async () => {
      const { api, ended } = testService()
      const data = dataFor()
      const [header, ...lines] = readFileSync(data.path, 'utf8').split('\n')
      const partWith = (subjects) =>
        fileWith('part.csv', [header, ...lines.filter((line) => subjects.test(line))].join('\n'))
      const parts = { ...data, path: partWith(/^s[0-3]/), test: partWith(/^s[45]/) }
      const sweep = await api.startSweep(experimentFor({ data: parts, sweep: { vary: { 'train.lr': [1e-7, 1e-3] } } }))
      const [poor, good] = await Promise.all(sweep.trials.map(({ id }) => ended(id)))
      const swept = await api.readSweep({ id: sweep.id })
      expect(swept.design.metric).toBe(main)
      expect(swept.choices.map(({ trial }) => trial)).toEqual([good.id, good.id])
      const { pairs } = await api.compareRuns({ ids: [good.id, poor.id] })
      expect(pairs).toMatchObject([{ method: 'bootstrap', unit: 'groups', better: 1 }])

      const refit = await ended((await api.refitRun({ id: good.id })).id)
      expect(isBetter(main, refit.summary[main].mean, refit.chance[main])).toBe(true)
    })

    test('refuses to go on with targets that have been damaged', async () => {
      const { api, home, ended } = testService()
      const { id } = await api.startRun(experimentFor())
      await api.stopRun({ id })
      await ended(id)
      const path = join(home, 'runs', id, 'data', 'targets.npy')
      const bytes = readFileSync(path)
      bytes[bytes.length - 2] ^= 1
      writeFileSync(path, bytes)
      await expect(api.resumeRun({ id })).rejects.toThrow(`${path} is damaged`)
    })
  })
}
