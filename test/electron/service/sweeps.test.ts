import { expect, test } from 'vitest'
import { mean } from '#shared/arrays'
import { isActive } from '#shared/runs/run'
import { csvRows, npyFolder, sines } from '../../support/data'
import { hashesOf, quick } from '../../support/runs'
import { testService } from '../../support/service'
import { until } from '../../support/setting'

const sweepEnded = (api, id) =>
  until('the sweep', () => api.readSweep({ id }).then((sweep) => !isActive(sweep.status) && sweep))

test("trials are ranked and chosen on inner scores, and a fold's choice owes nothing to its held-out labels", async () => {
  const { api } = testService()
  const data = sines({ noise: 2.5, groups: 0 })
  const run = async (path) => {
    const sweep = { metric: 'loss', vary: { seed: [0, 1, 2] } }
    return sweepEnded(api, (await api.startSweep(quick(path, { split: { by: 'cuts', cuts: [60] }, sweep }))).id)
  }
  const sweep = await run(npyFolder(data))
  const trials = await Promise.all(sweep.trials.map(({ id }) => api.readRun({ id })))
  expect(new Set(await Promise.all(trials.map(({ id }) => api.readSplits({ id })))).size).toBe(1)

  const inner = trials.map(({ folds }) => folds.map(({ validationMetrics }) => validationMetrics.loss))
  const curve = csvRows(await api.readCurvesCsv({ ids: [trials[0].id], series: ['validation/loss'] })).filter(
    ({ fold }) => fold === '0',
  )
  expect(inner[0][0]).toBeCloseTo(Math.min(...curve.map(({ value }) => Number(value))), 6)
  expect(inner.map(mean)).toEqual(inner.map(mean).sort((a, b) => a - b))
  const chosen = [0, 1].map(
    (fold) => trials[inner.findIndex((own) => own[fold] === Math.min(...inner.map((other) => other[fold])))],
  )
  expect(sweep.choices.map(({ trial }) => trial)).toEqual(chosen.map(({ id }) => id))
  expect(sweep.summary.accuracy.mean).toBeCloseTo(
    mean(chosen.map(({ folds }, fold) => folds[fold].metrics.accuracy)),
    12,
  )

  const other = await run(
    npyFolder({ ...data, labels: data.labels.map((label, sample) => (sample < 60 ? (label + 1) % 3 : label)) }),
  )
  const firstChoice = ({ choices: [choice], trials }) => [
    trials.find(({ id }) => id === choice.trial).name,
    choice.validation,
  ]
  expect(firstChoice(other)).toEqual(firstChoice(sweep))
  expect(other.choices[0].metrics.loss).not.toBe(sweep.choices[0].metrics.loss)
})

test(
  'a poor trial is ended early, is still scored, and ends at the same step when it is run again',
  { tags: ['slow'] },
  async () => {
    const { api, ended } = testService()
    const { id } = await api.startSweep(
      quick(undefined, {
        split: { folds: 1 },
        train: { epochs: 8, batch: 16 },
        runtime: { threads: 2 },
        sweep: { stopPoor: true, metric: 'f1', vary: { 'train.lr': [0.003, 0.002, 0.004, 1e-9] } },
      }),
    )
    const { trials, status } = await sweepEnded(api, id)
    expect(status).toEqual('finished')
    expect(trials.map(({ foldsBehind }) => foldsBehind)).toEqual([0, 0, 0, 1])
    expect(trials[3].name).toEqual('lr=1e-9')
    const poor = await api.readRun({ id: trials[3].id })
    expect(poor.folds).toMatchObject([
      { endedBy: 'falling behind', steps: poor.folds[0].totalSteps / 4, metrics: { accuracy: expect.any(Number) } },
    ])
    expect(await ended((await api.rerunRun({ id: poor.id })).id)).toMatchObject({
      rerunOf: { isIdentical: true },
      warnings: expect.arrayContaining([{ code: 'from-sweep', message: expect.stringContaining('one of 4 trials') }]),
      folds: [{ endedBy: 'falling behind' }],
    })

    await api.deleteRun({ id: poor.id })
    expect(await api.writeReport({ ids: [id], format: 'markdown' })).toMatch(
      /the remaining 3 of 4 trials.*have been deleted.*a grid search of 4 trials/s,
    )
    await api.deleteSweep({ id })
    expect(await api.listSweeps({})).toEqual([])
    await api.restoreSweep({ id })
    expect(await api.listSweeps({})).toMatchObject([{ id, trialCount: 3 }])
  },
)

