import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { commandLine, experimentFile } from '../../support/cli'
import { npyFolder } from '../../support/data'
import { testService } from '../../support/service'
import { trainerPids } from '../../support/processes'
import { hashesOf } from '../../support/runs'
import { BUILT, lacks, scratch } from '../../support/setting'

const mlp = (train, more = {}) => ({
  data: { path: npyFolder() },
  model: { name: 'mlp' },
  split: { folds: 1 },
  train: { batch: 16, ...train },
  ...more,
})

describe.runIf(process.platform === 'linux')('a hung trainer', { tags: 'slow' }, () => {
  async function hang() {
    const service = testService()
    const { id } = await service.api.startRun(
      mlp({ steps: 1e8 }, { runtime: { timeout: 6 }, checkpoints: { every: '50 steps' } }),
    )
    await service.when(id, ({ folds }) => folds[0].steps > 100)
    process.kill(trainerPids(service.home)[0], 'SIGSTOP')
    return { ...service, id }
  }

  test('is ended, its fold fails with what to do, and the run can go on', async () => {
    const { api, id, ended, when, home } = await hang()
    const { status, error, folds } = await ended(id)
    expect(status).toEqual('failed')
    expect(error).toEqual(expect.stringMatching(/hung.*Resume the run/))
    expect(trainerPids(home)).toEqual([])
    await api.resumeRun({ id })
    expect((await when(id, (run) => run.folds[0].steps > folds[0].steps)).error).toBeNull()
  })

  test('does not hold up a stop for ever', async () => {
    const { api, id, ended, home } = await hang()
    await api.stopRun({ id })
    expect((await ended(id)).status).toEqual('stopped')
    expect(trainerPids(home)).toEqual([])
  })
})

const canMount =
  process.platform === 'linux' && spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', scratch()]).status === 0

// A small disk of the test's own, in a mount namespace that ends with the script.
test.skipIf(process.platform !== 'linux' || lacks('the right to mount a tmpfs in a namespace', canMount))(
  'a full disk fails the run with what to do, and once there is room it ends as an unbroken run does',
  { tags: 'slow' },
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
    expect(status, stderr).toEqual(1)
    expect(list[0].status, stderr).toEqual('failed')
    expect(full.error, stderr).toEqual(expect.stringMatching(/is full\. Free some space.*resume the run/))
    expect(full.folds.map((fold) => fold.status)).toEqual(['failed', 'failed', 'stopped'])

    expect(hashesOf(resumed)).toEqual(hashesOf(await commandLine().train(experiment)))
    expect(resumed.warnings).toEqual([])
  },
)
