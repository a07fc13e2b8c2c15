// The score is honest: nothing is fitted, weighted or chosen on the data that is reported.
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { mean, range } from '#shared/arrays'
import { csvRows, fileWith, npyFolder, sines } from '../../support/data'
import { testService } from '../../support/service'
import { hashesOf } from '../../support/runs'

const quick = (path, more = {}) => ({
  data: { path },
  model: { name: 'mlp' },
  train: { epochs: 6, batch: 16 },
  ...more,
})

test('five folds learn, predict every sample once, and report what their predictions show', async () => {
  const { api, train, home } = testService()
  const run = await train(quick(npyFolder()))
  expect(run).toMatchObject({
    status: 'finished',
    progress: 1,
    finishedFolds: 5,
    timeLeft: null,
    settings: { split: { by: 'group' } },
  })
  expect(run.summary.accuracy.mean).toBeGreaterThan(0.95)

  const rows = csvRows(await api.readPredictions({ id: run.id }))
  expect(rows.map(({ sample }) => Number(sample)).sort((a, b) => a - b)).toEqual(range(120))
  for (const fold of run.folds) {
    const own = rows.filter((row) => Number(row.fold) === fold.fold)
    expect([...new Set(own.map(({ group }) => group))]).toEqual(fold.heldOutGroups)
    expect(fold.metrics.accuracy).toBeCloseTo(mean(own.map(({ truth, predicted }) => Number(truth === predicted))), 12)
    expect(fold.metrics.loss).toBeCloseTo(mean(own.map((row) => -Math.log(row[`p_${row.truth}`]))), 5)
    const weights = readFileSync(join(home, 'runs', run.id, 'folds', String(fold.index), 'weights.safetensors'))
    expect(fold.weightsSha256).toBe(createHash('sha256').update(weights).digest('hex'))
  }
  expect((await api.readConfused({ id: run.id, truth: 1, predicted: 1, limit: 3 })).total).toBe(
    run.pooled.confusion[1][1],
  )
})

test("whatever the held-out samples hold, a fold's weights are the same", async () => {
  const { train } = testService()
  const data = sines()
  const altered = {
    ...data,
    signals: data.signals.map((value, index) => (index < 90 * 32 ? value : 100 * value + 7)),
    labels: data.labels.map((label, sample) => (sample < 90 ? label : 0)),
  }
  const settings = {
    split: { cuts: [90], folds: 1 },
    model: { name: 'fcn' },
    train: { epochs: 2, batch: 32, classWeights: true },
  }
  const [one, other] = await Promise.all([data, altered].map((own) => train(quick(npyFolder(own), settings))))
  expect(other.folds[0].weightsSha256).toBe(one.folds[0].weightsSha256)
  expect(other.folds[0].metrics.loss).not.toBe(one.folds[0].metrics.loss)
})

test.each([
  ['validation', 'validation/loss'],
  ['train-loss', 'train/loss'],
])('select: %s scores the weights of the best epoch, not the last', async (select, series) => {
  const { api, train } = testService()
  const path = npyFolder(sines({ noise: 3 }))
  const training = { batch: 16, lr: select === 'validation' ? 0.01 : 3, select }
  const run = await train(quick(path, { split: { folds: 1 }, train: { ...training, epochs: 12 } }))
  const [{ steps, values }] = (await api.readCurves({ id: run.id, series: [series], width: 100 }))[series]
  const [{ selectedStep, totalSteps, weightsSha256 }] = run.folds
  expect(selectedStep).toBe(steps[values.indexOf(Math.min(...values))])
  expect(selectedStep).toBeLessThan(totalSteps)

  const cutShort = await train(quick(path, { split: { folds: 1 }, train: { ...training, steps: selectedStep } }))
  expect(cutShort.folds[0]).toMatchObject({ steps: selectedStep, weightsSha256 })
})

