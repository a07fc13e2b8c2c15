import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readSafetensors } from '#electron/files/safetensors'
import { traceTask } from '#electron/trainer/tasks/traces'
import { mean, range } from '#shared/arrays'
import { BLENDED_MODELS, IMAGE_MODELS } from '#shared/experiment/catalogue'
import { regress } from '#shared/tasks/regress/spec'
import { csvRows, fileWith, labelledTable } from '../../support/data'
import { warningsOf } from '../../support/runs'
import { testService } from '../../support/service'
import { lacksNative } from '../../support/setting'
import { testTaskThroughout } from '../../support/task-battery'

const rates = (samples) =>
  labelledTable(
    'target',
    (random) => {
      const level = random.normal()
      return { cells: [(70 + 15 * level).toFixed(2)], levels: [level, -level, 0] }
    },
    samples,
  )

const pressures = () =>
  labelledTable('systolic,dose', (random) => {
    const levels = [random.normal(), random.normal(), 0]
    return { cells: [(120 + 20 * levels[0]).toFixed(1), (0.01 + 0.001 * levels[1]).toFixed(6)], levels }
  })

testTaskThroughout('regress', () => ({ path: pressures(), label: ['systolic', 'dose'] }))

test('measurements are regressed by default, unless the experiment is one of classes', async () => {
  const { api } = testService()
  const data = { path: rates() }
  const taskOf = async (more) => (await api.planRun({ data, ...more })).settings.task
  expect(await taskOf({})).toBe('regress')
  expect(await taskOf({ train: { metric: 'mae' } })).toBe('regress')
  expect(await taskOf({ train: { classWeights: true }, split: { by: 'random' } })).toBe('classify')
  await expect(api.planRun({ task: 'regress', data: { path: 'builtin:example' } })).rejects.toThrow(
    'the task regress needs numbers',
  )
})

test('a setting that makes classes of measurements is named as the cause', async () => {
  const experiment = { data: { path: rates() }, train: { classWeights: true } }
  const { api } = testService()
  const cause = /suit the task regress, but the task is classify.*train.classWeights/
  await expect(api.planRun(experiment)).rejects.toThrow(cause)
  expect(warningsOf(await api.planRun({ ...experiment, split: { by: 'random' } }))).toMatch(cause)
})

test('six subjects with an age each are regressed, and a target too narrow for float32 is refused', async () => {
  const { api } = testService()
  const tableOf = (valueAt) => {
    let sample = 0
    return labelledTable('target', (random) => ({ cells: [valueAt(sample++)], levels: [random.normal(), 0, 0] }))
  }
  const ages = tableOf((sample) => [71, 58, 23, 44, 36, 65][sample % 6])
  expect((await api.planRun({ data: { path: ages } })).settings.task).toBe('regress')
  await expect(api.planRun({ data: { path: tableOf((sample) => 1e9 + sample / 7) } })).rejects.toThrow(
    'Subtract a constant',
  )
})

test('every network of signals and images has a head for it', () => {
  for (const name of regress.models.filter((model) => model !== 'custom' && !(model in BLENDED_MODELS))) {
    const shape = name in IMAGE_MODELS ? { channels: 1, length: 1024, image: [32, 32] } : { channels: 1, length: 256 }
    const { outputs } = traceTask({ task: 'regress', model: { name, dropout: 0 } }, { ...shape, classes: 2 })
    expect(outputs.prediction.shape.slice(1), name).toEqual([2])
  }
})

describe.skipIf(lacksNative())('a regression', () => {
  test('has folds with the same share of each tenth of the target, and its scale from the training part alone', async () => {
    const { api, home, train } = testService()
    const path = rates(200)
    const { id } = await train({
      data: { path },
      model: { name: 'mlp' },
      split: { by: 'stratified', folds: 2 },
      train: { epochs: 1 },
    })
    const rows = csvRows(await api.readPredictions({ id })).sort((a, b) => a.truth - b.truth)
    const inFirstFold = range(10).map(
      (tenth) => rows.slice(20 * tenth, 20 * tenth + 20).filter(({ fold }) => fold === '0').length,
    )
    for (const count of inFirstFold) expect(Math.abs(count - 10)).toBeLessThanOrEqual(1)

    const truths = csvRows(readFileSync(path, 'utf8')).map(({ target }) => Number(target))
    const trained = csvRows(await api.readSplits({ id })).filter(({ fold, role }) => fold === '0' && role === 'train')
    const { arrays } = readSafetensors(join(home, 'runs', id, 'folds', '0', 'weights.safetensors'))
    expect(arrays['target.mean'][0]).toBeCloseTo(mean(trained.map(({ sample }) => truths[sample])), 4)

    expect(await api.readAgreement({ id })).toMatchObject({
      count: 200,
      bias: expect.closeTo(mean(rows.map((row) => row.predicted - row.truth)), 4),
    })

    const importing = (header, cellsOf) =>
      api.importRuns({
        like: id,
        path: fileWith('theirs.csv', [header, ...rows.map((row) => [row.sample, ...cellsOf(row)].join())].join('\n')),
      })
    const { runs } = await importing('sample,y_true,y_pred', ({ truth }) => [
      Number(truth).toFixed(0),
      Number(truth) + 2,
    ])
    expect(runs[0].summary.rmse.mean).toBeCloseTo(2, 4)
    await expect(importing('sample,truth,predicted', ({ truth }) => [Number(truth) + 1, truth])).rejects.toThrow(
      'Are the samples in the same order',
    )
    await expect(importing('sample,truth,predicted', ({ truth }) => ['1e-9', truth])).rejects.toThrow(
      'Are the samples in the same order',
    )
    await expect(importing('sample,guess', ({ truth }) => [truth])).rejects.toThrow(
      'line 1: there is no column named predicted',
    )
  })
})
