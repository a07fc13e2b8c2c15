// A dataset is saved by Start or Add. What was only looked at goes again.
import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { folderWith } from '../../support/data'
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