test('class weights lift the recall of a rare class', async () => {
  const { train } = testService()
  const data = sines({ samples: 600, classes: 2, noise: 0 })
  // One pattern is always class 0. The other is class 1 one time in four, which only weighting makes worth predicting.
  const path = npyFolder({
    ...data,
    labels: data.labels.map((label, sample) => Number(label === 1 && sample % 8 === 1)),
  })
  const recalls = []
  for (const classWeights of [false, true]) {
    const run = await train(quick(path, { split: { folds: 1 }, train: { epochs: 6, select: 'last', classWeights } }))
    recalls.push(run.pooled.perClass[1].recall)
  }
  expect(recalls).toEqual([0, 1])
})

test("a fixed test set is scored by every fold's model, with classes matched by name", async () => {
  const { api, train } = testService()
  const fixed = sines({ samples: 30, seed: 1, groups: 0 })
  const lines = range(30)
    .filter((sample) => sample % 3 > 0)
    .map((sample) => [fixed.labels[sample], ...fixed.signals.slice(32 * sample, 32 * sample + 32)].join('\t'))
  const run = await train(
    quick(null, {
      data: { path: npyFolder(), test: fileWith('test.tsv', lines.join('\n')), channels: 2 },
      split: { folds: 2 },
      train: { epochs: 15, batch: 16 },
    }),
  )
  expect(run.pooled.perClass.map(({ support }) => support)).toEqual([0, 10, 10])
  expect(run.summary.accuracy.mean).toBeGreaterThan(0.9)
  expect(run.folds[0].crossValidationMetrics.accuracy).toBeGreaterThan(0.9)
  expect(csvRows(await api.readPredictions({ id: run.id }))).toHaveLength(40)
  expect(csvRows(await api.readPredictions({ id: run.id, crossValidation: true }))).toHaveLength(120)
})

test('a run on the splits of another has its very weights, and another seed does not', async () => {
  const { api, train } = testService()
  const path = npyFolder()
  const first = await train(quick(path, { split: { folds: 2, seed: 7, by: 'random' } }))
  const split = { file: fileWith('splits.csv', await api.readSplits({ id: first.id })) }
  expect(hashesOf(await train(quick(path, { split })))).toEqual(hashesOf(first))
  expect(hashesOf(await train(quick(path, { split, seed: 1 })))[0]).not.toBe(hashesOf(first)[0])
})

test('a launch that cannot work is refused before anything is stored', async () => {
  const { api } = testService()
  const refusal = (experiment) => expect(api.startRun(experiment)).rejects
  await refusal(quick(npyFolder(sines({ classes: 1 })))).toThrow('every sample has the same label')
  await refusal({ data: { path: npyFolder(), test: npyFolder(sines({ length: 9 })) } }).toThrow(
    '2 channels of 9 points, but those of',
  )
  await refusal({ data: { path: npyFolder(sines({ channels: 1, length: 40_000 })) }, train: { batch: 64 } }).toThrow(
    /A batch of 64 needs .* Set train.batch to \d+ or less/,
  )
  const [xy, yx] = ['x0,x1,y0,y1', 'y0,y1,x0,x1'].map((names) =>
    fileWith('a.csv', `label,${names}\na,1,2,3,4\nb,5,6,7,8`),
  )
  await refusal({ data: { path: xy, test: yx } }).toThrow('in another order')
  expect((await api.listRuns({})).total).toBe(0)
})

test.each([
  [120, { batch: 16, epochs: 50 }],
  [3000, { batch: 64, epochs: 20 }],
])('a network of %i signals gets %j by default, and keeps their amplitude', async (samples, train) => {
  const data = { path: npyFolder(sines({ samples, channels: 1 })) }
  const { settings } = await testService().api.planRun({ data, model: { name: 'fcn' } })
  expect(settings).toMatchObject({
    model: { dropout: 0 },
    preprocess: { normalize: 'standardize' },
    train: { ...train, optimizer: 'adam', select: 'validation' },
  })
})
