// @module-tag slow
// Several processes on one workspace, and a database that refuses to be written.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { Db } from '#electron/store/database'
import { commandLine, experimentFile } from '../../support/cli'
import { npyFolder } from '../../support/data'
import { hashesOf, quick } from '../../support/runs'
import { testService } from '../../support/service'
import { until } from '../../support/setting'

const path = npyFolder()
const onBothCores = (steps) => quick(path, { train: { steps, batch: 16 }, runtime: { parallel: 2, threads: 1 } })

test('a process waits for the cores that another is using, and its weights are those of a run that did not wait', async () => {
  const first = testService()
  const second = testService({ home: first.home })
  const endless = await first.api.startRun(onBothCores(1e8))
  const { id } = await second.api.startRun(onBothCores(20))
  await first.when(endless.id, ({ folds }) => folds.every(({ steps }) => steps > 0))
  await sleep(1500)
  expect(second.trainers()).toEqual([])
  expect(await second.api.readRun({ id })).toMatchObject({ status: 'queued', timeLeft: null })

  await first.api.stopRun({ id: endless.id })
  const waited = await second.ended(id)
  expect(waited.status).toBe('finished')
  expect(hashesOf(waited)).toEqual(hashesOf(await second.train(onBothCores(20))))
})

test.runIf(process.platform === 'linux').each(['SIGKILL', 'SIGSTOP'])(
  'a process that gets %s is not waited for',
  async (signal) => {
    const { api, home, ended } = testService()
    const { child, ended: gone } = commandLine(home).start(['train', experimentFile(onBothCores(1e8))])
    onTestFinished(() => (child.kill('SIGKILL'), gone))
    await until('its training', async () => (await api.listRuns({})).runs.at(0)?.progress > 0)
    const { id, status } = await api.startRun(onBothCores(20))
    expect(status).toBe('queued')
    // Not in the middle of a transaction, which would keep the database locked.
    const db = new Db(join(home, 'foldwise.db'))
    db.write(() => child.kill(signal))
    db.close()
    expect((await ended(id)).status).toBe('finished')
  },
)

function refuseResults(home) {
  const db = new Db(join(home, 'foldwise.db'))
  onTestFinished(() => db.close())
  db.run(`CREATE TRIGGER refusal BEFORE UPDATE OF status ON fold WHEN new.status = 'finished'
    BEGIN SELECT raise(ABORT, 'the test refuses'); END`)
  return () => db.run('DROP TRIGGER refusal')
}

test('a result that cannot be recorded is told of, and recorded once it can be', async () => {
  const { api, service, home, ended } = testService()
  const relent = refuseResults(home)
  const { id } = await api.startRun(quick(path, { split: { folds: 1 } }))
  expect(await until('the trouble', () => service.troubles().at(0))).toContain('the test refuses')
  relent()
  expect(await ended(id)).toMatchObject({ status: 'finished', finishedFolds: 1 })
  expect(service.troubles()).toEqual([])
  expect(readFileSync(join(home, 'logs', 'foldwise.log'), 'utf8')).toMatch(/the test refuses\n +at /)
})

test('if it never can be, the run ends with the cause, and can be resumed', async () => {
  const { api, home, train, ended } = testService()
  const relent = refuseResults(home)
  const run = await train(quick(path, { split: { folds: 1 } }))
  expect(run).toMatchObject({
    status: 'interrupted',
    error: expect.stringMatching(/not be recorded: the test refuses/),
  })
  relent()
  await api.resumeRun({ id: run.id })
  expect((await ended(run.id)).status).toBe('finished')
})
