// A run on subjects who each have one label, from its plan to its comparison.
import { describe, expect, test } from 'vitest'
import { mean } from '#shared/arrays'
import { clinicTable } from '../../support/clinic'
import { csvRows, fileWith } from '../../support/data'
import { RELEASES, storedBy } from '../../support/releases'
import { predictionsFile, warningsOf } from '../../support/runs'
import { testService } from '../../support/service'
import { lacksNative, scratch } from '../../support/setting'

const ridge = (more = {}) => ({ data: { path: clinicTable() }, model: { name: 'ridge' }, split: { folds: 3 }, ...more })

/** From the CSV of predictions, as a user's script would. */
async function subjectsOf(api, id) {
  const all = csvRows(await api.readPredictions({ id }))
  return [...new Set(all.map(({ group }) => group))].map((name) => {
    const rows = all.filter(({ group }) => group === name)
    const probability = mean(rows.map((row) => Number(row.p_AD)))
    return { name, fold: Number(rows[0].fold), isIll: rows[0].truth === 'AD', probability }
  })
}

function aucOf(subjects) {
  const healthy = subjects.filter(({ isIll }) => !isIll)
  const patients = subjects.filter(({ isIll }) => isIll)
  return mean(patients.flatMap((ill) => healthy.map((other) => Number(ill.probability > other.probability))))
}

test('subjects are scored, lead the results, and open onto their samples', async () => {
  const { api, train } = testService()
  expect((await api.planRun(ridge())).notes.join(' ')).toContain(
    'Each of the 24 subjects has one label, so the score is by subject. The positive class is "AD".',
  )
  const run = await train(ridge())
  const { id } = run
  const subjects = await subjectsOf(api, id)
  const results = await api.analyseRun({ id })
  const { bySubject, byRecording } = results
  expect(bySubject).toMatchObject({ count: 24, leads: true, metric: 'auc', beatsChance: true })
  expect(bySubject.metrics.auc).toBeCloseTo(aucOf(subjects), 9)
  expect(bySubject.metrics.auc).toBeGreaterThan(results.pooled.metrics.auc)
  expect(bySubject.intervals.auc[0]).toBeLessThan(bySubject.metrics.auc)
  expect(byRecording).toMatchObject({ count: 48, leads: false })
  expect(bySubject).toMatchObject(run.bySubject)
  expect(run.pooled.metrics.auc).toBe(results.pooled.metrics.auc)
  expect((await api.listRuns({})).runs[0].bySubject).toEqual(run.bySubject)

  const rightness = ({ isIll, probability }) => (isIll ? probability : 1 - probability)
  const isWrong = ({ isIll, probability, fold }) => Number(isIll !== probability >= run.folds[fold].threshold)
  const worstFirst = subjects.toSorted((a, b) => isWrong(b) - isWrong(a) || rightness(a) - rightness(b))
  expect(bySubject.rows).toMatchObject(
    worstFirst.map((own) => ({ name: own.name, samples: 6, score: expect.closeTo(rightness(own), 5) })),
  )
  const [{ name, score }] = bySubject.rows
  const { total, samples } = await api.readUnitSamples({ id, unit: 'subject', name, limit: 10 })
  expect(total).toBe(6)
  expect(samples.map(({ group }) => group)).toEqual(Array(6).fill(name))
  expect(mean(samples.map((own) => own.score))).toBeCloseTo(score, 5)
  expect(await api.readUnitSamples({ id, unit: 'recording', name: byRecording.rows[0].name, limit: 1 })).toMatchObject({
    total: 3,
  })

  const turned = await api.analyseRun({ id, positive: 'hc' })
  expect(turned.positive).toBe('HC')
  expect(turned.bySubject.metrics.sensitivity).toBe(bySubject.metrics.specificity)

  const said = csvRows(await api.readPredictions({ id }))
  const path = await predictionsFile(api, id, 'p_AD,p_HC', (sample) => {
    const { p_AD, p_HC } = said.find((row) => Number(row.sample) === sample)
    return [p_AD, p_HC]
  })
  const [imported] = (await api.importRuns({ path, like: id })).runs
  expect(imported.bySubject.metrics.auc).toBe(bySubject.metrics.auc)
})

/** One in five is ill, and a single window says little. */
const rareTable = (more) => clinicTable({ subjects: 60, windows: 12, illEvery: 5, noise: 8, spread: 0.2, ...more })

test('a rare diagnosis is found with no settings, and single samples keep their likeliest class', async () => {
  const { api, train } = testService()
  const data = { path: rareTable() }
  const run = await train(ridge({ data }))
  const likeliest = await train(ridge({ data, score: { threshold: 'fixed', cutoff: 0.5 } }))
  expect(likeliest.bySubject.metrics.sensitivity).toBe(0)
  expect(run.bySubject.metrics.sensitivity).toBeGreaterThan(0.6)
  expect(run.bySubject.metrics.specificity).toBeGreaterThan(0.6)
  expect(run.summary).toEqual(likeliest.summary)
  expect(run.pooled).toEqual(likeliest.pooled)

  const thresholds = run.folds.map(({ threshold }) => threshold)
  const patients = (await subjectsOf(api, run.id)).filter(({ isIll }) => isIll)
  const found = patients.map(({ probability, fold }) => Number(probability >= thresholds[fold]))
  expect(run.bySubject.metrics.sensitivity).toBeCloseTo(mean(found), 9)
})

