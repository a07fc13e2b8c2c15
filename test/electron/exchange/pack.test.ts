import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { gunzipSync, gzipSync } from 'node:zlib'
import tar from 'tar-stream'
import { expect, test } from 'vitest'
import { LIMITS } from '#shared/limits'
import { SERIES } from '#shared/runs/curves'
import { fileWith, npyFolder } from '../../support/data'
import { predictionsFile, quick, scalarsOf } from '../../support/runs'
import { testService } from '../../support/service'
import { scratch } from '../../support/setting'

const pack = async (api, id) => (await api.packRun({ id, path: scratch() })).path
const unpack = async (api, path) => (await api.importRuns({ path })).runs[0]

async function entriesOf(path) {
  const archive = tar.extract()
  archive.end(gunzipSync(readFileSync(path)))
  const entries = []
  for await (const entry of archive) entries.push({ name: entry.header.name, content: await buffer(entry) })
  return entries
}

async function packOf(entries) {
  const archive = tar.pack()
  for (const { content, ...header } of entries) archive.entry(header, content)
  archive.finalize()
  return fileWith('changed.foldwise', gzipSync(await buffer(archive), { level: 1 }))
}

test(
  "a packed run is whole in a colleague's workspace, and trains on there to the same weights",
  { tags: ['slow'] },
  async () => {
    const mine = testService()
    const theirs = testService()
    const path = npyFolder()
    const { id } = await mine.train(quick(path, { diagnostics: { every: '2 epochs' } }))
    await mine.api.annotateRun({ id, name: 'Shared', tags: ['a'], notes: 'b' })
    await mine.api.pinCheckpoint({ id, fold: 1, checkpoint: 'last', isPinned: true })
    const file = await pack(mine.api, id)
    await unpack(theirs.api, file)

    const everything = async ({ api }) => [
      await api.readRun({ id }),
      await api.readPredictions({ id }),
      await api.readSplits({ id }),
      await api.readCurvesCsv({ ids: [id], series: SERIES }),
      await api.readHistograms({ id, fold: 1, weight: 'head.kernel' }),
      (await api.listCheckpoints({ id })).map((checkpoint) => ({ ...checkpoint, path: '', createdAt: 0 })),
    ]
    expect(await everything(theirs)).toEqual(await everything(mine))
    await expect(theirs.api.readConfused({ id, truth: 0, predicted: 0, limit: 1 })).rejects.toThrow(
      'not in this workspace',
    )
    const warm = await theirs.api.planRun(quick(npyFolder(undefined, scratch()), { warmStart: { from: id } }))
    expect(warm.warmStart.loaded).not.toEqual([])
    expect((await unpack(theirs.api, file)).id).not.toBe(id)
    await expect(mine.api.packRun({ id, path: file })).rejects.toThrow('is there already')

    rmSync(path, { recursive: true })
    const longer = async ({ api, ended }) =>
      (await ended((await api.resumeRun({ id, epochs: 6, data: npyFolder() })).id)).folds.map(
        ({ weightsSha256 }) => weightsSha256,
      )
    expect(await longer(theirs)).toEqual(await longer(mine))
  },
)

test('imported runs can be packed too', async () => {
  const { api, train } = testService()
  const theirs = testService()
  const { id: like } = await train(quick())
  const [predicted] = (await api.importRuns({ path: await predictionsFile(api, like, 'predicted', () => [0]), like }))
    .runs
  const logged = await unpack(api, fileWith('log.csv', 'epoch,loss\n0,2\n1,nan\n0,3\n'))
  for (const run of [predicted, logged]) expect(await unpack(theirs.api, await pack(api, run.id))).toEqual(run)
  expect(await scalarsOf(theirs.api, logged)).toEqual(await scalarsOf(api, logged))
})

test('a pack of imported predictions does not pass on the code of the run whose folds they have', async () => {
  const { api, train } = testService()
  const code = fileWith('mine.ts', 'export const hook = () => ({})')
  await api.trustCode({ sha256: (await api.readCode({ path: code })).sha256 })
  const { id: like } = await train(quick(undefined, { code }))
  const { runs } = await api.importRuns({ path: await predictionsFile(api, like, 'predicted', () => [0]), like })
  const hasCode = async (id) => gunzipSync(readFileSync(await pack(api, id))).includes('export const hook')
  expect(await hasCode(like)).toEqual(true)
  expect(await hasCode(runs[0].id)).toEqual(false)
})

