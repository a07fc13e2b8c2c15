import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { mapValues } from '#shared/arrays'
import { predictions as oracle } from '../../oracles/exchange.json'
import { fileWith, npyFolder, sines } from '../../support/data'
import { testService } from '../../support/service'
import { predictionsFile, quick } from '../../support/runs'

const near = (values) => (Array.isArray(values) ? values.map(near) : expect.closeTo(values, 6))
const importOne = async (api, path, like) => (await api.importRuns({ path, like })).runs[0]
const withOracle = (api, id) =>
  predictionsFile(api, id, 'p_0,p_1,p_2', (sample) => oracle.sixtyFourths[sample].map((count) => count / 64))

test("ROC, calibration, groups and merged classes match scikit-learn's", async () => {
  const { api, train } = testService()
  const like = await train(quick())
  const { id } = await importOne(api, await withOracle(api, like.id), like.id)
  for (const [merge, expected] of [
    [{}, oracle.plain],
    [{ even: ['0', '2'] }, oracle.merged],
  ]) {
    const { pooled, roc, calibration, groups } = await api.analyseRun({ id, merge })
    expect({
      confusion: pooled.confusion,
      loss: pooled.metrics.loss,
      auc: roc.map(({ auc }) => auc),
      roc: roc[0].points,
      calibration: calibration.bins.map(({ confidence, accuracy }) => [confidence, accuracy]),
      groups: groups.map(({ metrics }) => metrics.f1),
    }).toEqual(mapValues(expected, near))
    const { total, samples } = await api.readConfused({ id, merge, truth: 0, predicted: 1, limit: 100 })
    expect(total).toBe(expected.confusion[0][1])
    expect(samples.map(({ confidence }) => confidence)).toEqual(
      samples.map(({ sample }) => oracle.sixtyFourths[sample][1] / 64).sort((a, b) => b - a),
    )
  }
  await expect(api.analyseRun({ id, merge: { all: ['0', '1', '2'] } })).rejects.toThrow('nothing to score')
  await expect(api.analyseRun({ id, merge: { some: ['0', '7'] } })).rejects.toThrow('no class "7"')
})

test("a run's own predictions come back as its twin, and classes alone pair with it too", async () => {
  const { api, train } = testService()
  const ours = await train(quick(undefined, { split: { folds: 2, repeats: 2 } }))
  const text = await api.readPredictions({ id: ours.id })
  const twin = await importOne(api, fileWith('twin.csv', text), ours.id)
  expect(twin).toMatchObject({
    kind: 'predictions',
    name: 'twin',
    status: 'finished',
    summary: { accuracy: ours.summary.accuracy, loss: { mean: near(ours.summary.loss.mean) } },
  })
  expect(await api.readPredictions({ id: twin.id })).toEqual(text)
  expect(await api.readSplits({ id: twin.id })).toEqual(await api.readSplits({ id: ours.id }))

  const constant = await importOne(api, await predictionsFile(api, ours.id, 'Predicted', () => ['1.0']), ours.id)
  expect(constant.summary).toMatchObject({ accuracy: { mean: near(1 / 3) }, loss: { mean: null } })
  expect(await api.analyseRun({ id: constant.id })).toMatchObject({ roc: null, calibration: null })
  const { pairs, settings } = await api.compareRuns({ ids: [ours.id, twin.id, constant.id] })
  expect(pairs.map(({ difference }) => difference)).toEqual(
    near([0, ...[0, 1].map(() => ours.summary.accuracy.mean - 1 / 3)]),
  )
  expect(settings).toEqual([])
  for (const refused of [api.resumeRun, api.rerunRun, api.readLayers]) {
    await expect(refused({ id: twin.id })).rejects.toThrow('was imported')
  }

  const overruled = await importOne(
    api,
    await predictionsFile(api, ours.id, 'predicted,p_0,p_1,p_2', (sample) => [sample % 3, 0.5, 0.25, 0.25]),
    ours.id,
  )
  expect(overruled.summary.accuracy.mean).toEqual(1)
  expect(overruled.warnings).toEqual([{ code: 'not-likeliest', message: expect.stringContaining('160 rows') }])
  const misnamed = await importOne(api, await predictionsFile(api, ours.id, 'predicted,prob_0', () => [0, 1]), ours.id)
  expect(misnamed.warnings).toMatchObject([{ message: expect.stringContaining('not read: "prob_0"') }])
})

test('one model on a fixed test set needs no folds, and is paired by a bootstrap', async () => {
  const { api, train } = testService()
  const ours = await train(
    quick(undefined, { data: { path: npyFolder(), test: npyFolder(sines({ samples: 30, groups: 0, seed: 3 })) } }),
  )
  const rows = Array.from({ length: 30 }, (_, sample) => `${sample};${sample < 24 ? sample % 3 : (sample + 1) % 3}`)
  const theirs = await importOne(api, fileWith('one.csv', ['sample;predicted', ...rows].join('\r\n')), ours.id)
  expect(theirs).toMatchObject({ foldCount: 1, summary: { accuracy: { mean: 0.8 } } })
  expect((await api.compareRuns({ ids: [ours.id, theirs.id] })).pairs).toMatchObject([
    { method: 'bootstrap', count: 30 },
  ])
})

test('predictions that do not fit the folds are refused by their line, and leave no run', async () => {
  const { api, train } = testService()
  const { id } = await train(quick(undefined, { split: { by: 'cuts', cuts: [60] } }))
  const lines = readFileSync(
    await predictionsFile(api, id, 'truth,p_0,p_1,p_2', (sample) => [sample % 3, 0.5, 0.3, 0.2]),
    'utf8',
  ).split('\n')
  for (const [changed, message] of [
    [lines.with(1, '60,0,0,0,0.5,0.3,0.2'), 'line 2: run ID does not hold sample 60 out in repeat 0, fold 0'],
    [lines.with(1, '0,0,2,0,0.5,0.3,0.2'), 'line 2: run ID has no repeat 0, fold 2'],
    [lines.with(1, '120,0,0,0,0.5,0.3,0.2'), 'line 2: there is no sample 120'],
    [lines.with(1, '0,0,0,1,0.5,0.3,0.2'), 'line 2: sample 0 is of class "0" in run ID, not "1"'],
    [lines.with(1, '0,0,0,cat,0.5,0.3,0.2'), 'line 2, column truth: "cat" is not a class'],
    [lines.with(1, '0,0,0,0,2.5,0.3,0.2'), 'line 2: these are not probabilities, as they add up to 3'],
    [lines.with(1, '0,0,0,0,0.5,nan,0.2'), 'line 2, column "p_1": a value is missing'],
    [lines.with(2, lines[1]), 'line 3: sample 0 already has a prediction'],
    [lines.toSpliced(5, 2), 'repeat 0, fold 0 lacks 2 samples (4, 5)'],
    [lines.with(0, 'sample,repeat,fold,truth,p_0,p_1,other'), 'line 1: there is no column p_2'],
    [lines.slice(0, 1), 'no rows below the header'],
  ]) {
    await expect(importOne(api, fileWith('bad.csv', changed.join('\n')), id)).rejects.toThrow(message.replace('ID', id))
  }
  await expect(importOne(api, fileWith('good.csv', lines.join('\n')))).rejects.toThrow('--like')
  expect((await api.listRuns({})).total).toBe(1)
  expect(await importOne(api, fileWith('half.csv', lines.slice(0, 61).join('\n')), id)).toMatchObject({
    finishedFolds: 1,
    status: 'stopped',
  })
})
