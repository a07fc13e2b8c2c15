// A clone has what the user chose, and works the rest out anew.
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { choicesOf } from '#electron/service/planning/choices'
import { openSqlite } from '#electron/store/sqlite'
import { withValue } from '#shared/experiment/settings'
import { suggesting } from '../../support/conversations'
import { npyFolder } from '../../support/data'
import { RELEASES, storedBy } from '../../support/releases'
import { quick } from '../../support/runs'
import { testService } from '../../support/service'
import { lacksNative, scratch } from '../../support/setting'
import { volumeFolder } from '../../support/volumes'

const withAdadelta = (choices) => withValue(choices, 'train.optimizer', 'adadelta')

/** Its runs are made, and wait in the queue. */
async function pausedService() {
  const service = testService()
  await service.api.pauseQueue({})
  return service
}

function storedRecord(home, id) {
  const db = openSqlite(join(home, 'foldwise.db'))
  const { record, runtime } = db.prepare('SELECT record, runtime FROM run_record WHERE run = ?').get(id)
  db.close()
  return { ...JSON.parse(record), runtime: JSON.parse(runtime) }
}

describe.skipIf(lacksNative())("a run's choices", () => {
  test('give Adadelta its own rate, on the same folds, unless the rate was chosen', async () => {
    const { api } = await pausedService()
    const asked = { data: { path: npyFolder() }, model: { name: 'mlp' }, split: { seed: 7 }, seed: 3 }
    const run = await api.startRun({ ...asked, name: 'first' })
    const choices = await api.readChoices({ id: run.id })
    expect(choices).toEqual(asked)
    const clone = await api.startRun(withAdadelta(choices))
    expect(clone.settings).toMatchObject({ train: { lr: 1 }, seed: 3 })
    expect(await api.readSplits({ id: clone.id })).toBe(await api.readSplits({ id: run.id }))

    const pinned = await api.startRun({ ...asked, train: { lr: run.settings.train.lr } })
    expect(await api.readChoices({ id: pinned.id })).toMatchObject({ train: { lr: 0.001 } })
  })

  test('of a trial are the sweep’s and its own', async () => {
    const { api } = await pausedService()
    const { trials } = await api.startSweep({ ...quick(), sweep: { vary: { 'train.batch': [8, 32] } } })
    const { train } = await api.readChoices({ id: trials.find(({ name }) => name === 'batch=8').id })
    expect(train).toMatchObject({ batch: 8, epochs: 4 })
    expect(train).not.toHaveProperty('lr')
  })

  test('go with a resume, a rerun, a refit and a pack', { tags: 'slow' }, async () => {
    const { api, train, ended } = testService()
    // A rate at its default is what only the record can tell from an automatic one.
    const asked = quick(undefined, { train: { epochs: 1, lr: 0.001 } })
    const { id } = await train(asked)
    await ended((await api.resumeRun({ id, epochs: 2 })).id)
    const expected = withValue(asked, 'train.epochs', 2)
    const path = join(scratch(), 'run.foldwise')
    await api.packRun({ id, path })
    for (const made of [{ id }, await api.rerunRun({ id }), await api.refitRun({ id })]) {
      expect(await api.readChoices({ id: made.id })).toEqual(expected)
    }
    const elsewhere = testService().api
    expect(await elsewhere.readChoices({ id: (await elsewhere.importRuns({ path })).runs[0].id })).toEqual(expected)
  })

  test('are worked out for a run that has no record of them', { tags: 'slow' }, async () => {
    const { api, home } = await pausedService()
    const data = { path: npyFolder() }
    const task = 'classify'
    for (const asked of [
      { task, data },
      { task, data, model: { name: 'mlp' }, split: { folds: 3 }, seed: 2 },
      {
        task,
        data,
        model: { name: 'fcn' },
        train: { optimizer: 'adadelta', steps: 9 },
        split: { by: 'random', folds: 2 },
      },
      { task, data, model: { name: 'light' }, train: { optimizer: 'sgd', lr: 0.5 }, schedule: { name: 'step' } },
      { task: 'adapt', data, model: { name: 'mlp' }, adapt: { weight: 0.5 } },
      { data: { path: volumeFolder() }, train: { epochs: 3 } },
      { data: suggesting().data, model: { name: 'flat_gru' } },
    ]) {
      const record = storedRecord(home, (await api.startRun(asked)).id)
      expect.soft(choicesOf({ ...record, chosen: undefined })).toEqual(asked)
    }
  })

  test.each(RELEASES)('of a run that release %s stored leave its rate automatic', async (release) => {
    const { home, expected } = storedBy(release)
    const { api } = testService({ home })
    const { settings } = await api.readRun({ id: expected.finished.id })
    const choices = await api.readChoices({ id: expected.finished.id })
    expect(choices).toMatchObject({ model: { name: settings.model.name }, split: { by: settings.split.by } })
    expect(choices.train).not.toHaveProperty('lr')
  })
})
