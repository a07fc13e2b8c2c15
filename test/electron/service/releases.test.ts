// What users stored with any release opens, whole, in this one.
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { openSqlite } from '#electron/store/sqlite'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { csvRows, fileWith } from '../../support/data'
import { testService } from '../../support/service'
import { RELEASES, storedBy } from '../../support/releases'
import { largestGap, probabilitiesIn, quick } from '../../support/runs'
import { lacksNative, scratch } from '../../support/setting'

const gapBetween = (...tables) => largestGap(...tables.map((csv) => probabilitiesIn(csvRows(csv))))

describe.skipIf(lacksNative()).each(RELEASES)('what release %s stored', (release) => {
  test('opens with every run, curve and prediction, and compares as it did', async () => {
    const { home, expected } = storedBy(release)
    const { api } = testService({ home })
    const { id } = expected.finished
    for (const run of [expected.finished, ...expected.others]) {
      expect(await api.readRun({ id: run.id })).toMatchObject(run)
    }
    expect(await api.readRun({ id })).toMatchObject({ chance: { accuracy: expect.any(Number) }, leaks: [] })
    expect(await api.readSweep({ id: expected.sweep.id })).toMatchObject(expected.sweep)
    expect(await api.readPredictions({ id })).toBe(expected.predictions)
    expect(await api.readCurvesCsv({ ids: [id], series: ['step/loss', 'train/accuracy'] })).toBe(expected.curves)
    expect(await api.readNorms({ id, fold: 0 })).not.toEqual([])
    expect((await api.compareRuns({ ids: [id, expected.sweep.trials[0].id] })).pairs).toMatchObject(expected.pairs)
  })

  test('has an interrupted run that goes on from its checkpoint, to the score of an unbroken one', async () => {
    const { home, expected } = storedBy(release)
    const { api, ended } = testService({ home })
    const id = expected.interrupted
    expect(await api.readRun({ id })).toMatchObject({ status: 'interrupted', finishedFolds: 1 })
    await api.resumeRun({ id })
    const { status, folds } = await ended(id)
    expect(status).toBe('finished')
    expect((await api.readLog({ id })).map(({ text }) => text)).toContainEqual(expect.stringMatching(/^Going on from/))
    // Another processor may round otherwise.
    expect(folds[1].metrics.loss).toBeCloseTo(expected.finished.folds[1].metrics.loss, 2)
  })

  test('has finished runs of each task that train on, with their data in a new place', async () => {
    const { at, home, expected } = storedBy(release)
    const { api, ended } = testService({ home })
    const [volumes, conversations] = expected.others.filter(({ kind }) => kind === 'trained')
    await api.resumeRun({ id: volumes.id, steps: 6, data: at('volumes') })
    await api.resumeRun({ id: conversations.id, steps: 6, data: at('orders.ses') })
    for (const { id } of [volumes, conversations]) {
      expect(await ended(id)).toMatchObject({ status: 'finished', folds: [{ steps: 6 }, { steps: 6 }] })
    }
  })

  test('predicts the same from its run, its pack and its export', async () => {
    const { at, home, expected } = storedBy(release)
    const own = testService({ home }).api
    const other = testService().api
    const { runs } = await other.importRuns({ path: at('finished.foldwise') })
    expect(runs[0]).toMatchObject({ summary: expected.finished.summary, tags: ['fixture'] })
    const data = { path: at('signals.csv') }
    for (const [api, model] of [
      [own, expected.finished.id],
      [other, runs[0].id],
      [other, at('exported')],
    ]) {
      expect(gapBetween((await api.predict({ model, data })).csv, expected.predicted)).toBeLessThan(1e-5)
    }
    const { path } = await own.exportRun({ id: expected.finished.id, format: 'tfjs', path: scratch() })
    expect(gapBetween((await own.predict({ model: path, data })).csv, expected.predicted)).toBeLessThan(1e-5)
  })

  test('has a checkpoint that warm-starts a new run', async () => {
    const { at } = storedBy(release)
    const { status, warmStart } = await testService().train({
      data: { path: at('signals.csv') },
      split: { folds: 1 },
      model: { name: 'eegnet' },
      train: { steps: 2 },
      warmStart: { from: at('checkpoint.safetensors') },
    })
    expect(status).toBe('finished')
    expect(warmStart.loaded).not.toEqual([])
    expect(warmStart.skipped).toEqual([])
  })
})

test('a run of 0.1.0 on columns that are now no signal goes on, and predicts, as it read them', async () => {
  const { api, train, ended, home } = testService()
  const random = randomFor('earlier')
  const text = ['subj,label,x', ...range(40).map((row) => [row >> 2, row % 2, random.normal()])].join('\n')
  const { id, data } = await train(quick(undefined, { data: { path: fileWith('a.csv', text), literal: true } }))
  const db = openSqlite(join(home, 'foldwise.db'))
  db.exec(`UPDATE run_record SET record = json_remove(record, '$.data.conventions', '$.settings.data.literal')`)
  db.close()

  const moved = fileWith('moved.csv', text)
  await api.resumeRun({ id, epochs: 5, data: moved })
  expect(await ended(id)).toMatchObject({ status: 'finished', data: { fingerprint: data.fingerprint, length: 2 } })
  expect(await api.predict({ model: id, data: { path: moved } })).toMatchObject({ samples: 40 })
})
