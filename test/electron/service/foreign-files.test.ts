// Foldwise removes and replaces only what it has made, and all of that which nobody wants.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { Reserve } from '#electron/store/reserve'
import { randomFor } from '#shared/random'
import { commandLine, experimentFile } from '../../support/cli'
import { suggesting } from '../../support/conversations'
import { fileWith, npyFolder, sines } from '../../support/data'
import { filesIn, ForeignFiles, pathsIn, runKilled } from '../../support/foreign'
import { quick } from '../../support/runs'
import { testService } from '../../support/service'
import { lacksNative, scratch } from '../../support/setting'
import { segmenting } from '../../support/volumes'

const isLinux = process.platform === 'linux'
const tiny = (path, more) =>
  quick(path, { train: { steps: 4, batch: 16 }, checkpoints: { every: '1 step', keep: 1 }, ...more })

test("a folder of one's own in datasets/ or owners/ can be inspected, and stays", async () => {
  const cli = commandLine()
  const folders = ['datasets/mine', `datasets/${'0f'.repeat(32)}`, 'owners/mine'].map((name) => join(cli.home, name))
  for (const folder of folders) {
    mkdirSync(folder, { recursive: true })
    npyFolder(sines(), folder)
    utimesSync(folder, 0, 0)
  }
  const before = folders.flatMap(filesIn)
  for (const folder of folders) expect((await cli.json('inspect', folder)).samples).toBe(120)
  expect(before.filter((path) => !existsSync(path))).toEqual([])
})

test("a full disk is never eased with a file of the user's", () => {
  const folder = scratch()
  const foreign = new ForeignFiles()
  for (const name of ['!first', '0']) foreign.put(join(folder, name))
  const reserve = new Reserve(folder)
  reserve.refill()
  const fail = () => {
    throw Object.assign(new Error('full'), { code: 'ENOSPC' })
  }
  expect(() => reserve.spendOn(fail)).toThrow('full')
  expect(readdirSync(folder)).toEqual(['!first', '0'])
  expect(foreign.changed()).toEqual([])
})

test.skipIf(lacksNative())(
  "emptying the trash removes every file of each task's runs, and no other",
  { tags: ['slow'] },
  async () => {
    const { train, home, service } = testService()
    const short = { train: { steps: 2 }, split: { folds: 1 } }
    const experiments = [
      tiny(),
      tiny(undefined, { task: 'autoencode', model: {} }),
      segmenting(undefined, short),
      suggesting(short),
    ]
    const runs = await Promise.all(experiments.map(train))
    expect(runs.map(({ status }) => status)).toEqual(runs.map(() => 'finished'))
    await service.close()

    const foreign = new ForeignFiles()
    for (const name of ['runs', 'datasets']) foreign.scatter(join(home, name), randomFor('trash'), 1)
    const later = testService({ home }).api
    for (const { id } of runs) await later.deleteRun({ id })
    for (const { id } of await later.listDatasets({})) await later.forgetDataset({ id })
    expect(await later.emptyTrash({})).toEqual({ deleted: 4 })
    expect(foreign.changed()).toEqual([])
    const left = ['runs', 'datasets'].flatMap((name) => filesIn(join(home, name)))
    expect(left.filter((path) => !foreign.contents.has(path))).toEqual([])
  },
)

