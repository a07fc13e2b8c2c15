// A database that is lost or damaged, in whole or in one row.
// @module-tag slow
import { spawnSync } from 'node:child_process'
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { repairWorkspace } from '#electron/service/workspace/repair'
import { Db } from '#electron/store/database'
import { openSqlite } from '#electron/store/sqlite'
import { range } from '#shared/arrays'
import { SERIES } from '#shared/runs/curves'
import { commandLine, experimentFile } from '../../support/cli'
import { fileWith, npyFolder } from '../../support/data'
import { filesIn } from '../../support/foreign'
import { testService } from '../../support/service'
import { RELEASES, storedBy } from '../../support/releases'
import { hashesOf, quick } from '../../support/runs'
import { BUILT, lacks, scratch, until } from '../../support/setting'

const original = commandLine()
const data = npyFolder()
const databaseOf = (home) => join(home, 'foldwise.db')
let run, sweep, trashed

beforeAll(async () => {
  run = await original.train(quick(data, { diagnostics: { every: '2 epochs' } }))
  await original.json('annotate', run.id, '--name', 'Kept', '--tag', 'a', '--notes', 'b', '--star')
  await original.json('pin', run.id, 'last')
  const small = experimentFile(quick(data, { split: { folds: 1 }, train: { steps: 2 } }))
  sweep = await original.json('sweep', small, '--vary', 'train.lr=0.1,0.01')
  ;[trashed] = await original.json('import', fileWith('log.csv', 'epoch,loss\n0,1.5\n1,0.5\n'))
  await original.json('delete', trashed.id)
})

function copy() {
  const cli = commandLine()
  cpSync(original.home, cli.home, { recursive: true })
  return cli
}

async function everythingIn(home) {
  const { api, service } = testService({ home })
  const { id } = run
  const all = {
    runs: await api.listRuns({}),
    trash: await api.listRuns({ trash: true }),
    run: await api.readRun({ id }),
    sweep: await api.readSweep({ id: sweep.id }),
    predictions: await api.readPredictions({ id }),
    curves: await api.readCurvesCsv({ ids: [id], series: SERIES }),
    histograms: await api.readHistograms({ id, fold: 1, weight: 'head.kernel' }),
    checkpoints: (await api.listCheckpoints({ id })).map(({ name, sha256, isPinned }) => ({ name, sha256, isPinned })),
  }
  await service.close()
  return all
}

const scribble = (from, to) => (path) => writeFileSync(path, readFileSync(path).fill(0xa5, from, to))
const HARMS = {
  missing: (path) => rmSync(path),
  empty: (path) => writeFileSync(path, ''),
  new: (path) => (rmSync(path), new Db(path).close()),
  'no database': scribble(0, 100),
  'damaged inside': scribble(4096, 40_960),
}

test.each(Object.keys(HARMS))('a database that is %s stops every command, and is rebuilt whole', async (harm) => {
  const cli = copy()
  const kept = () => ['runs', 'datasets'].flatMap((name) => filesIn(join(cli.home, name)))
  const before = kept()
  HARMS[harm](databaseOf(cli.home))
  const refusal = await cli.run(['inspect', 'builtin:example'])
  expect(refusal).toMatchObject({ status: 2, stderr: expect.stringMatching(/foldwise\.db is .*run "repair"/) })
  expect((await cli.json('doctor')).problems).toEqual([expect.stringContaining('"repair"')])
  expect(kept()).toEqual(before)

  const { restored, notRestored, keptAs } = await cli.json('repair')
  expect({ restored: restored.length, notRestored }).toEqual({ restored: 4, notRestored: [] })
  expect(keptAs !== null && existsSync(keptAs)).toBe(harm !== 'missing' && harm !== 'new')
  expect(await everythingIn(cli.home)).toEqual(await everythingIn(original.home))
  expect(kept()).toEqual(before)
})

