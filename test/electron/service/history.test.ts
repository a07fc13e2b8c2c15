import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { fileWith, npyFolder, sines } from '../../support/data'
import { hashesOf, quick } from '../../support/runs'
import { testService } from '../../support/service'

test('runs are filtered and sorted by any field, and text stays text', async () => {
  const { api, train } = testService()
  const path = npyFolder(sines({ noise: 1 }))
  const made = { Élan: { lr: 0.003, classWeights: true }, "it's 50%": { lr: 1e-9, clip: 2 }, plain: { lr: 0.0001 } }
  const runs = await Promise.all(
    Object.entries(made).map(([name, own]) =>
      train(quick(path, { name, split: { folds: 1 }, train: { epochs: 4, batch: 16, ...own } })),
    ),
  )
  await api.annotateRun({ id: runs[1].id, tags: ['Baseline', 'old'], isStarred: true })
  await api.annotateRun({ id: runs[1].id, notes: 'kept' })
  await api.importRuns({ path: fileWith('old.csv', 'epoch,loss\n0,1\n') })
  const names = async (query) =>
    (await api.listRuns({ sort: 'train.lr', ...query })).runs.map(({ name }) => name).join('|')

  expect(await names({})).toBe("Élan|plain|it's 50%|old")
  expect(await names({ descending: false })).toBe("it's 50%|plain|Élan|old")
  expect(await names({ sort: 'loss', descending: false, limit: 1 })).toBe('Élan')
  expect(await api.listRuns({ sort: 'f1', offset: 2 })).toMatchObject({
    total: 4,
    runs: [{ name: "it's 50%" }, { name: 'old' }],
  })
  expect(await names({ search: 'éLAN finished' })).toBe('Élan')
  const today = new Date().toLocaleDateString('sv')
  for (const [where, expected] of [
    [['train.lr < 1e-3', 'train.lr>=1e-4'], 'plain'],
    [[`accuracy>=${runs[0].summary.accuracy.mean}`], 'Élan'],
    [['tag=baseline'], "it's 50%"],
    [['tag!=baseline', 'kind!=logs'], 'Élan|plain'],
    [['tag!='], "it's 50%"],
    [['starred=true', 'notes=kept'], "it's 50%"],
    [["name~'S 50%"], "it's 50%"],
    [['name=élan'], 'Élan'],
    [['name~%'], "it's 50%"],
    [["name=x' OR '1'='1"], ''],
    [['train.classWeights=true'], 'Élan'],
    [['train.clip=', 'model=mlp'], 'Élan|plain'],
    [['train.clip!=2'], 'Élan|plain|old'],
    [[`created>${today}`], ''],
    [[`created<${today}`], ''],
    [[`created!=${today}`], ''],
    [[`created=${today}`, `created<=${today}`, `created>=${today}`, 'name=plain'], 'plain'],
    [['created>2020-01-01', 'parameters>1000', 'train.lr=0.003'], 'Élan'],
  ]) {
    expect(await names({ where }), where.join()).toBe(expected)
  }
  expect(
    (
      await api.listRuns({
        where: ['starred=yes'],
        columns: ['train.lr', 'train.classWeights', 'train.steps', 'tag', 'starred'],
      })
    ).runs[0].values,
  ).toEqual({
    'train.lr': 1e-9,
    'train.classWeights': false,
    'train.steps': null,
    tag: ['Baseline', 'old'],
    starred: true,
  })
  for (const [query, message] of [
    [{ sort: 'lr' }, 'Did you mean "train.lr"?'],
    [{ where: ['accuracy>high'] }, 'compared with a number'],
    [{ where: ['name>a'] }, 'cannot be compared by >'],
    [{ where: ['accuracy'] }, 'A filter is a field'],
    [{ columns: ["x') --"] }, 'no field named'],
  ]) {
    await expect(api.listRuns(query)).rejects.toThrow(message)
  }
})

test(
  'a rerun gives the very same weights, though its split file has changed and its warm start is gone',
  { tags: ['slow'] },
  async () => {
    const { api, train, ended } = testService()
    const path = npyFolder()
    const source = await train(quick(path))
    const file = fileWith('splits.csv', await api.readSplits({ id: source.id }))
    const original = await train(
      quick(path, {
        split: { by: 'file', file },
        model: { name: 'mlp', dropout: 0.2 },
        warmStart: { from: source.id },
      }),
    )
    await api.deleteRun({ id: source.id })
    await api.emptyTrash({})
    rmSync(file)

    const again = await ended((await api.rerunRun({ id: original.id })).id)
    expect(again).toMatchObject({
      status: 'finished',
      rerunOf: { id: original.id, isIdentical: true },
      settings: original.settings,
      summary: original.summary,
    })
    expect(hashesOf(again)).toEqual(hashesOf(original))

    npyFolder(sines({ seed: 1 }), path)
    await expect(api.rerunRun({ id: original.id, data: path })).rejects.toThrow('is not the data that this run began')
    const fromCopy = await ended((await api.rerunRun({ id: original.id })).id)
    expect(hashesOf(fromCopy)).toEqual(hashesOf(original))
    expect(fromCopy.warnings.at(-1).code).toBe('data-changed')
  },
)

test('both parts of one .npz are found again when it has moved', { tags: ['slow'] }, async () => {
  const { api, train, ended } = testService()
  const arrays = ['train', 'test'].flatMap((part, seed) => {
    const folder = npyFolder(sines({ seed }))
    return Object.entries({ x: 'signals', y: 'labels' }).map(([name, file]) => [
      `${name}_${part}.npy`,
      readFileSync(join(folder, `${file}.npy`)),
    ])
  })
  const copy = () => fileWith('keras.npz', zipSync(Object.fromEntries(arrays)))
  const path = copy()
  const moved = copy()
  const movedAgain = copy()
  const original = await train(quick(path, { data: { path, test: path } }))
  const again = await ended((await api.rerunRun({ id: original.id, data: moved, test: moved })).id)
  expect(hashesOf(again)).toEqual(hashesOf(original))
  const longer = await ended((await api.resumeRun({ id: again.id, epochs: 5, data: movedAgain })).id)
  expect(longer.status).toEqual('finished')
  expect(longer.settings.data.path).toEqual(movedAgain)
  expect(longer.settings.data.test).toEqual(movedAgain)
})