describe('with a finished run', () => {
  const cli = commandLine()
  const data = npyFolder()
  let id
  beforeAll(async () => void ({ id } = await cli.train(tiny(data))))

  test.each([
    ['report', (out) => ['report', id, '--out', join(out, 'saved')], () => 'saved'],
    ['predict', (out) => ['predict', id, data, '--out', join(out, 'saved')], () => 'saved'],
    ['probe', (out) => ['probe', id, 'head', '--out', out], () => `${id}-fold0-sample0-head-gradient.npy`],
  ])("%s replaces its own output, but the user's only when told to", async (_, argsFor, nameOf) => {
    const out = scratch()
    const path = join(out, nameOf())
    await cli.json(...argsFor(out))
    await cli.json(...argsFor(out))
    appendFileSync(path, 'my remarks')
    expect(await cli.run(argsFor(out))).toMatchObject({ status: 2, stderr: expect.stringContaining('--overwrite') })
    expect(readFileSync(path, 'utf8')).toMatch(/my remarks$/)
    await cli.json(...argsFor(out), '--overwrite')
    expect(readFileSync(path, 'utf8')).not.toContain('my remarks')
  })

  test('--out never takes the place of a link', async () => {
    const link = join(scratch(), 'link')
    symlinkSync(fileWith('thesis.html', 'mine'), link)
    expect((await cli.run(['report', id, '--out', link, '--overwrite'])).stderr).toContain('that is a link')
  })

  test.runIf(isLinux)(
    'a kill during an export leaves nothing behind, or all of the export',
    { tags: 'slow' },
    async () => {
      const out = scratch()
      expect(await runKilled(cli.home, ['export', id, '--out', join(out, 'new')], 1, 'renameSync.*part')).toBe(true)
      mkdirSync(join(out, 'empty'))
      expect(await runKilled(cli.home, ['export', id, '--out', join(out, 'empty')], 2, 'renameSync.*part/')).toBe(true)
      await cli.json('list')
      expect(readdirSync(out)).toEqual(['empty'])
      expect(readdirSync(join(out, 'empty'))).toEqual(['README.md', 'examples.json', 'manifest.json', 'model.onnx'])
    },
  )

  test.runIf(isLinux)(
    'a kill during an unpack, or while the trash is emptied, leaves nothing behind',
    { tags: 'slow' },
    async () => {
      const other = commandLine()
      const { path } = await cli.json('pack', id, '--out', scratch())
      const expectNothing = async () => {
        expect(await other.json('list')).toEqual([])
        expect(['runs', 'owners'].flatMap((name) => pathsIn(join(other.home, name)))).toEqual([])
      }
      expect(await runKilled(other.home, ['unpack', path], 1, 'renameSync.*import-')).toBe(true)
      await expectNothing()
      await other.json('unpack', path)
      await other.json('delete', id)
      expect(await runKilled(other.home, ['trash', '--empty'], 1, 'rmSync.*runs/')).toBe(true)
      await expectNothing()
    },
  )
})

const SEEDS = (process.env.FOLDWISE_TEST_SEED ?? '1').split(',')

test.runIf(isLinux).each(SEEDS)(
  'random commands with random kills leave every foreign file as it was, and nothing unwanted (seed %s)',
  { tags: 'slow' },
  async (seed) => {
    const random = randomFor('foreign files', seed)
    const oneOf = (items) => items[Math.floor(random.uniform() * items.length)]
    const cli = commandLine()
    const out = scratch()
    const foreign = new ForeignFiles()
    const data = npyFolder()
    const first = await cli.train(tiny(data))
    const { path: pack } = await cli.json('pack', first.id, '--out', scratch())
    const place = (...names) => join(out, oneOf([...names, 'report.html', 'predictions.csv', 'mine', 'notes.txt']))
    let steps = 4
    const commands = [
      () => ['train', experimentFile(tiny(data))],
      () => ['inspect', npyFolder(sines({ seed: steps++ }), data)],
      (id) => ['resume', id, '--steps', String((steps += 2))],
      (id) => ['rerun', id],
      (id) => ['delete', id],
      (id) => ['delete', id],
      () => ['trash', '--empty'],
      () => ['unpack', pack],
      (id) => ['pack', id, '--out', place('.', 'a.foldwise', 'b.foldwise')],
      (id) => ['export', id, '--format', 'tfjs', '--out', place('one', 'two', 'three', 'four')],
      (id) => ['tensorboard', id, '--out', place('events', 'more-events')],
      (id) => ['report', id, '--out', place('own.html')],
      (id) => ['predict', id, data, '--out', place('own.csv')],
      (id) => ['probe', id, 'head', '--out', out],
      () => ['repair'],
    ]
    const done = []
    for (const argsFor of [...random.shuffle([...commands]), ...random.shuffle([...commands])]) {
      for (const root of [cli.home, out]) foreign.scatter(root, random, 0.08)
      const known = readdirSync(join(cli.home, 'runs')).filter((id) =>
        existsSync(join(cli.home, 'runs', id, 'run.json')),
      )
      const args = argsFor(oneOf(known) ?? first.id)
      const at = random.uniform() < 0.6 ? 1 + Math.floor(8 * random.uniform() ** 2) : 0
      const wasKilled = await runKilled(cli.home, args, at, '^(rename|rm)')
      done.push(`${args.join(' ')}${wasKilled ? ', killed' : ''}`)
      expect(foreign.changed(), done.join('\n')).toEqual([])
    }
    expect(done.filter((line) => line.endsWith('killed')).length).toBeGreaterThan(4)

    for (const { id } of await cli.json('list')) await cli.json('delete', id)
    await cli.json('trash', '--empty')
    expect(foreign.changed()).toEqual([])
    const left = ['runs', 'owners'].flatMap((name) => filesIn(join(cli.home, name)))
    expect(
      left.filter((path) => !foreign.contents.has(path)),
      done.join('\n'),
    ).toEqual([])
    expect(readdirSync(out).filter((name) => name.startsWith('.'))).toEqual([])
    expect((await cli.json('doctor')).problems).toEqual([])
  },
  300_000,
)
