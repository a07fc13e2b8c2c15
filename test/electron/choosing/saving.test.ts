// A dataset is saved by Start or Add. What was only looked at goes again.
import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { folderWith, npyFolder, sines } from '../../support/data'
import { annotatedNights } from '../../support/nights'
import { testService } from '../../support/service'

const SLOW = { tags: ['slow'] }
const MINUTE = 60_000
const quickly = { model: { name: 'features', learner: 'linear' }, split: { folds: 2 } }

const copiesIn = (home) => readdirSync(join(home, 'datasets')).filter((name) => name.length === 64)
const windowsListed = async (api) => (await api.listDatasets({})).map(({ source }) => source.window)

afterEach(() => vi.useRealTimers())
function later(milliseconds) {
  const now = Date.now()
  vi.useFakeTimers({ toFake: ['Date'], now: now + milliseconds, shouldAdvanceTime: true })
}

test('looking, planning and previewing list nothing, and Add does', async () => {
  const { api } = testService()
  const data = { path: folderWith(annotatedNights()), window: 2 }
  const { id } = await api.inspectDataset(data)
  await api.planRun({ ...quickly, data })
  await api.previewSample({ experiment: { ...quickly, data }, draw: 0 })
  expect(await api.readSamples({ id, page: 0, limit: 2 })).toHaveLength(2)
  expect(await api.listDatasets({})).toEqual([])

  expect(await api.addDataset(data)).toMatchObject({ id })
  await api.inspectDataset(data)
  expect(await windowsListed(api)).toEqual([2])
})

test('copies that were only looked at go, and those of runs and of the list stay', SLOW, async () => {
  const { api, service, home, train } = testService()
  const path = folderWith(annotatedNights())
  const added = await api.addDataset({ path, window: 0.5 })
  const run = await train({ ...quickly, data: { path, window: 2 } })
  expect(await windowsListed(api)).toEqual([2, 0.5])

  const looks = []
  for (const window of [1, 1.1, 1.2, 1.3, 1.4]) {
    later(MINUTE)
    looks.push(await api.inspectDataset({ path, window }))
  }
  const kept = [added.fingerprint, run.data.fingerprint]
  expect(copiesIn(home).sort()).toEqual([...kept, ...looks.slice(-3).map(({ fingerprint }) => fingerprint)].sort())

  await api.forgetDataset({ id: (await api.listDatasets({}))[0].id })
  await service.close()
  rmSync(path, { recursive: true })
  later(48 * 60 * MINUTE)
  const next = testService({ home })
  expect(copiesIn(home).sort()).toEqual(kept.sort())
  expect(await windowsListed(next.api)).toEqual([0.5])
  expect(await next.ended((await next.api.rerunRun({ id: run.id })).id)).toMatchObject({ status: 'finished' })
})

test('a Start that is refused lists nothing', async () => {
  const { api } = testService()
  const data = { path: folderWith(annotatedNights()), window: 2 }
  await expect(api.startRun({ ...quickly, data, split: { by: 'group', folds: 50 } })).rejects.toThrow('50')
  expect(await api.listDatasets({})).toEqual([])
})

/** A service, and another on its workspace that does `meanwhile` as the first begins its `nth` reading. */
function interruptedAt(nth, meanwhile) {
  const other = testService()
  let readings = 0
  function meddle(launch) {
    if (launch.kind === 'reader' && ++readings === nth) void meanwhile(other.api)
    return launch
  }
  return { ...testService({ home: other.home, meddle }), other: other.api }
}

test('emptying the trash elsewhere does not take the filtered copy of a run that is being started', SLOW, async () => {
  const { api, home, train } = interruptedAt(3, (other) => other.emptyTrash({}))
  const data = { path: folderWith(annotatedNights()), window: 2, test: folderWith(annotatedNights()) }
  const run = await train({ ...quickly, data, preprocess: { filter: 'iir', bands: [0.5, 4] } })
  expect(run.status).toBe('finished')

  await api.deleteRun({ id: run.id })
  await api.emptyTrash({})
  expect(copiesIn(home)).toEqual([run.data.unfiltered])
})

test('no run is made of a dataset that is removed elsewhere while it is being started', SLOW, async () => {
  const { api, other } = interruptedAt(1, (elsewhere) => elsewhere.forgetDataset({ id }))
  const data = { path: npyFolder() }
  const { id } = await other.addDataset(data)
  const adapting = { task: 'adapt', data, adapt: { target: npyFolder(sines({ seed: 1 })) }, train: { steps: 1 } }
  await expect(api.startRun(adapting)).rejects.toThrow('was removed meanwhile')
  expect((await api.listRuns({})).runs).toEqual([])
})
