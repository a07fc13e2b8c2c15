import { expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { foldStateOf, stateOf } from '#shared/runs/state'
import { metricsIn } from '#shared/scores/metrics'
import { idsIn, released } from './workspace'

test('tags change on several runs at once or on none, and the opposite undoes just that', async () => {
  const { open, run, others } = released()
  const { api } = open()
  const ids = [others[0], run]
  const tagsNow = async () => (await api.listRuns({ ids })).runs.map(({ tags }) => tags)

  const made = await api.tagRuns({ changes: ids.map((id) => ({ id, add: ['fixture', ' paper '], remove: ['none'] })) })
  expect(await tagsNow()).toEqual(ids.map(() => ['fixture', 'paper']))
  await api.tagRuns({ changes: made.map(({ id, add, remove }) => ({ id, add: remove, remove: add })) })
  expect(await tagsNow()).toEqual([[], ['fixture']])

  const add = range(50).map(String)
  await expect(api.tagRuns({ changes: ids.map((id) => ({ id, add })) })).rejects.toThrow(`(${run}) would have 51`)
  expect(await tagsNow()).toEqual([[], ['fixture']])
})

test('names and tags are sorted as people read them', async () => {
  const { open, others } = released()
  const { api } = open()
  const names = ['lr=0.001', 'LR=0.01', 'Run 2', 'run 10']
  for (const [place, id] of others.entries()) await api.annotateRun({ id, name: names[place], tags: [names[place]] })
  for (const sort of ['name', 'tag']) {
    expect(await idsIn(api, { ids: others, sort, descending: false })).toEqual(others)
    expect(await idsIn(api, { ids: others, sort })).toEqual(others.toReversed())
  }
})

test('a run that the queue holds is held wherever it is read, and its status stays as documented', async () => {
  const { open, change, killed, sweep, trials } = released()
  change(`UPDATE run SET status = 'stopped', place = 9 WHERE id IN (?, ?)`, trials[0], killed)
  change(`UPDATE fold SET status = 'stopped' WHERE run = ? AND status != 'finished'`, killed)
  const { api } = open()
  const run = await api.readRun({ id: killed })
  const [listed] = (await api.listRuns({ ids: [killed], columns: ['status'] })).runs
  const { runs: queued } = await api.readQueue({})
  const whole = await api.readSweep({ id: sweep })
  const trial = whole.trials.find(({ id }) => id === trials[0])
  for (const own of [run, listed, ...queued, whole, trial, ...(await api.listSweeps({}))]) {
    expect(stateOf(own), own.name).toBe('held')
  }
  expect(run.folds.map((fold) => foldStateOf(run, fold))).toEqual(['finished', 'held'])
  expect(listed).toMatchObject({ status: 'stopped', values: { status: 'stopped' } })
  expect(await idsIn(api, { where: ['status=held'] })).toEqual([killed, trials[0]])
  expect(await idsIn(api, { search: 'held' })).toEqual([killed, trials[0]])
  expect(await idsIn(api, { where: ['status=stopped'] })).toEqual([killed, trials[0]])

  await api.stopRun({ id: trials[0] })
  expect(await idsIn(api, { where: ['status=stopped', 'status!=held'] })).toEqual([trials[0]])
})

test('a run whose process was killed is interrupted, in the queue too', async () => {
  const { open, killed } = released()
  const { api } = open()
  const run = await api.readRun({ id: killed })
  expect([run, ...(await api.readQueue({})).runs].map(stateOf)).toEqual(['interrupted', 'interrupted'])
  expect(run.folds.map((fold) => foldStateOf(run, fold))).toEqual(['finished', 'interrupted'])
  expect(await idsIn(api, { where: ['status=interrupted'] })).toEqual([killed])
  expect(await idsIn(api, { where: ['status=held'] })).toEqual([])
})

test('the main score is the one that each run leads with, whatever its task', async () => {
  const { open, change, run } = released()
  const { api } = open()
  for (const { summary, values } of (await api.listRuns({ columns: ['score'] })).runs) {
    expect(values.score).toEqual(
      summary[metricsIn(summary)[0]] ? expect.closeTo(summary[metricsIn(summary)[0]].mean) : null,
    )
  }
  const caveats = { bySubject: { leads: true, metric: 'auc', metrics: { auc: -0.25 } }, byRecording: null, leaks: [] }
  change('UPDATE run SET caveats = ? WHERE id = ?', JSON.stringify(caveats), run)
  expect(await idsIn(api, { where: ['score=-0.25'] })).toEqual([run])
  expect(await idsIn(api, { sort: 'score', descending: false, limit: 1 })).toEqual([run])
})