test('a run that was training when the database was lost goes on to the weights of an unbroken one', async () => {
  const cli = commandLine()
  const experiment = quick(data, {
    split: { folds: 1 },
    checkpoints: { every: '20 steps', keep: 1 },
    runtime: { threads: 1 },
  })
  const { child, output, ended } = cli.start([
    'train',
    experimentFile({ ...experiment, train: { steps: 1e6, select: 'last' } }),
  ])
  const id = await until('the run', () => /^Run (\w+):/m.exec(output.stderr)?.[1])
  const folder = join(cli.home, 'runs', id)
  const saved = join(folder, 'folds/0/checkpoints')
  await until('a checkpoint', () => existsSync(saved) && readdirSync(saved).some((name) => /^step-\d{3}/.test(name)))
  await until('its copy', () => existsSync(join(folder, 'run.json')))
  child.kill('SIGKILL')
  await ended
  rmSync(databaseOf(cli.home))

  await cli.json('repair')
  const { status, folds } = await cli.json('show', id)
  expect(status).toBe('interrupted')
  expect(folds[0].steps).toBeGreaterThanOrEqual(80)
  const steps = folds[0].steps + 100
  const resumed = await cli.json('resume', id, '--steps', String(steps))
  expect(hashesOf(resumed)).toEqual(hashesOf(await cli.train({ ...experiment, train: { steps, select: 'last' } })))
})

test('a backup in the place of the database catches up with the folders', async () => {
  const { home, expected } = storedBy('0.1.0')
  const cli = commandLine(home)
  const { id } = expected.finished
  await cli.json('resume', id, '--steps', '420')
  await cli.json('annotate', id, '--notes', 'precious')
  await cli.json('import', fileWith('log.csv', 'epoch,loss\n0,1.5\n1,0.5\n'))
  const state = async () => [await cli.json('show', id), (await cli.json('list')).map((run) => [run.id, run.status])]
  const before = await state()
  cpSync(`${databaseOf(home)}.format-3.backup`, databaseOf(home))
  expect(await state()).toEqual(before)
  await cli.json('pack', id, '--out', scratch())
})

test('a finished run that was being trained for longer when the database was lost keeps its score and curves', async () => {
  const cli = copy()
  const before = await everythingIn(cli.home)
  const { child, ended } = cli.start(['resume', run.id, '--epochs', '100000'])
  await until('its copy', () => !JSON.parse(readFileSync(join(cli.home, 'runs', run.id, 'run.json'))).isAtRest)
  child.kill('SIGKILL')
  await ended
  rmSync(databaseOf(cli.home))
  await cli.json('repair')
  expect(await everythingIn(cli.home)).toMatchObject({
    run: { summary: before.run.summary },
    curves: before.curves,
    histograms: before.histograms,
  })
})

test('the converted copy of a run that could not be restored outlasts a change of its source', async () => {
  const cli = commandLine()
  const rows = range(20).map((row) => `${row % 2},${row},${row % 3},1,${row % 5}\n`)
  const path = fileWith('rows.csv', `label,t0,t1,t2,t3\n${rows.join('')}`)
  const { id, data } = await cli.train(quick(path, { split: { folds: 1 }, train: { steps: 1 } }))
  for (const gone of [databaseOf(cli.home), join(cli.home, 'runs', id, 'run.json')]) rmSync(gone)
  await cli.json('repair')
  await cli.json('inspect', path)
  appendFileSync(path, '1,7,7,7,7\n')
  await cli.json('inspect', path)
  expect(existsSync(join(cli.home, 'datasets', data.fingerprint, 'signals.npy'))).toBe(true)
})

test('runs without a readable copy are named and left, with their data, and the rest can be used', async () => {
  const cli = copy()
  const [unreadable, absent] = sweep.trials.map(({ id }) => id)
  writeFileSync(join(cli.home, 'runs', unreadable, 'run.json'), '{"manif')
  rmSync(join(cli.home, 'runs', absent, 'run.json'))
  rmSync(databaseOf(cli.home))
  expect(
    repairWorkspace(cli.home)
      .notRestored.map(({ id }) => id)
      .sort(),
  ).toEqual([unreadable, absent].sort())
  expect((await cli.json('list')).map(({ id }) => id)).toEqual([run.id])
  expect(existsSync(join(cli.home, 'runs', absent, 'folds/0/weights.safetensors'))).toBe(true)
})

test('a database is not set aside while another Foldwise has it open', () => {
  const { home } = copy()
  testService({ home })
  rmSync(databaseOf(home))
  expect(() => repairWorkspace(home)).toThrow('Close it, and repair again')
})

