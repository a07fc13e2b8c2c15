import { execFileSync } from 'node:child_process'
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sum } from '#shared/arrays'
import { DRINKS, orders, sesOf, suggesting } from '../../support/conversations'
import { csvRows, fileWith } from '../../support/data'
import { testService } from '../../support/service'
import { largestGap } from '../../support/runs'
import { lacksNative, ROOT, scratch } from '../../support/setting'

const natively = test.skipIf(lacksNative())
const asked = (drink) => [`For table 999, one ${drink}`, 'Is that all?', 'Yes']

natively(
  'hred answers from an early turn, in the app and in every export, and is scored, compared and packed',
  { tags: 'slow' },
  async () => {
    const { api, train } = testService()
    const experiment = suggesting({ model: { context: 'all' } })
    const [run, flat] = await Promise.all(
      [experiment, { ...experiment, model: { name: 'flat_gru' }, train: { steps: 2, select: 'last' } }].map(train),
    )
    const { id, summary } = run
    // The first drink is one of five, which is 0.116 bits for each of 20 tokens. To guess the second too would double that.
    expect(run.error).toEqual(null)
    expect(summary.bitsPerToken.mean < 0.15).toEqual(true)
    expect(summary.mrr.mean > 0.95).toEqual(true)
    expect(flat.summary.mrr.mean < 0.7).toEqual(true)
    expect(run.warnings.find(({ code }) => code === 'unknown-words').message).toContain(
      'Of the 750 that it is scored on, 50 (6.7%) are unknown',
    )
    const rows = csvRows(await api.readPredictions({ id })).filter(({ fold }) => fold === '0')
    const [bits, tokens] = ['bits', 'tokens'].map((name) => sum(rows.map((row) => Number(row[name]))))
    expect(tokens).toEqual(1000)
    expect(
      largestGap(
        [bits / tokens, 2 ** (bits / tokens)],
        [run.folds[0].metrics.bitsPerToken, run.folds[0].metrics.perplexity],
      ) < 1e-5,
    ).toEqual(true)
    expect((await api.readTextMoments({ id, fold: 0 })).at(-1).samples[0].drawn).toMatch(/^here is your/)

    const { suggestions, unknown } = await api.suggest({ model: id, turns: asked('Mocha') })
    expect(suggestions.length).toEqual(5)
    expect(suggestions[0].text).toEqual('here is your mocha')
    expect(unknown).toEqual(['999'])
    const data = { path: fileWith('asked.ses', sesOf(DRINKS.map(asked))) }
    const predicted = async (model, search) =>
      csvRows((await api.predict({ model, data, search })).csv.replace(/"[^"]*"/g, 'quoted'))
    const greedy = await predicted(id, { count: 1 })
    expect(greedy.map(({ text }) => text)).toEqual(DRINKS.map((drink) => `here is your ${drink}`))
    const candidates = fileWith('candidates.txt', sesOf(DRINKS.map(() => ['here is your tea', 'here is your juice'])))
    expect((await predicted(id, { candidates })).at(-2)).toMatchObject({ rank: '1', text: 'here is your juice' })
    expect(await predicted(id, { method: 'sample', seed: 3 })).toEqual(
      await predicted(id, { method: 'sample', seed: 3 }),
    )

    for (const format of ['onnx', 'savedmodel', 'tfjs']) {
      const { path } = await api.exportRun({ id, format, path: scratch() })
      const found = await predicted(path, { count: 1 })
      expect(found.map(({ text }) => text)).toEqual(greedy.map(({ text }) => text))
      if (format === 'savedmodel') continue
      symlinkSync(join(ROOT, 'node_modules'), join(path, 'node_modules'))
      writeFileSync(join(path, 'run.mjs'), /```js\n(.*?)```/s.exec(readFileSync(join(path, 'README.md'), 'utf8'))[1])
      writeFileSync(
        join(path, 'examples.json'),
        JSON.stringify({
          turns: orders()[3]
            .slice(0, 3)
            .map((turn) => turn.split(' ')),
        }),
      )
      expect(execFileSync(process.execPath, ['run.mjs'], { cwd: path, encoding: 'utf8', stdio: 'pipe' })).toMatch(
        /here is your cocoa\n$/,
      )
    }

    const { metric, pairs } = await api.compareRuns({ ids: [id, flat.id] })
    expect(metric).toEqual('bitsPerToken')
    expect(pairs[0].difference < -2).toEqual(true)
    expect(await api.writeReport({ ids: [id, flat.id] })).toContain('words that its training part had 2 times or more')
    const colleague = testService()
    await colleague.api.importRuns(await api.packRun({ id, path: scratch() }))
    expect((await colleague.api.suggest({ model: id, turns: asked('tea') })).suggestions[0].text).toBe(
      'here is your tea',
    )
  },
)

natively(
  'a resume, which draws its samples at other steps, ends with the same weights; hold-outs are bootstrapped; a refit exports',
  { tags: 'slow' },
  async () => {
    const { api, train, ended } = testService()
    const base = suggesting({
      model: { dropout: 0.2, cell: 'plain' },
      split: { folds: 1 },
      train: { steps: 30, select: 'validation', validateEvery: '7 steps' },
    })
    const [whole, short, other] = await Promise.all(
      [base, { ...base, train: { ...base.train, steps: 14 } }, { ...base, text: { minCount: 1 } }].map(train),
    )
    const resumed = await ended((await api.resumeRun({ id: short.id, steps: 30 })).id)
    expect(resumed.status).toEqual('finished')
    expect(resumed.folds[0].weightsSha256).toEqual(whole.folds[0].weightsSha256)
    const { pairs, unpaired } = await api.compareRuns({ ids: [whole.id, short.id, other.id], metric: 'perplexity' })
    expect(pairs).toMatchObject([{ method: 'bootstrap', count: 20, difference: 0 }])
    expect(unpaired[0].reason).toContain('vocabularies or limits differ')
    const refit = await ended((await api.refitRun({ id: whole.id })).id)
    expect((await api.exportRun({ id: refit.id, format: 'onnx', path: scratch() })).manifest.model.kind).toBe('refit')
  },
)

test('the plan says how many conversations are cut, and keeps a user on one side', async () => {
  const text = orders(12)
    .map((turns, index) => JSON.stringify({ user: `u${index % 3}`, turns }))
    .join('\n')
  const plan = await testService().api.planRun({
    task: 'suggest',
    data: { path: fileWith('a.jsonl', text) },
    text: { maxTokens: 15 },
  })
  expect(plan.folds.flatMap(({ heldOutGroups }) => heldOutGroups).sort()).toEqual(['u0', 'u1', 'u2'])
  expect(plan.warnings.find(({ code }) => code === 'conversations-cut').message).toMatch(/^12 conversations are cut/)
})