test('the threshold of a rare diagnosis decides the verdicts of a run, its refit and its export', async () => {
  const { api, train, ended } = testService()
  const data = { path: rareTable() }
  const { id } = await train(ridge({ data }))
  const refit = await ended((await api.refitRun({ id })).id)
  const { path, manifest } = await api.exportRun({ id, format: 'tfjs', path: scratch() })
  expect(manifest.decision).toMatchObject({ unit: 'subject', positive: 'AD', thresholdFor: 'verdicts' })
  for (const model of [id, refit.id, path]) {
    const { csv, decision, bySubject } = await api.predict({ model, data })
    const wrongAt = (threshold) => (row) => row.predicted !== (Number(row.p_AD) >= threshold ? 'AD' : 'HC')
    expect(decision.threshold).toBeLessThan(0.4)
    expect(bySubject.verdicts).toHaveLength(60)
    expect(bySubject.verdicts.filter(wrongAt(decision.threshold))).toEqual([])
    expect(csvRows(csv).filter(wrongAt(0.5))).toEqual([])
  }
})

test.each([
  ['the classes are even', { illEvery: 2 }, {}],
  ['each subject has one sample', { windows: 1 }, {}],
  ['samples are scored', {}, { score: { unit: 'sample' } }],
  ['a network has no inner split', {}, { model: { name: 'mlp' }, train: { select: 'last' } }],
])('no threshold is chosen unasked where %s', async (_, table, settings) => {
  const plan = await testService().api.planRun(ridge({ data: { path: rareTable(table) }, ...settings }))
  expect(plan.settings.score?.threshold).toBeUndefined()
})

test.each([
  [{ threshold: 'youden', thresholdFor: 'verdicts', unit: 'sample' }, {}, 'but the score is of single samples'],
  [{ positive: 'ill' }, {}, 'The positive class "ill" is none of the classes, which are AD, HC.'],
  [{ threshold: 'fixed' }, {}, 'A fixed threshold needs score.cutoff'],
  [{ sensitivity: 0.9 }, {}, 'score.sensitivity is only used with score.threshold: sensitivity'],
  [{ threshold: 'youden' }, { subject: 'P11', label: 'MCI' }, 'there are 3. Name it in score.positive'],
  [
    { unit: 'subject' },
    { subject: 'P11', recording: 'take 1', label: 'AD' },
    'subjects or more that each have one label',
  ],
])('the score %j is refused where it cannot be had', async (score, { label, ...which }, message) => {
  const isChanged = (row) => label && Object.entries(which).every(([key, value]) => row[key] === value)
  const path = clinicTable({ change: (row) => (isChanged(row) ? { ...row, label } : row) })
  await expect(testService().api.planRun(ridge({ data: { path }, score }))).rejects.toThrow(message)
})

describe.each([
  ['a blend', { name: 'auto', members: ['ridge', 'extra_trees'] }, {}],
  ['a network', { name: 'mlp' }, { epochs: 3, select: 'last' }],
])('the threshold of %s', (_, model, training) => {
  const experiment = (path) => ({
    data: { path },
    model,
    train: training,
    split: { folds: 2, validation: 0.4 },
    score: { threshold: 'sensitivity', sensitivity: 0.95 },
  })

  test('decides its scores, owes nothing to the held-out data, and travels', { tags: ['slow'] }, async () => {
    const { api, train, ended } = testService()
    const run = await train(experiment(clinicTable()))
    const { id, folds } = run
    const thresholds = folds.map(({ threshold }) => threshold)
    expect(new Set([...thresholds, 0.5]).size).toBe(3)
    for (const row of csvRows(await api.readPredictions({ id }))) {
      expect(row.predicted).toBe(Number(row.p_AD) >= thresholds[row.fold] ? 'AD' : 'HC')
    }
    const patients = (await subjectsOf(api, id)).filter(({ isIll }) => isIll)
    const found = patients.map(({ probability, fold }) => Number(probability >= thresholds[fold]))
    expect(run.bySubject.metrics.sensitivity).toBeCloseTo(mean(found), 9)
    expect((await api.analyseRun({ id })).summary.sensitivity).toEqual(run.summary.sensitivity)

    const change = (row) =>
      folds[0].heldOutGroups.includes(row.subject) ? { ...row, values: row.values.map((value) => 1 - value) } : row
    const other = await train(experiment(clinicTable({ change })))
    expect(other.folds[0]).toMatchObject({ heldOutGroups: folds[0].heldOutGroups, threshold: thresholds[0] })
    expect(other.folds[1].threshold).not.toBe(thresholds[1])

    const { manifest } = await api.exportRun({ id, format: 'tfjs', path: scratch() })
    expect(manifest.decision).toEqual({ unit: 'subject', positive: 'AD', threshold: mean(thresholds) })
    expect(manifest.score.bySubject).toEqual(run.bySubject)
    const refit = await ended((await api.refitRun({ id })).id)
    expect(refit.folds[0].threshold).toEqual(model.members ? expect.any(Number) : mean(thresholds))

    const { path } = await api.packRun({ id, path: scratch() })
    const [unpacked] = (await testService().api.importRuns({ path })).runs
    expect(unpacked).toMatchObject({ bySubject: run.bySubject, folds: thresholds.map((threshold) => ({ threshold })) })
  })
})