test('a sweep with one impossible trial makes no run at all', async () => {
  const { api } = testService()
  await expect(
    api.startSweep(quick(undefined, { sweep: { vary: { 'warmStart.from': [null, 'bcdfgh'] } } })),
  ).rejects.toThrow(/^Trial .*bcdfgh.*no run/)
  expect((await api.listRuns({})).total).toBe(0)
})

test(
  'a pause saves the folds and frees the machine, and they go on to the weights of an unbroken run',
  { tags: 'slow' },
  async () => {
    const { api, when, ended, trainers } = testService()
    const experiment = quick(undefined, { train: { steps: 2500, batch: 16 } })
    const { id } = await api.startRun(experiment)
    await when(id, ({ folds }) => folds.every(({ steps }) => steps > 0))
    await api.pauseQueue({})
    const paused = await when(id, ({ status }) => status === 'queued')
    expect(paused.folds.map(({ status, steps }) => [status, steps < 2500])).toEqual([
      ['queued', true],
      ['queued', true],
    ])
    const waiting = await api.startRun(experiment)
    expect(trainers().length).toEqual(2)
    expect(waiting.status).toEqual('queued')
    expect(waiting.timeLeft).toEqual(null)

    await api.continueQueue({})
    expect(hashesOf(await ended(id))).toEqual(hashesOf(await ended(waiting.id)))
    expect((await api.readLog({ id })).map(({ text }) => text)).toContain(
      `Going on from step-${paused.folds[0].steps}.`,
    )
    expect(await api.readQueue({})).toMatchObject({ isPaused: false, runs: [] })
  },
)

test(
  'the queue keeps its order and its pause through a restart, without what was stopped',
  { tags: ['slow'] },
  async () => {
    const first = testService()
    await first.api.pauseQueue({})
    const one = { split: { folds: 1 }, runtime: { threads: 2 } }
    const lone = await first.api.startRun(quick(undefined, { ...one, name: 'lone' }))
    const sweep = await first.api.startSweep(quick(undefined, { ...one, sweep: { vary: { seed: [1, 2, 3] } } }))
    await first.api.moveInQueue({ id: sweep.id, to: 0 })
    await first.api.moveInQueue({ id: lone.id, to: 1 })
    await first.api.stopRun({ id: sweep.trials[1].id })
    await first.service.close()

    const { api, trainers, ended } = testService({ home: first.home })
    const queue = await api.readQueue({})
    expect(queue.isPaused).toEqual(true)
    expect((await api.readLog({ id: queue.runs[0].id })).at(-1).text).toContain('is held in the queue')
    expect(queue.runs.map(({ name, isHeld }) => [name, isHeld])).toEqual(
      ['seed=1', 'lone', 'seed=3'].map((name) => [name, true]),
    )
    await api.continueQueue({})
    await api.moveInQueue({ id: sweep.trials[2].id, to: 1 })
    await ended(lone.id)
    expect(trainers().map(({ title }) => title.split(' ')[2])).toEqual([
      sweep.trials[0].id,
      sweep.trials[2].id,
      lone.id,
    ])

    expect(await api.readSweep({ id: sweep.id })).toMatchObject({ status: 'stopped', choices: [{ candidates: 2 }] })
    await api.resumeSweep({ id: sweep.id })
    expect(await sweepEnded(api, sweep.id)).toMatchObject({ status: 'finished', choices: [{ candidates: 3 }] })
  },
)
