import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { repairWorkspace } from '#electron/service/workspace/repair'
import { commandLine } from '../../support/cli'
import { idsIn, released } from './workspace'

const inTrash = async (api, query = {}) => (await api.listTrash(query)).entries

test('a sweep lies in the trash as one thing, and comes back without the trial that went before it', async () => {
  const { open, sweep, trials } = released()
  const { api } = open()
  await api.deleteRun({ id: trials[0] })
  await api.deleteSweep({ id: sweep })
  expect(await api.listSweeps({})).toEqual([])
  expect(await inTrash(api, { ids: [sweep] })).toMatchObject([{ kind: 'sweep', id: sweep, trials: [trials[1]] }])
  expect((await api.listTrash({})).counts).toEqual({ run: 1, sweep: 1 })
  await expect(api.deleteSweep({ id: sweep })).rejects.toThrow('in the trash already')

  await api.restoreSweep({ id: sweep })
  expect((await api.readSweep({ id: sweep })).trials).toMatchObject([{ id: trials[1] }])
  await expect(api.restoreSweep({ id: sweep })).rejects.toThrow(`to be restored by id: ${trials[0]}`)
  expect(await inTrash(api)).toMatchObject([{ kind: 'run', id: trials[0] }])

  await api.deleteSweep({ id: sweep })
  await api.restoreRun({ id: trials[0] })
  expect(await api.listSweeps({}), 'a trial brings its sweep back').toMatchObject([{ trialCount: 2 }])
})

test('several runs are deleted and restored together, or not at all', async () => {
  const { open, change, run, others, sweep, trials } = released()
  const { api } = open()
  const before = await idsIn(api)
  await expect(api.deleteRuns({ ids: [run, 'bbbbbb'] })).rejects.toThrow('There is no run "bbbbbb"')

  change(`UPDATE run SET status = 'running', name = 'busy' WHERE id = ?`, others[2])
  await expect(api.deleteRuns({ ids: [run, others[2]] })).rejects.toThrow(
    `Nothing was deleted, since busy (${others[2]}) is running. Stop it first.`,
  )
  expect(await idsIn(api)).toEqual(before)

  const ids = [run, run, ...trials]
  await api.deleteRuns({ ids })
  expect(await inTrash(api, { ids })).toMatchObject([{ id: sweep }, { id: run }])
  expect(await api.listTrash({ offset: 1, limit: 1 })).toMatchObject({ entries: [{ id: run }], counts: { sweep: 1 } })
  await expect(api.restoreRuns({ ids: [run, others[0]] })).rejects.toThrow('in the trash')
  expect(await inTrash(api)).toHaveLength(2)
  await api.restoreRuns({ ids })
  expect(await idsIn(api)).toEqual(before)
})

test('a sweep that the release deleted is one thing too, without its earlier trial', async () => {
  const { open, change, sweep, trials } = released()
  change('UPDATE run SET deleted_at = iif(id = ?, 1000, 90000) WHERE sweep = ?', trials[0], sweep)
  expect(await inTrash(open().api)).toMatchObject([
    { kind: 'sweep', id: sweep, trials: [trials[1]], deletedAt: 90000 },
    { kind: 'run', id: trials[0] },
  ])
})

test('a trial that the release deleted from a sweep that is still there stays a run', async () => {
  const { open, change, trials } = released()
  change('UPDATE run SET deleted_at = 1000 WHERE id = ?', trials[0])
  expect(await inTrash(open().api)).toMatchObject([{ kind: 'run', id: trials[0] }])
})

test('a database that is rebuilt from the folders has the same trash', async () => {
  const { home, open, sweep, trials } = released()
  const { api, service } = open()
  await api.deleteRun({ id: trials[0] })
  await api.deleteSweep({ id: sweep })
  const before = await api.listTrash({})
  await service.close()
  rmSync(join(home, 'foldwise.db'))
  expect(repairWorkspace(home).notRestored).toEqual([])
  expect(await open().api.listTrash({})).toMatchObject(before)
})

test('the commands take several ids, and list a sweep as one line', { tags: ['slow'] }, async () => {
  const { home, change, run, others, killed, sweep, trials } = released()
  const { json, run: start } = commandLine(home)
  const printed = async (...args) => (await start(args)).stdout

  expect(await json('annotate', run, others[0], '--tag', 'paper', '--untag', 'fixture')).toMatchObject([
    { id: run, tags: ['paper'] },
    { id: others[0], tags: ['paper'] },
  ])
  expect(await start(['annotate', run, others[0], '--name', 'same'])).toMatchObject({ status: 2 })

  expect(await printed('delete', run, sweep)).toBe(
    `1 run and 1 sweep are in the trash. "restore ${run} ${sweep}" brings them back.\n`,
  )
  const lines = (await printed('trash')).trim().split('\n')
  expect(lines).toEqual([
    expect.any(String),
    expect.stringContaining('sweep of 2 trials'),
    expect.stringContaining(run),
  ])
  expect((await json('trash')).map(({ isDeletedWithSweep }) => isDeletedWithSweep)).toEqual([true, true, false])
  expect(await printed('restore', run, trials[0])).toContain(`2 runs are back. So is sweep ${sweep}`)

  change(`UPDATE run SET status = 'stopped' WHERE id = ?`, killed)
  change(`UPDATE fold SET status = 'stopped' WHERE run = ? AND status != 'finished'`, killed)
  for (const args of [['list'], ['queue'], ['show', killed]]) {
    const text = await printed(...args)
    expect(text, args[0]).toMatch(new RegExp(`${killed}.* held\\b`))
    expect(text, args[0]).not.toContain('stopped')
  }
})
