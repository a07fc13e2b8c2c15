import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { commandLine, experimentFile } from '../../support/cli'
import { fileWith, npyFolder, sines } from '../../support/data'
import { outcomeOf } from '../../support/kills'
import { fakePrograms, testService } from '../../support/service'
import { hashesOf } from '../../support/runs'
import { lacksNative, scratch, until } from '../../support/setting'
import { lacksSlurm, startSlurm } from '../../support/slurm'

const experiment = (more = {}) => ({
  data: { path: npyFolder(sines({ noise: 2 })) },
  model: { name: 'mlp', dropout: 0.2 },
  train: { steps: 60, batch: 8 },
  checkpoints: { every: '10 steps', keep: 1 },
  runtime: { on: 'slurm', threads: 1 },
  ...more,
})

/** A hook that slows a fold down from its twentieth step, until a file appears. */
const dawdlingUntil = (gate, slowed = 2) =>
  fileWith(
    'hook.js',
    `import { existsSync } from 'node:fs'
    export const hook = ({ fold }) => ({
      async afterStep({ number }) {
        if (fold === ${slowed} && number >= 20 && !existsSync(${JSON.stringify(gate)})) await new Promise((go) => setTimeout(go, 400))
      },
    })`,
  )

describe.skipIf(lacksNative() || lacksSlurm())('on a real Slurm', { tags: 'slow' }, () => {
  let slurm
  beforeAll(async () => void (slurm = await startSlurm()))
  afterAll(() => slurm?.stop())
  const taskOf = (fold) =>
    slurm
      .jobs()
      .find((job) => job.includes(`_${fold} `))
      ?.split(' ')

  test('five folds outlive a requeue, a warning of the time limit and their owner, and end as a local run does', async () => {
    const home = join(scratch(), `it's "$(touch x)" 100%j`)
    const gate = join(scratch(), 'open')
    const settings = experiment({ code: dawdlingUntil(gate), name: '`touch x`; $HOME' })
    const file = experimentFile({
      ...settings,
      runtime: { threads: 1 },
      slurm: { partition: 'main', minutes: 30, memory: 1 },
    })
    const cli = commandLine(home, slurm.env)
    const owner = cli.start(['train', file, '--on', 'slurm'])
    const id = await until('the run', () => /^Run (\w+):/m.exec(owner.output.stderr)?.[1])

    const watcher = testService({ home, env: slurm.env })
    const going = await watcher.when(id, ({ folds, timeLeft }) => folds[2].steps >= 20 && timeLeft)
    expect(going.status).toEqual('running')
    expect(going.folds[2].status).toEqual('running')
    expect(going.timeLeft.seconds > 0).toEqual(true)
    const [task] = taskOf(2)
    expect(slurm.run('scontrol', 'show', 'job', task)).toMatch(
      /TimeLimit=00:30:00[^]*Partition=main[^]*MinMemoryNode=1G/,
    )
    await watcher.service.close()
    slurm.run('scontrol', 'requeue', task)
    owner.child.kill('SIGKILL')
    await owner.ended

    // With nobody there, the trainer finds its own checkpoint, asks to be queued again, and keeps its folder tidy.
    const fold = join(home, 'runs', id, 'folds', '2')
    const spool = join(fold, 'slurm', readdirSync(join(fold, 'slurm'))[0])
    const said = (attempt, kind) =>
      existsSync(join(spool, attempt)) && readFileSync(join(spool, attempt), 'utf8').includes(`"${kind}"`)
    await until('the second start', () => said('attempt-2.jsonl', 'progress'))
    slurm.run('scancel', '--batch', '--signal=USR2', task)
    await until('the second save', () => said('attempt-2.jsonl', 'yielded'))
    writeFileSync(gate, '')
    await until('the jobs to end', () => said('attempt-3.jsonl', 'finished'))
    expect(readdirSync(join(fold, 'checkpoints')).length).toBeLessThanOrEqual(2)

    const { api, ended } = testService({ home, env: slurm.env })
    const run = await ended(id)
    const local = await cli.json('train', file)
    expect(run.status).toEqual('finished')
    expect(run.runtime.on).toEqual('slurm')
    expect(local.runtime.on).toEqual(undefined)
    expect(run.warnings).toEqual(local.warnings)
    expect(hashesOf(run)).toEqual(hashesOf(local))
    expect(outcomeOf(home, run)).toEqual(outcomeOf(home, local))
    const log = (await api.readLog({ id })).filter((entry) => entry.fold === 2).map(({ text }) => text)
    expect(log.filter((text) => /^Going on from step-\d\d\./.test(text))).toHaveLength(2)
    for (const { path } of await api.listCheckpoints({ id })) expect(existsSync(path)).toBe(true)
    expect(readdirSync(home, { recursive: true }).filter((path) => /(^|\/)(x|slurm)$/.test(path))).toEqual([])
    expect(existsSync(join(fold, 'trainer.log'))).toBe(true)
  })

  test('a blend ends as it does at home, and its members can be taken out', async () => {
    const { api, train } = testService({ env: slurm.env })
    const blend = { data: experiment().data, split: { folds: 2 } }
    const [there, here] = await Promise.all([train({ ...blend, runtime: { on: 'slurm', threads: 1 } }), train(blend)])
    expect(there).toMatchObject({ status: 'finished', summary: here.summary })
    expect(hashesOf(there)).toEqual(hashesOf(here))
    const [{ name, summary }] = here.members
    expect((await api.extractMember({ id: there.id, member: name })).summary).toEqual(summary)
  })

  test('a stop saves the folds that run and takes back those that wait, and the run can go on at home', async () => {
    const { api, when, ended } = testService({ env: slurm.env })
    const { id } = await api.startRun(
      experiment({
        train: { steps: 1e6 },
        split: { folds: 3 },
        checkpoints: {},
        runtime: { on: 'slurm', threads: 1, parallel: 1 },
      }),
    )
    await when(id, ({ folds }) => folds[0].steps > 0)
    expect((await api.resumeRun({ id })).status).toBe('running')
    await api.stopRun({ id })
    const { status, folds } = await ended(id)
    expect(status).toEqual('stopped')
    expect(folds.map((fold) => [fold.status, fold.steps > 0])).toEqual([
      ['stopped', true],
      ['stopped', false],
      ['stopped', false],
    ])
    expect((await api.listCheckpoints({ id })).at(-1).step).toBe(folds[0].steps)
    await until('an empty queue', () => slurm.jobs().length === 0)
    await api.resumeRun({ id, on: 'local', fold: 0 })
    expect((await when(id, (run) => run.folds[0].steps > folds[0].steps)).runtime.on).toBeUndefined()
  })

  test('a sweep waits with the reason, is left to Slurm by a shutdown, and tells of a cancellation', async () => {
    const cli = commandLine(scratch(), slurm.env)
    const file = experimentFile(
      experiment({ split: { folds: 2 }, slurm: { partition: 'closed' }, runtime: { threads: 1 } }),
    )
    const { child, output, ended } = cli.start([
      'sweep',
      file,
      '--vary',
      'train.lr=0.1,0.01',
      '--on',
      'slurm',
      '--json',
    ])
    await until('the jobs', () => slurm.jobs().length === 4 && output.stderr.includes('Sweep'))
    child.kill('SIGTERM')
    const { status, trials } = JSON.parse((await ended).stdout)
    expect(status).toEqual('queued')
    expect(slurm.jobs().length).toEqual(4)

    await until('the reason', () => !slurm.run('squeue', '--noheader', '--format=%r').includes('None'))
    slurm.run(
      'scancel',
      slurm
        .jobs()
        .map((job) => parseInt(job))
        .sort((a, b) => a - b)[0]
        .toString(),
    )
    expect((await cli.json('show', trials[0].id)).error).toContain('cancelled outside Foldwise')
    const service = testService({ home: cli.home, env: slurm.env })
    expect((await service.api.readLog({ id: trials[1].id })).at(-1).text).toBe("Waits in Slurm's queue: PartitionDown.")
    await service.api.stopRun({ id: trials[1].id })
    expect((await service.ended(trials[1].id)).status).toBe('stopped')
  })

  test("a fold that pre-emption cancels goes on with nobody there, whatever the user's environment says", async () => {
    const gate = join(scratch(), 'open')
    const env = { ...slurm.env, SLURM_CLUSTERS: 'elsewhere', SBATCH_WAIT: '1', SBATCH_GRES: 'gpu:8', SBATCH_DEBUG: '2' }
    const cli = commandLine(scratch(), env)
    const file = experimentFile(experiment({ code: dawdlingUntil(gate, 0), split: { folds: 1 } }))
    const owner = cli.start(['train', file])
    const id = await until('the run', () => /^Run (\w+):/m.exec(owner.output.stderr)?.[1])
    const fold = join(cli.home, 'runs', id, 'folds', '0')
    await until('a checkpoint', () => existsSync(join(fold, 'checkpoints')))
    owner.child.kill('SIGKILL')
    await owner.ended

    const spool = join(fold, 'slurm', readdirSync(join(fold, 'slurm'))[0])
    slurm.run('sbatch', '--partition=urgent', '--cpus-per-task=2', '--output=/dev/null', '--wrap=true')
    await until('a second start', () => existsSync(join(spool, 'attempt-2.jsonl')))
    writeFileSync(gate, '')
    const run = await testService({ home: cli.home, env }).ended(id)
    expect(run.status).toBe('finished')
    expect(hashesOf(run)).toEqual(hashesOf(await cli.json('train', file, '--on', 'local')))
  })

  test('what the cluster cannot give is refused with its cause', async () => {
    const { api, train } = testService({ env: slurm.env })
    const plan = (resources) => api.planRun(experiment({ slurm: resources }))
    await expect(plan({ partition: 'mian' })).rejects.toThrow(/no partition "mian". It has main.*closed/)
    await expect(plan({ partition: 'main --wrap=x' })).rejects.toThrow('slurm.partition')
    await expect(plan({ gpus: 1 })).rejects.toThrow('needs a GPU build')
    expect((await train(experiment({ slurm: { memory: 64 } }))).error).toMatch(/Slurm did not take the job: .*Memory/)
    const sweep = { vary: { 'train.lr': [0.1, 0.01] }, stopPoor: true }
    await expect(api.planSweep(experiment({ sweep }))).rejects.toThrow('Leave stopPoor out')
  })
})

