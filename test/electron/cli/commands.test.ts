import { readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { withNpy } from '#electron/files/npy'
import { commandLine, experimentFile } from '../../support/cli'
import { csvRows, fileWith, npyFolder } from '../../support/data'
import { isRunning, trainerPids } from '../../support/processes'
import { lacksNative, native, scratch, until } from '../../support/setting'

const path = npyFolder()
const endless = () => experimentFile({ data: { path }, model: { name: 'mlp' }, train: { epochs: 100_000 } })

async function startEndless(cli, options) {
  const training = cli.start(['train', endless(), '--json'], options)
  onTestFinished(() => void training.child.kill('SIGKILL'))
  const [, id] = await until('the run to start', () => /Run (\w+):/.exec(training.output.stderr))
  await until('a step', async () => (await cli.json('show', id)).folds[0].steps > 0)
  return { ...training, id }
}

test('inspect gives the facts of a dataset', async () => {
  const { json, run } = commandLine()
  expect(await json('inspect', path)).toMatchObject({
    samples: 120,
    channels: 2,
    length: 16,
    classes: { 0: 40, 1: 40, 2: 40 },
    groups: 5,
    fingerprint: expect.stringMatching(/^[0-9a-f]{64}$/),
  })
  const file = fileWith('a.csv', 'who,what,a,b\nS1,__proto__,1,2\nS2,\x1b[31mred,3,4')
  expect(Object.keys((await json('inspect', file, '--label', 'what', '--group', '1')).classes)).toContain('__proto__')
  expect((await run(['inspect', file, '--label', 'what', '--group', 'who'])).stdout).not.toContain('\x1b')
})

test('train, list, show, predictions, splits and delete', async () => {
  const { json, run } = commandLine()
  const file = join(path, 'run.yaml')
  writeFileSync(file, 'name: sines\ndata: { path: . }\nmodel: { name: mlp }\ntrain: { epochs: 50, batch: 64 }\n')
  const { status, stdout, stderr } = await run([
    'train',
    file,
    '--set',
    'train.epochs=3',
    '--set',
    'split.folds=2',
    '--json',
  ])
  const trained = JSON.parse(stdout)
  expect(status).toEqual(0)
  expect(stderr).toEqual(expect.stringMatching(/100%, 2 of 2 folds done/))
  expect(trained).toMatchObject({
    status: 'finished',
    runtime: native ? { backend: 'tensorflow', mode: 'graph' } : { backend: 'javascript', mode: 'eager' },
    folds: [0, 1].map((index) => ({
      index,
      status: 'finished',
      steps: 3,
      weightsSha256: expect.stringMatching(/^[0-9a-f]{64}$/),
    })),
    summary: { accuracy: { mean: expect.any(Number), sd: expect.any(Number) } },
  })
  const { id } = trained
  expect(await json('show', id)).toEqual(trained)
  expect(await json('list')).toMatchObject([{ id, name: 'sines', status: 'finished', summary: trained.summary }])
  expect((await run(['show', id])).stdout).toMatch(
    new RegExp(`^Accuracy +${trained.summary.accuracy.mean.toFixed(3)}`, 'm'),
  )
  expect((await run(['predictions', id])).stdout).toMatch(/^sample,repeat,fold,group,truth,predicted,p_0,p_1,p_2\n/)
  expect(csvRows((await run(['splits', id])).stdout).filter(({ role }) => role === 'test')).toHaveLength(120)
  await json('delete', id)
  expect(await json('list')).toMatchObject([])
  expect(await json('trash')).toMatchObject([{ id }])
  expect(await json('restore', id)).toEqual(trained)
  await json('delete', id)
  expect(await json('trash', '--empty')).toEqual({ deleted: 1 })
})

test('a path on the command line starts from where the user stands, and a dry run stores no run', async () => {
  const { run, json } = commandLine()
  const { stdout } = await run(
    ['train', endless(), '--set', `data.path=${basename(path)}`, '--set', 'split.by=random', '--dry-run'],
    { cwd: dirname(path) },
  )
  expect(stdout).toMatch(/Fold 4 .*Warning: 5 groups .* would be both trained on and scored/s)
  expect(await json('list')).toEqual([])
})

test.each([
  [['train', 'absent.yaml'], 'absent.yaml: there is no such file'],
  [['train', '--set', 'data.path=x', '--set', 'train.epocs=1'], 'Did you mean "train.epochs"?'],
  [['train', '--set', `data.path=${path}`, '--gpus', '99'], 'GPU 99 cannot be used'],
  [['inspect', join(path, 'nothing')], 'nothing: there is no such file'],
  [['show', 'zzz'], 'There is no run "zzz"'],
  [['lsit'], 'Did you mean list?'],
])('%j is bad input', async (args, message) => {
  const { status, stdout, stderr } = await commandLine().run(['--json', ...args])
  expect(status).toEqual(2)
  expect(stderr).toEqual(expect.stringContaining(message))
  expect(JSON.parse(stdout).error.kind).toBe('input')
})

test('stop, from another process, ends train with status 130', { tags: ['slow'] }, async () => {
  const cli = commandLine()
  const { id, ended } = await startEndless(cli)
  expect((await cli.json('stop', id)).status).toBe('stopped')
  expect((await ended).status).toBe(130)
})

test.runIf(process.platform === 'linux')('Ctrl-C saves and stops the run, and leaves no trainer', async () => {
  const cli = commandLine()
  const { child, ended } = await startEndless(cli, { detached: true })
  expect(trainerPids(cli.home)).not.toEqual([])
  process.kill(-child.pid, 'SIGINT')
  const { status, stdout } = await ended
  expect(status).toEqual(130)
  expect(JSON.parse(stdout).status).toEqual('stopped')
  expect(trainerPids(cli.home)).toEqual([])
  const { id, folds } = JSON.parse(stdout)
  expect((await cli.json('checkpoints', id)).find(({ isLast }) => isLast)).toMatchObject({
    fold: 0,
    step: folds[0].steps,
  })
})

test.runIf(process.platform === 'linux')('a SIGTERM to every process, as at a shutdown, saves first', async () => {
  const cli = commandLine()
  const { id, child, ended } = await startEndless(cli)
  for (const pid of [child.pid, ...trainerPids(cli.home)]) process.kill(pid, 'SIGTERM')
  const { status, folds } = JSON.parse((await ended).stdout)
  expect(status).toEqual('stopped')
  const last = (await cli.json('checkpoints', id)).find(({ isLast }) => isLast)
  expect(last, `Fold 0 is ${folds[0].status}. ${folds[0].error ?? ''}`).toMatchObject({ fold: 0, step: folds[0].steps })
})

test.runIf(process.platform === 'linux')('a killed owner leaves an interrupted run and no trainer', async () => {
  const cli = commandLine()
  const { id, child, ended } = await startEndless(cli)
  child.kill('SIGKILL')
  await ended
  await until('the trainers to go', () => trainerPids(cli.home).length === 0)
  const run = await cli.json('show', id)
  expect(new Set([run.status, ...run.folds.map(({ status }) => status)])).toEqual(new Set(['interrupted']))
})

test('resume, checkpoints, pin, layers and probe', { tags: ['slow'] }, async () => {
  const { json, run, train } = commandLine()
  const { id } = await train({
    data: { path },
    split: { folds: 1 },
    train: { steps: 6, select: 'last' },
    checkpoints: { every: '2 steps' },
  })
  expect(await json('pin', id, 'step-4')).toMatchObject({ name: 'step-4', isPinned: true })
  expect((await json('resume', id, '--steps', '10', '--checkpoint', '-2')).folds[0].steps).toBe(10)
  expect((await run(['checkpoints', id])).stdout).toMatch(
    /step-4 +pinned.*step-6-\w{8} +pinned.*step-8.*step-10 +last/s,
  )
  expect(await run(['resume', id])).toMatchObject({ status: 2, stderr: expect.stringContaining('is finished') })

  expect(await json('layers', id)).toContainEqual({
    name: 'block2.conv',
    op: 'conv',
    shape: [256, 16],
    parameters: 5 * 128 * 256,
  })
  const { output, step } = await json('probe', id, 'block2', '--sample', '7', '--out', scratch())
  expect(step).toEqual(10)
  expect(withNpy(output, ({ shape }) => shape)).toEqual([256, 16])
})

test.runIf(process.platform === 'linux')(
  'train --detach outlives its shell, and reports bad input before it leaves',
  { tags: ['slow'] },
  async () => {
    const cli = commandLine()
    expect((await cli.run(['train', '--detach', '--set', 'data.path=absent'])).status).toBe(2)
    const shell = cli.start(['train', endless(), '--detach', '--json'], { detached: true })
    const { id, pid } = JSON.parse((await shell.ended).stdout)
    onTestFinished(() => cli.json('stop', id))
    // The shell's whole process group is gone, so there is nobody left for a hang-up to reach.
    expect(() => process.kill(-shell.child.pid, 'SIGHUP')).toThrow('ESRCH')
    await until('steps', async () => (await cli.json('show', id)).folds[0].steps > 0)
    expect((await cli.json('stop', id)).status).toBe('stopped')
    await until('the detached process to end', () => !isRunning(pid))
  },
)

test('several commands can open a new workspace at once', async () => {
  const { json } = commandLine()
  expect(await Promise.all([1, 2, 3, 4].map(() => json('list')))).toEqual([[], [], [], []])
})

test.skipIf(lacksNative())(
  'doctor says what it found, and the terminal says when training is in JavaScript',
  async () => {
    expect((await commandLine().json('doctor')).tensorflow).toMatchObject({
      backend: 'tensorflow',
      version: native.version,
      notice: null,
    })
    const { stderr } = await commandLine(scratch(), { FOLDWISE_CACHE: scratch() }).run([
      'train',
      endless(),
      '--set',
      'train.steps=1',
      '--set',
      'split.folds=1',
    ])
    expect(stderr).toMatch(/Warning: .*JavaScript back end.*npm run setup/)
  },
)

test(
  'a sweep is run, listed, killed, continued from the queue, reported and packed from the command line',
  { tags: 'slow' },
  async () => {
    const cli = commandLine()
    const file = experimentFile({
      data: { path: npyFolder() },
      split: { folds: 2 },
      train: { steps: 300, batch: 16 },
      model: { name: 'mlp' },
      sweep: { vary: { 'model.dropout': [0, 0.5] } },
    })
    const args = ['sweep', file, '--vary', 'train.lr=1e-9,0.003']
    expect((await cli.json(...args, '--dry-run')).trials).toHaveLength(4)
    expect(await cli.run(['train', file])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Run it with "sweep"'),
    })
    expect(await cli.run([...args, '--vary', 'train.batch=0,8'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('On the command line: train.batch'),
    })

    const { child, output, ended } = cli.start(args)
    const [, id] = await until('the sweep to start', () => /Sweep (\w{6})/.exec(output.stderr))
    child.kill('SIGKILL')
    await ended
    expect((await cli.json('queue')).runs.map(({ sweep, isHeld }) => [sweep, isHeld])).toEqual(
      new Array(4).fill([id, true]),
    )
    expect((await cli.json('queue', '--continue')).runs.map(({ status }) => status)).toEqual(
      new Array(4).fill('finished'),
    )

    const { trials, summary } = await cli.json('show', id)
    expect(trials[0].values['train.lr']).toEqual(0.003)
    expect(summary.accuracy.mean > 0.9).toEqual(true)
    expect(await cli.json('sweeps')).toMatchObject([{ id, status: 'finished' }])
    await cli.json('annotate', trials[0].id, '--star', '--tag', 'kept')
    const listed = await cli.json('list', '--where', 'train.lr>0.001', '--sort', 'starred', '--columns', 'tag')
    expect(listed.map(({ id, values }) => [id, values.tag])).toEqual([
      [trials[0].id, ['kept']],
      [trials[1].id, []],
    ])
    expect((await cli.json('results', trials[0].id, '--merge', 'low=0,1')).classes).toEqual(['low', '2'])

    const { path, format } = await cli.json('report', id, '--out', join(cli.home, 'out', 'report.md'))
    expect(format).toEqual('markdown')
    expect(readFileSync(path, 'utf8')).toEqual(expect.stringContaining('a grid search of 4 trials'))
    const packed = await cli.json('pack', trials[0].id, '--out', cli.home)
    expect(await commandLine().json('unpack', packed.path)).toMatchObject({
      id: trials[0].id,
      summary: trials[0].summary,
    })
  },
)

test.each([
  ['SIGINT', 0],
  ['SIGTERM', 1],
])('after %s, %i run stays in the queue', async (signal, held) => {
  const cli = commandLine()
  const { child, output, ended } = cli.start(['train', endless()])
  await until('the run to start', () => output.stderr.includes('Run '))
  child.kill(signal)
  expect((await ended).status).toEqual(130)
  expect((await cli.json('queue')).runs.length).toEqual(held)
})