test(
  'a member that is taken out of a blend has the threshold that it would have alone',
  { tags: ['slow'] },
  async () => {
    const { api, train } = testService()
    const score = { threshold: 'youden' }
    const blend = await train(ridge({ score, model: { name: 'auto', members: ['ridge', 'extra_trees'] } }))
    const { bySubject, summary, folds } = await train(ridge({ score }))
    expect(await api.extractMember({ id: blend.id, member: 'ridge' })).toMatchObject({
      bySubject,
      summary,
      folds: folds.map(({ threshold }) => ({ threshold })),
    })
  },
)

test.skipIf(lacksNative())(
  'the AUC can choose the weights, rank a sweep and sort the history',
  { tags: ['slow'] },
  async () => {
    const { api, ended } = testService()
    const { id, trials } = await api.startSweep({
      ...ridge({ model: { name: 'mlp' }, split: { folds: 2, validation: 0.4 }, train: { epochs: 3, metric: 'auc' } }),
      sweep: { metric: 'auc', vary: { 'train.lr': [0.001, 0.01] } },
    })
    for (const trial of trials) await ended(trial.id)
    const series = ['validation/auc']
    const [{ values }] = (await api.readCurves({ id: trials[0].id, series, width: 10 }))[series[0]]
    expect(values.filter((value) => value > 0 && value <= 1)).toHaveLength(3)
    const ranked = (await api.readSweep({ id })).trials.map(({ validation }) => validation.mean)
    expect(ranked[0]).toBeGreaterThan(ranked[1])
    const [best, other] = (await api.listRuns({ sort: 'auc', where: ['auc>0'] })).runs
    expect(best.summary.auc.mean).toBeGreaterThan(other.summary.auc.mean)
  },
)

test('subjects keep their threshold through a merge of other classes, and through an import', async () => {
  const { api, train } = testService()
  const change = (row) => (row.label === 'HC' && /[02468]$/.test(row.subject) ? { ...row, label: 'MCI' } : row)
  const score = { positive: 'AD', threshold: 'fixed', cutoff: 0.15 }
  const { id, bySubject } = await train(ridge({ data: { path: clinicTable({ change }) }, score }))
  const { sensitivity, specificity } = bySubject.metrics
  const merged = await api.analyseRun({ id, merge: { other: ['HC', 'MCI'] } })
  expect(merged.bySubject.metrics).toMatchObject({ sensitivity, specificity })
  const path = fileWith('own.csv', await api.readPredictions({ id }))
  const [imported] = (await api.importRuns({ path, like: id })).runs
  expect(imported.bySubject.metrics).toMatchObject({ sensitivity, specificity })
})

test('a subject with a stray label is named, since it takes the score by subject away', async () => {
  const change = (row) => (row.subject === 'P11' && row.recording === 'take 1' ? { ...row, label: 'AD' } : row)
  const plan = await testService().api.planRun(ridge({ data: { path: clinicTable({ change }) } }))
  expect(warningsOf(plan)).toContain('Every subject has one label but "P11"')
})

test('runs with different folds are paired by subject', async () => {
  const { api, train } = testService()
  const first = await train(ridge({ split: { folds: 2 } }))
  const second = await train(ridge({ split: { folds: 2, seed: 1 } }))
  const ids = [first.id, second.id]
  expect(await api.compareRuns({ ids })).toMatchObject({ by: 'fold', hasSubjects: true, pairs: [] })
  const { metric, runs, pairs } = await api.compareRuns({ ids, by: 'subject' })
  expect(metric).toBe('auc')
  expect(runs.find(({ id }) => id === first.id)).toMatchObject({
    mean: first.bySubject.metrics.auc,
    interval: first.bySubject.intervals.auc,
  })
  const difference = expect.closeTo(first.bySubject.metrics.auc - second.bySubject.metrics.auc, 9)
  expect(pairs).toMatchObject([{ method: 'jackknife', unit: 'subjects', count: 24, difference }])
  expect(pairs[0].verdict).toContain('These 24 subjects cannot tell')
})

test.skipIf(lacksNative()).each(RELEASES)(
  'runs of release %s are compared by metrics that it did not store',
  async (release) => {
    const { home, expected } = storedBy(release)
    const { api } = testService({ home })
    const { id } = expected.finished
    const { runs, pairs } = await api.compareRuns({ ids: [id, expected.sweep.trials[0].id], metric: 'auc' })
    expect(runs.find((run) => run.id === id).mean).toBe((await api.analyseRun({ id })).summary.auc.mean)
    expect(pairs).toHaveLength(1)
  },
)