test('without Slurm, a run for it is refused', async () => {
  const { api } = testService({ env: { PATH: fakePrograms({}) } })
  await expect(api.startRun(experiment())).rejects.toThrow('Slurm is out of reach: sinfo is not on PATH')
})

test.skipIf(lacksNative())(
  'a stop ends a run while Slurm is out of reach, and its job does nothing later',
  { tags: 'slow' },
  async () => {
    const [outage, cancelled, submitted] = ['outage', 'cancelled', 'submitted'].map((name) => join(scratch(), name))
    const unlessDown = `[ -e ${outage} ] && echo "Unable to contact slurm controller" >&2 && exit 1`
    const programs = fakePrograms({
      sinfo: 'echo main',
      sbatch: `printf '%s\\n' "$@" > ${submitted}; echo 7`,
      squeue: `${unlessDown}; true`,
      scancel: `${unlessDown}; : > ${cancelled}`,
    })
    const { api, ended, home } = testService({ env: { PATH: `${programs}:${process.env.PATH}` } })
    writeFileSync(outage, '')
    const { id } = await api.startRun(experiment({ split: { folds: 1 } }))
    await until('the job', async () => (await api.readLog({ id })).some(({ text }) => text.includes('job 7')))
    await api.stopRun({ id })
    expect(await ended(id)).toMatchObject({ status: 'stopped', folds: [{ status: 'stopped' }] })

    const [program, ...args] = readFileSync(submitted, 'utf8').trim().split('\n').slice(-4)
    expect(spawnSync(program, args, { env: { ...process.env, SLURM_ARRAY_TASK_ID: '0' } }).status).toBe(0)
    expect(readdirSync(join(home, 'runs', id, 'folds', '0'))).toEqual(['roles.npy'])
    rmSync(outage)
    await until('the cancellation', () => existsSync(cancelled))
  },
)