test(
  'a pack with any other name, a link, or files that do not fit is refused, and nothing is written',
  { tags: 'slow' },
  async () => {
    const { api, train } = testService()
    const outside = scratch()
    const theirs = testService({ home: join(outside, 'home') })
    const file = await pack(api, (await train(quick(undefined, { split: { folds: 1 } }))).id)
    const entries = await entriesOf(file)
    const plus = (entry) => [...entries, { content: entry.type ? undefined : 'x', ...entry }]
    const without = (name) => entries.filter((entry) => entry.name !== name)
    const saying = (change) => {
      const manifest = JSON.parse(entries[0].content)
      change(manifest)
      return entries.with(0, { ...entries[0], content: JSON.stringify(manifest) })
    }
    const names = [
      '../../../../escaped',
      join(outside, 'escaped'),
      'folds/0/../../../../../../escaped',
      '..\\escaped',
      'folds/1/roles.npy',
      'data/labels.npy',
    ]
    for (const [changed, message] of [
      ...names.map((name) => [plus({ name }), 'no part of a packed run']),
      [plus({ name: 'folds/0/test.npy', type: 'symlink', linkname: outside }), 'no part of a packed run'],
      [plus({ name: 'folds/0/test.npy', type: 'link', linkname: 'data/labels.npy' }), 'no part of a packed run'],
      [saying(({ checkpoints }) => (checkpoints[0].file = '../../../../foldwise.db')), 'checkpoints.0.file'],
      [saying(({ run }) => (run.id = '../..')), 'run.id'],
      [saying(({ made }) => (made.record.data.fingerprint = '../runs')), 'fingerprint'],
      [saying(({ made }) => made.record.classes.pop()), 'labels.npy does not fit'],
      [saying((manifest) => (manifest.format = 99)), 'newer Foldwise'],
      [[...without('folds/0/weights.safetensors'), { name: 'folds/0/weights.safetensors', content: 'x' }], 'checksum'],
      [without('folds/0/held-out.npy'), 'held-out.npy: there is no such file'],
      [entries.slice(1), 'not a packed run'],
    ]) {
      await expect(unpack(theirs.api, await packOf(changed))).rejects.toThrow(message)
    }
    for (const end of [2, 400, 100_000, -4]) {
      await expect(unpack(theirs.api, fileWith('cut.foldwise', readFileSync(file).subarray(0, end)))).rejects.toThrow(
        'not a whole packed run',
      )
    }
    expect(readdirSync(outside)).toEqual(['home'])
    expect(readdirSync(join(theirs.home, 'runs'))).toEqual([])
    expect((await theirs.api.listRuns({})).total).toEqual(0)
    expect(readdirSync(join(theirs.home, 'owners'), { recursive: true })).toHaveLength(2)
    expect((await unpack(theirs.api, await packOf(entries))).status).toBe('finished')
  },
)

test('what unpack would refuse is not packed', async () => {
  const { api, train, home } = testService()
  const { id } = await train(quick())
  const out = scratch()
  for (const limit of ['packBytes', 'manifestBytes']) {
    const usual = LIMITS[limit]
    LIMITS[limit] = 1000
    await expect(api.packRun({ id, path: out }).finally(() => (LIMITS[limit] = usual))).rejects.toThrow(
      /cannot be packed.* 1000 B/,
    )
  }
  appendFileSync(join(home, 'runs', id, 'folds/1/weights.safetensors'), ' ')
  await expect(api.packRun({ id, path: out })).rejects.toThrow('cannot be packed: the weights do not match')
  expect(readdirSync(out)).toEqual([])
})

test('the longest manifests that 0.1.0 wrote are read', { tags: 'slow' }, async () => {
  const { api, train } = testService()
  const [manifest, ...rest] = await entriesOf(await pack(api, (await train(quick())).id))
  const content = Buffer.alloc(2 ** 28 + 1, ' ')
  manifest.content.copy(content)
  expect((await unpack(api, await packOf([{ ...manifest, content }, ...rest]))).status).toBe('finished')
})
