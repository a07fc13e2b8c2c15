import { readdirSync, rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { shufflingOf } from '#shared/retraining/levels'
import { donorsFor } from '#shared/retraining/shuffling'
import { commandLine } from '../../support/cli'
import { labelledTable, npyFolder, sines } from '../../support/data'
import { driftingStudy, tableOf } from '../../support/drifting-studies'
import { testService } from '../../support/service'
import { scratch, until } from '../../support/setting'

const SLOW = { tags: 'slow' }
const RIDGE = { model: { name: 'ridge' }, split: { folds: 3 } }

/** 18 subjects, of whom every third is a patient. */
function clinic(effect = 1.5) {
  const random = randomFor('clinic')
  const domains = Int32Array.from(range(108), (sample) => Math.floor(sample / 6))
  const labels = domains.map((subject) => Number(subject % 3 === 0))
  const levels = range(18).map(() => 0.4 * random.normal())
  const valueOf = (sample) => effect * labels[sample] + levels[domains[sample]] + random.normal()
  const signals = Float32Array.from(range(108 * 12), (at) => valueOf(Math.floor(at / 12)))
  return { signals, labels, domains, shape: [108, 1, 12] }
}

const leftoversIn = (home) => readdirSync(home, { recursive: true }).filter((path) => /retrain-|\.part$/.test(path))

describe('a permutation test', () => {
  test('is of the leading score, goes on as if unbroken, and leaves nothing but its result', async () => {
    const { api, train, home, launches } = testService()
    const experiment = { ...RIDGE, data: { path: npyFolder(clinic()) } }
    const run = await train(experiment)
    const { id } = run
    const first = await api.permuteRun({ id, permutations: 4 })
    const more = await api.permuteRun({ id, permutations: 19 })
    expect(more).toMatchObject({
      ...{ metric: 'auc', unit: 'subject', score: run.bySubject.metrics.auc },
      ...{ permutations: 19, asGood: 0, p: 0.05, redrawsFolds: true },
      shuffled: { level: 'subject', within: null, count: 18 },
    })
    expect(more.nullScores.slice(0, 4)).toEqual(first.nullScores)

    const started = launches.length
    expect(await api.permuteRun({ id })).toEqual(more)
    expect(await api.permuteRun({ id, permutations: 4 })).toEqual(first)
    expect(await api.permuteRun({ id, metric: 'brier' })).toMatchObject({ score: run.bySubject.metrics.brier, p: 0.05 })
    expect(launches).toHaveLength(started)
    expect((await api.listRuns({})).total).toBe(1)
    expect(leftoversIn(home)).toEqual([])
  })

  test('scores a shuffle as a new run on those labels does, with its folds, weights and threshold', SLOW, async () => {
    const { api, train } = testService()
    const data = clinic(0.5)
    const recipe = { model: { members: ['ridge', 'extra_trees'] }, split: { folds: 3 }, score: { threshold: 'youden' } }
    const { id } = await train({ ...recipe, data: { path: npyFolder(data) } })
    await api.permuteRun({ id, permutations: 2 })

    const shuffling = shufflingOf({ labels: data.labels, groups: data.domains })
    const donors = donorsFor(shuffling, 108, randomFor(0, 'permutation', 1, 'data'))
    const labels = data.labels.map((_, sample) => data.labels[donors[sample]])
    const { bySubject } = await train({ ...recipe, data: { path: npyFolder({ ...data, labels }) } })
    for (const metric of ['loss', 'sensitivity', 'specificity']) {
      expect((await api.permuteRun({ id, metric })).nullScores[1]).toBe(bySubject.metrics[metric])
    }
  })

  const trials = () => ({ path: tableOf(driftingStudy('trials in random order', 0, 3)) })
  const levels = (random) => range(3).map(() => Math.round(random.uniform()))
  const flags = (random) => ((own) => ({ cells: own, levels: own }))(levels(random))
  test.each([
    ['trials, by subject', () => ({ data: trials() }), 'episode', 'subject'],
    [
      'trials, within subjects',
      () => ({ data: trials(), split: { by: 'within-subject', folds: 3 } }),
      'episode',
      'episode',
    ],
    ['a target', () => ({ data: { path: tableOf(driftingStudy('a target that drifts', 0, 9)) } }), 'time', 'subject'],
    [
      'several labels',
      () => ({ data: { path: labelledTable('a,b,c', flags), label: ['a', 'b', 'c'] } }),
      'sample',
      'subject',
    ],
    [
      'a fixed test set',
      () => ({
        data: { path: npyFolder(sines({ groups: 0 })), test: npyFolder(sines({ groups: 0, seed: 1 })) },
        split: { folds: 1 },
      }),
      'sample',
      'sample',
    ],
  ])('and a learning curve work on %s', SLOW, async (_, experiment, level, counts) => {
    const { api, train } = testService()
    const { id, pooled, summary } = await train({ ...RIDGE, ...experiment() })
    const found = await api.permuteRun({ id, permutations: 3 })
    expect(found).toMatchObject({ shuffled: { level }, redrawsFolds: true, asGood: 0 })
    expect(found.score).toBeCloseTo(pooled.metrics[found.metric], 10)
    const curve = await api.drawLearningCurve({ id, draws: 1 })
    expect(curve).toMatchObject({ counts, isWhole: true })
    expect(curve.points.at(-1).score).toBeCloseTo(found.metric === 'auc' ? summary.auc.mean : found.score, 10)
  })

  test('and a learning curve train a network, with its inner split', SLOW, async () => {
    const { api, train, home } = testService()
    const network = { model: { name: 'mlp' }, train: { steps: 30, select: 'validation' }, split: { folds: 1 } }
    const { id } = await train({ ...network, data: { path: npyFolder(sines({ groups: 6 })) } })
    expect(await api.permuteRun({ id, permutations: 2 })).toMatchObject({ asGood: 0, redrawsFolds: true })
    expect((await api.drawLearningCurve({ id, draws: 1 })).points.map(({ size }) => size)).toEqual([2, 3, 4, 5])
    expect(leftoversIn(home)).toEqual([])
  })

  test('that is killed keeps its shuffles, and the next command clears up and goes on', SLOW, async () => {
    const cli = commandLine()
    const experiment = { ...RIDGE, data: { path: npyFolder(clinic()) } }
    const { id } = await cli.train(experiment)
    const { child, ended } = cli.start(['permute', id, '--permutations', '9999'])
    const isSaved = () => readdirSync(`${cli.home}/runs/${id}`).includes('permutation.json')
    await until('a saved shuffle', isSaved)
    child.kill('SIGKILL')
    await ended

    const resumed = await cli.json('permute', id, '--permutations', '12')
    expect(leftoversIn(cli.home)).toEqual([])
    expect(resumed).toEqual(await cli.json('permute', (await cli.train(experiment)).id, '--permutations', '12'))
    expect((await cli.run(['permute', id, '--permutations', '12'])).stdout).toContain('shuffled among 18 subjects')
  })

  test('fails with the reason if a trainer dies, and refuses what it cannot test', SLOW, async () => {
    const { api, train, launches, home } = testService()
    const path = npyFolder(clinic())
    const { id } = await train({ ...RIDGE, data: { path } })
    const before = launches.length
    const dying = expect(api.permuteRun({ id, permutations: 999 })).rejects.toThrow(/A trainer died.*SIGKILL/)
    ;(await until('a trainer', () => launches.slice(before).find(({ kind }) => kind === 'trainer'))).worker.kill()
    await dying
    expect(leftoversIn(home)).toEqual([])

    await expect(api.permuteRun({ id, metric: 'rmse' })).rejects.toThrow(/has no RMSE. Its metrics are accuracy, auc/)
    await expect(api.permuteRun({ id, permutations: 0 })).rejects.toThrow(/permutations/)
    const unscored = await train({ ...RIDGE, data: { path }, split: { by: 'none' } })
    await expect(api.drawLearningCurve({ id: unscored.id })).rejects.toThrow('has no held-out score')
    expect((await api.readRetraining({ id: unscored.id })).whyNot).toContain('has no held-out score')
  })
})

test(
  'a learning curve that is cancelled goes on as if unbroken, without the files, and travels in a pack',
  SLOW,
  async () => {
    const { api, train, home } = testService()
    const experiment = { ...RIDGE, data: { path: npyFolder(clinic()) } }
    const { id } = await train(experiment)
    const unbroken = await api.drawLearningCurve({ id: (await train(experiment)).id, draws: 4 })
    expect(unbroken.points.map(({ size, scores }) => [size, scores.length])).toEqual([
      [4, 4],
      [6, 4],
      [9, 4],
      [12, 1],
    ])

    const stop = new AbortController()
    const cancelled = api.drawLearningCurve({ id, draws: 4 }, { signal: stop.signal }).catch(({ code }) => code)
    await until('a point', async () => (await api.readRetraining({ id })).learningCurve)
    stop.abort()
    expect(await cancelled).toBe('cancelled')
    expect(leftoversIn(home)).toEqual([])
    rmSync(experiment.data.path, { recursive: true })
    expect(await api.drawLearningCurve({ id })).toEqual(unbroken)

    const permutation = await api.permuteRun({ id, permutations: 2 })
    const elsewhere = testService().api
    const { runs } = await elsewhere.importRuns(await api.packRun({ id, path: scratch() }))
    expect(await elsewhere.readRetraining({ id: runs[0].id })).toMatchObject({ permutation, learningCurve: unbroken })
    const further = { id: runs[0].id, permutations: 3 }
    await expect(elsewhere.permuteRun(further)).rejects.toMatchObject({ code: 'data-not-found' })
    expect(await elsewhere.permuteRun({ ...further, data: npyFolder(clinic()) })).toEqual(
      await api.permuteRun({ id, permutations: 3 }),
    )
  },
)
