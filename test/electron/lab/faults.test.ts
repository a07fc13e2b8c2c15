import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { commandLine, experimentFile } from '../../support/cli'
import { csvRows, npyFolder } from '../../support/data'
import { testLab } from '../../support/lab'
import { trainerPids } from '../../support/processes'
import { hashesOf, largestGap, probabilitiesIn } from '../../support/runs'
import { BUILT, lacks, ROOT, scratch } from '../../support/setting'

const mlp = (train, more = {}) => ({
  data: { path: npyFolder() },
  model: { name: 'mlp' },
  split: { folds: 1 },
  train: { batch: 16, ...train },
  ...more,
})

describe.runIf(process.platform === 'linux')('a hung trainer', () => {
  async function hang() {
    const lab = testLab()
    const { id } = await lab.api.startRun(
      mlp({ steps: 1e8 }, { runtime: { timeout: 6 }, checkpoints: { every: '50 steps' } }),
    )
    await lab.when(id, ({ folds }) => folds[0].steps > 100)
    process.kill(trainerPids(lab.home)[0], 'SIGSTOP')
    return { ...lab, id }
  }

  test('is ended, its fold fails with what to do, and the run can go on', async () => {
    const { api, id, ended, when, home } = await hang()
    const { status, error, folds } = await ended(id)
    expect([status, error, trainerPids(home)]).toEqual(['failed', expect.stringMatching(/hung.*Resume the run/), []])
    await api.resumeRun({ id })
    expect((await when(id, (run) => run.folds[0].steps > folds[0].steps)).error).toBeNull()
  })

  test('does not hold up a stop for ever', async () => {
    const { api, id, ended, home } = await hang()
    await api.stopRun({ id })
    expect([(await ended(id)).status, trainerPids(home)]).toEqual(['stopped', []])
  })
})

const canMount =
  process.platform === 'linux' && spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', scratch()]).status === 0

// A small disk of the test's own, in a mount namespace that ends with the script.
test.skipIf(process.platform !== 'linux' || lacks('the right to mount a tmpfs in a namespace', canMount))(
  'a full disk fails the run with what to do, and once there is room it ends as an unbroken run does',
  async () => {
    const experiment = mlp(
      { steps: 120 },
      { split: { folds: 3 }, checkpoints: { every: '1 step', keep: 1000 }, runtime: { parallel: 2, threads: 1 } },
    )
    const script = `
      foldwise() { "$NODE" "$CLI" "$@" --json; }
      mount -t tmpfs -o size=16m none "$FOLDWISE_HOME"
      foldwise train "$EXPERIMENT" > "$OUT/full.json"; echo $? > "$OUT/status"
      foldwise list > "$OUT/list.json"
      mount -o remount,size=400m "$FOLDWISE_HOME"
      foldwise resume "$("$NODE" -p 'require(process.env.OUT + "/full.json").id')" > "$OUT/resumed.json"`
    const OUT = scratch()
    const env = {
      ...process.env,
      OUT,
      FOLDWISE_HOME: scratch(),
      NODE: process.execPath,
      CLI: join(BUILT, 'cli.cjs'),
      EXPERIMENT: experimentFile(experiment),
    }
    const { stderr } = spawnSync('unshare', ['-rm', 'sh', '-c', script], { env, encoding: 'utf8', timeout: 100_000 })
    const [status, full, list, resumed] = ['status', 'full.json', 'list.json', 'resumed.json'].map((name) =>
      JSON.parse(readFileSync(join(OUT, name), 'utf8')),
    )
    expect([status, list[0].status, full.error], stderr).toEqual([
      1,
      'failed',
      expect.stringMatching(/is full\. Free some space.*resume the run/),
    ])
    expect(full.folds.map((fold) => fold.status)).toEqual(['failed', 'failed', 'stopped'])

    expect([hashesOf(resumed), resumed.warnings]).toEqual([hashesOf(await commandLine().train(experiment)), []])
  },
)

test.each([1, 2, 3])(
  'the stored workspace of format %i opens whole, and its stopped run can be resumed',
  async (format) => {
    const home = scratch()
    execFileSync('tar', ['-xzf', join(ROOT, 'test', 'fixtures', `workspace-${format}.tar.gz`), '-C', home])
    const { run, predictions, curves, unbroken } = JSON.parse(readFileSync(join(home, 'expected.json'), 'utf8'))
    const { api, ended } = testLab({ home })
    const { id } = run
    expect(await api.readRun({ id })).toMatchObject(run)
    expect(await api.readPredictions({ id })).toBe(predictions)
    expect(await api.readCurves({ id, series: Object.keys(curves), width: 100 })).toMatchObject(curves)
    expect(await api.readNorms({ id, fold: 0 })).toHaveLength(8)

    await api.pinCheckpoint({ id, fold: 0, checkpoint: 'last', isPinned: true })
    await api.resumeRun({ id, data: join(home, 'data.csv') })
    const resumed = await ended(id)
    expect((await api.readLog({ id })).map(({ text }) => text)).toContain(`Going on from step-${run.folds[1].steps}.`)
    expect(resumed.folds[1].metrics.loss).toBeCloseTo(unbroken.loss, 3)
  },
)

test("format 2's sweep, imports, pack and export still open", async () => {
  const home = scratch()
  execFileSync('tar', ['-xzf', join(ROOT, 'test', 'fixtures', 'workspace-2.tar.gz'), '-C', home])
  const { sweep, others, predicted } = JSON.parse(readFileSync(join(home, 'expected.json'), 'utf8'))
  const { api } = testLab({ home })
  expect(await api.readSweep({ id: sweep.id })).toMatchObject(sweep)
  for (const run of others) expect(await api.readRun({ id: run.id })).toMatchObject(run)
  const other = testLab().api
  const { runs } = await other.importRuns({ path: join(home, 'trial.foldwise') })
  expect((await other.readRun({ id: runs[0].id })).settings.runtime.kernels).toBe('plain')
  expect(sweep.trials.map(({ summary }) => summary)).toContainEqual(runs[0].summary)
  const { csv } = await api.predict({ model: join(home, 'exported'), data: { path: join(home, 'data.csv') } })
  expect(largestGap(...[csv, predicted].map((text) => probabilitiesIn(csvRows(text))))).toBeLessThan(1e-5)
})
