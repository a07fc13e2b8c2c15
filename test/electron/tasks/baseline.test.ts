import { expect, test } from 'vitest'
import { quick } from '../../support/runs'
import { testService } from '../../support/service'

const adapted = (path?: string, more = {}) => quick(path, { task: 'adapt', split: { folds: 1 }, ...more })

/** The queue is paused, so nothing trains. */
async function queued(options = {}) {
  const { api, ended } = testService(options)
  await api.pauseQueue({})
  const run = await api.startRun(adapted())
  const baselineId = async (id = run.id) => (await api.startBaseline({ id })).id
  async function stop(id) {
    await api.stopRun({ id })
    await ended(id)
  }
  return { api, ended, run, baselineId, stop }
}

test('an adapted run has one baseline, which is resumed if it was stopped, and is not taken from the trash', async () => {
  const { api, run, baselineId, stop } = await queued()
  expect(await api.readBaseline({ id: run.id })).toBeNull()

  const [id, atOnce] = await Promise.all([baselineId(), baselineId()])
  expect(atOnce).toBe(id)
  expect(await baselineId()).toBe(id)
  expect(await api.readBaseline({ id: run.id })).toMatchObject({ id, status: 'queued' })
  expect((await api.readQueue({})).runs).toHaveLength(2)

  await stop(id)
  await api.annotateRun({ id, name: 'Renamed' })
  expect(await Promise.all([baselineId(), baselineId()])).toEqual([id, id])
  expect(await api.readRun({ id })).toMatchObject({ status: 'queued' })

  await stop(id)
  await api.deleteRun({ id })
  expect(await api.readBaseline({ id: run.id })).toBeNull()
  expect(await baselineId()).not.toBe(id)
})

test('runs share a baseline if they differ only in how they adapt', async () => {
  const { api, run, baselineId } = await queued()
  const { path } = run.settings.data
  const id = await baselineId()
  const stronger = await api.startRun(adapted(path, { adapt: { weight: 2 } }))
  const longer = await api.startRun(adapted(path, { train: { epochs: 5, batch: 16 } }))
  expect(await api.readBaseline({ id: stronger.id })).toMatchObject({ id })
  expect(await api.readBaseline({ id: longer.id })).toBeNull()
})

test('two workers at once start one baseline, and it is found once finished', { tags: ['slow'] }, async () => {
  const { api, ended, baselineId } = await queued({ hasWorkers: true })
  const [id, atOnce] = await Promise.all([baselineId(), baselineId()])
  expect(atOnce).toBe(id)
  expect(await api.readRun({ id })).toMatchObject({ folds: [{ checkpoints: [] }] })
  await api.continueQueue({})
  const finished = await ended(id)
  expect(finished).toMatchObject({ status: 'finished', folds: [{ checkpoints: ['last', 'best'] }] })
  expect(await baselineId()).toBe(id)
  expect(await api.readRun({ id })).toMatchObject({ status: 'finished', endedAt: finished.endedAt })
})