test.each(RELEASES)(
  'the workspace of release %s is backed up, and can be rebuilt once it has been opened',
  async (release) => {
    const { home, expected } = storedBy(release)
    const cli = commandLine(home)
    const before = await cli.json('list')
    const backup = openSqlite(
      join(
        home,
        readdirSync(home).find((name) => name.endsWith('.backup')),
      ),
      { readonly: true },
    )
    expect(backup.prepare('SELECT count(*) FROM run').pluck().get()).toBe(before.length)
    backup.close()
    rmSync(databaseOf(home))
    await cli.json('repair')
    expect((await cli.json('list')).map(({ id, status }) => [id, status])).toEqual(
      before.map(({ id, status }) => [id, status]),
    )
    expect(await cli.json('show', expected.finished.id)).toMatchObject(expected.finished)
  },
)

describe.each([
  `UPDATE run SET summary = '{"accur' WHERE id = ?`,
  `UPDATE run SET tags = 'a', sparkline = '' WHERE id = ?`,
  `UPDATE run SET settings = x'ff00', status = 'running' WHERE id = ?`,
  `UPDATE run_record SET record = '{' WHERE run = ?`,
  `UPDATE fold SET plan = '' WHERE run = ?`,
  'DELETE FROM run_record WHERE run = ?',
  `UPDATE run SET tags = '{}' WHERE id = ?`,
  `UPDATE fold SET result = '{}', status = 'running' WHERE run = ?`,
  `UPDATE fold SET pending = '{x' WHERE run = ?`,
])('after %s', (sql) => {
  function harmed() {
    const cli = copy()
    const db = new Db(databaseOf(cli.home))
    db.run(sql, run.id)
    db.run('DELETE FROM uncopied')
    db.close()
    return cli
  }

  test('all runs can be listed, and that one deleted', async () => {
    const cli = harmed()
    const { api } = testService({ home: cli.home })
    const query = { sort: 'accuracy', where: ['tag!=x', 'train.lr!=5'], columns: ['tag', 'train.lr'], search: 'mlp' }
    expect((await api.listRuns(query)).total).toBe(3)
    expect(await api.listSweeps({})).toHaveLength(1)
    await cli.json('delete', run.id)
    await api.deleteSweep({ id: sweep.id })
    expect(await api.emptyTrash({})).toEqual({ deleted: 4 })
  })

  test('the run is restored from its folder', async () => {
    const { home } = harmed()
    expect(repairWorkspace(home)).toEqual({ restored: [run.id], notRestored: [], keptAs: null })
    expect((await everythingIn(home)).run).toEqual((await everythingIn(original.home)).run)
  })

  test('the run is repaired by itself in an open workspace', async () => {
    const { api } = testService({ home: harmed().home })
    await api.repairRun({ id: run.id })
    const expected = (await everythingIn(original.home)).run
    // One that was left as running, and can still be read, is ended afresh when the workspace is opened.
    expect(await api.readRun({ id: run.id })).toEqual({ ...expected, endedAt: expect.any(Number) })
  })
})

const canMount = process.platform === 'linux' && spawnSync('unshare', ['-rm', 'true']).status === 0

test.skipIf(process.platform !== 'linux' || lacks('the right to mount in a namespace', canMount))(
  'on a read-only disk, doctor still answers, and other commands say what is wrong',
  () => {
    const { home } = copy()
    const script =
      'mount --bind "$FOLDWISE_HOME" "$FOLDWISE_HOME" && mount -o remount,bind,ro "$FOLDWISE_HOME" && exec "$@"'
    const foldwise = (...args) =>
      spawnSync('unshare', ['-rm', 'sh', '-c', script, 'sh', process.execPath, join(BUILT, 'cli.cjs'), ...args], {
        env: { ...process.env, FOLDWISE_HOME: home },
        encoding: 'utf8',
      })
    expect(foldwise('doctor')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/TensorFlow[^]*read-only disk/),
    })
    expect(foldwise('list')).toMatchObject({ status: 2, stderr: expect.stringContaining('read-only disk') })
  },
)

test('doctor makes no workspace, and answers where a file is in its place', async () => {
  const absent = join(scratch(), 'absent')
  expect((await commandLine(absent).json('doctor')).problems).toEqual([])
  expect(existsSync(absent)).toBe(false)
  expect((await commandLine(fileWith('taken', 'x')).json('doctor')).problems).toEqual([
    expect.stringContaining('not a folder'),
  ])
})
