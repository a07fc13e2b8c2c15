import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { argMax, range, sum } from '#shared/arrays'
import { describeFindings } from '#shared/explain/words'
import { randomFor } from '#shared/random'
import { commandLine } from '../../support/cli'
import { suggesting } from '../../support/conversations'
import { fileWith, multilabelTable, npyFolder, sines } from '../../support/data'
import { plantedData, plantedSignals, RATE } from '../../support/planted'
import { predictionsFile } from '../../support/runs'
import { testService } from '../../support/service'
import { lacksNative, scratch } from '../../support/setting'

const SLOW = { tags: 'slow' }
const split = { folds: 2 }
const features = { name: 'features' }
const allDrops = ({ channels, times, bands }) => [...channels, ...times, ...bands].map(({ drop }) => drop)

function expectPlantedFirst({ channels, times, bands }) {
  expect(channels[0].name).toBe('3')
  expect(times[0]).toMatchObject({ from: 0.5, to: 0.75 })
  expect(bands[0]).toMatchObject({ from: 13, to: 30 })
  for (const [first, second] of [channels, times, bands]) {
    expect(first.drop).toBeGreaterThan(0.3)
    expect(second.drop).toBeLessThan(first.drop / 3)
  }
}

/** A synthetic table in which only the column `cause` tells the target. */
function tableOf(names, cause) {
  const random = randomFor('explained table')
  const rows = range(120).map((row) => {
    const values = names.map(() => random.normal())
    return [`s${row % 6}`, 70 + 10 * values[names.indexOf(cause)] + random.normal(), ...values].join()
  })
  return fileWith('table.csv', [['subject', 'target', ...names].join(), ...rows].join('\n'))
}

test(
  'a blend has the planted channel, stretch and band first, also in one sample, and keeps that',
  { tags: ['slow'] },
  async () => {
    const { api, train, launches } = testService()
    const { id, summary } = await train({ data: plantedData(), split, model: { members: ['features', 'quant'] } })
    expect(await api.readExplanation({ id })).toBeNull()
    const shares = []
    const found = await api.explainRun(
      { id, stretches: 4, limit: 60 },
      { onProgress: ({ share }) => shares.push(share) },
    )
    expectPlantedFirst(found)
    expect(found.score).toBeCloseTo(summary.accuracy.mean, 9)
    expect(found.loss).toBeCloseTo(summary.loss.mean, 5)
    expect(found).toMatchObject({
      channelSwap: 'whole',
      folds: 2,
      samples: 120,
      heldOut: 120,
      units: { times: 's', bands: 'Hz' },
    })
    expect(describeFindings(found)).toMatch(/without channel 3 .*stretch of time 0.5–0.75 s .*band 13–30 Hz/)
    expect(shares).not.toEqual([])

    const started = launches.length
    expect(await api.explainRun({ id, stretches: 4, limit: 60, metric: 'accuracy' })).toEqual(found)
    expect(launches).toHaveLength(started)

    const one = await api.explainSample({ id, sample: 1, stretches: 4 })
    expect(one).toMatchObject({ previous: 0, next: 2, label: '1', predicted: '1', group: '0' })
    expect(argMax(one.traces.flatMap(({ drops }) => drops))).toBe(2 * 4 + 2)
    await expect(api.explainSample({ id, sample: 120 })).rejects.toThrow('There is no sample 120')
    await expect(api.explainSample({ id, sample: 1, fold: 1 - one.fold })).rejects.toThrow('does not hold out sample 1')
    await expect(api.explainRun({ id, metric: 'rmse' })).rejects.toThrow('This run has no metric rmse')
  },
)

test("a table's columns go by their names, and an error's rise is a positive drop", async () => {
  const { api, train } = testService()
  const names = ['weight', ...range(6).map((step) => `lab${6 - step}`), 'pulse']
  const { id } = await train({ data: { path: tableOf(names, 'lab5') }, split, model: { name: 'ridge' } })
  const found = await api.explainRun({ id })
  expect(found).toMatchObject({ metric: 'rmse', input: 'table', times: [], bands: [] })
  expect(found.channels.map(({ name }) => name).toSorted()).toEqual(names.toSorted())
  expect(found.channels[0].name).toBe('lab5')
  // Two independent targets of sd 10 differ by 14.1, and the noise alone is 1.
  expect(found.channels[0].drop).toBeGreaterThan(10)
  expect(found.channels[0].drop).toBeLessThan(16)
  expect(found.channels[1].drop).toBeLessThan(0.2)
  await expect(api.explainRun({ id, bands: [0.1, 0.2] })).rejects.toThrow('are for signals')
})

test('pure noise gives drops of about 0, and no part is named', SLOW, async () => {
  const { api, train } = testService()
  const { id } = await train({ data: plantedData({ strength: 0, samples: 360 }), split: { folds: 3 }, model: features })
  const found = await api.explainRun({ id })
  expect(Math.max(...allDrops(found).map(Math.abs))).toBeLessThan(0.06)
  expect(describeFindings(found)).toMatch(/^No single part stands out/)
})

test('where no part moves the accuracy, the loss ranks them', SLOW, async () => {
  const { api, train } = testService()
  const data = sines({ channels: 9, classes: 2, noise: 0.2 })
  const signals = data.signals.map((value, at) => (Math.floor(at / 16) % 9 === 0 ? Math.sin(at * at) : value))
  const { id } = await train({ data: { path: npyFolder({ ...data, signals }) }, split, model: { name: 'ridge' } })
  const { channels, units } = await api.explainRun({ id })
  expect(channels.map(({ drop }) => drop)).toEqual(range(9).map(() => 0))
  expect(channels).toEqual(channels.toSorted((a, b) => b.lossRise - a.lossRise))
  expect(channels.at(-1).name).toBe('1')
  expect(units).toEqual({ times: 'points', bands: 'cycles a point' })
})

test('with one patient held out at a time, the parts still carry other diagnoses', SLOW, async () => {
  const { api, train } = testService()
  const data = plantedSignals({ samples: 72 })
  const path = npyFolder({ ...data, domains: data.labels.map((_, sample) => sample % 6) })
  const { id } = await train({ data: { path, rate: RATE }, split: { folds: 6 }, model: features })
  const found = await api.explainRun({ id, metric: 'auc', stretches: 4 })
  expectPlantedFirst(found)
  expect(found.channels[0].sd).toBeNull()
  expect(found.notes.join()).toMatch(/came from all the data.*scored as one/)
})

test('a fixed test set is what is explained, under a limit, and the result travels in a pack', SLOW, async () => {
  const { api, train } = testService()
  const data = { ...plantedData(), test: npyFolder({ ...plantedSignals({ samples: 50, seed: 1 }), domains: null }) }
  const { id } = await train({ data, split, model: features })
  const found = await api.explainRun({ id, stretches: 4, limit: 40, bands: [0, 13, 30] })
  expectPlantedFirst(found)
  expect(found).toMatchObject({ samples: 80, heldOut: 100 })
  expect(found.notes.join()).toContain('Up to 40 samples')

  const { path } = await api.packRun({ id, path: join(scratch(), 'run.foldwise') })
  const other = testService().api
  const [unpacked] = (await other.importRuns({ path })).runs
  expect(await other.readExplanation({ id: unpacked.id })).toEqual(found)
  await expect(other.explainSample({ id: unpacked.id })).rejects.toThrow('not in this workspace')
})

test('channels that share most of their signal do not all seem to matter to a model of covariances', SLOW, async () => {
  const { api, train } = testService()
  const { id } = await train({ data: plantedData({ common: 8, strength: 2 }), split, model: { name: 'tangent' } })
  const found = await api.explainRun({ id, stretches: 4 })
  expect(found.channelSwap).toBe('unique')
  expectPlantedFirst(found)
  const whole = await api.explainRun({ id, stretches: 4, channelSwap: 'whole' })
  expect(whole.channels[1].drop).toBeGreaterThan(found.channels[1].drop + 0.1)
})

test('each of several labels counts', SLOW, async () => {
  const { api, train } = testService()
  const { id } = await train({ data: { path: multilabelTable() }, split, model: { name: 'ridge' } })
  const { channels } = await api.explainRun({ id })
  expect(channels.map(({ name }) => name).toSorted()).toEqual(
    range(12)
      .map((point) => `t${point}`)
      .toSorted(),
  )
  expect(Math.min(...channels.map(({ lossRise }) => lossRise))).toBeGreaterThan(0)
})

test('the command gives text and JSON, and a cancelled explanation leaves nothing', SLOW, async () => {
  const { api, train, home } = testService()
  const { id } = await train({ data: plantedData(), split, model: features })
  const stop = new AbortController()
  await expect(api.explainRun({ id }, { signal: stop.signal, onProgress: () => stop.abort() })).rejects.toThrow(
    /cancel/i,
  )
  expect(await api.readExplanation({ id })).toBeNull()

  const cli = commandLine(home)
  const found = await cli.json('explain', id, '--stretches', '4', '--sample', '3')
  expectPlantedFirst(found)
  expect(found.sample.channels[0].name).toBe('3')
  expect((await cli.run(['explain', id, '--stretches', '4'])).stdout).toMatch(
    /Frequency band +Drop in accuracy.*\n13–30 Hz/,
  )
  expect(await cli.run(['explain', id, '--limit', 'many'])).toMatchObject({ status: 2 })
})

test('a run without a model or without held-out samples says why it has no explanation', SLOW, async () => {
  const { api, train, ended } = testService()
  const { id } = await train({ data: plantedData(), split, model: features })
  const refit = await ended((await api.refitRun({ id })).id)
  await expect(api.explainRun({ id: refit.id })).rejects.toThrow(`Explain run ${id}, which it was refitted from`)
  const path = await predictionsFile(api, id, 'predicted', () => ['0'])
  const [imported] = (await api.importRuns({ path, like: id })).runs
  await expect(api.explainRun({ id: imported.id })).rejects.toThrow('was imported')
})

describe.skipIf(lacksNative())('networks', SLOW, () => {
  test.each(['classify', 'adapt'])('that %s have the planted channel, stretch and band first', async (task) => {
    const { api, train } = testService()
    const data = plantedData({ samples: 240 })
    const { id } = await train({ task, data, split, model: { name: 'compact_cnn' }, train: { steps: 120, batch: 32 } })
    expectPlantedFirst(await api.explainRun({ id, stretches: 4 }))
  })

  test('an autoencoder is held to the sample as it was', async () => {
    const { api, train } = testService()
    const data = { path: npyFolder(sines({ channels: 2, length: 32, noise: 0.1 })) }
    const { id, summary } = await train({ task: 'autoencode', data, split, train: { steps: 200, batch: 16 } })
    const found = await api.explainRun({ id })
    expect(found.score).toBeCloseTo(summary.mse.mean, 4)
    // The waves have up to 3 cycles in 32 points, and above them is only noise.
    expect(found.bands[0].to).toBeLessThanOrEqual(0.125)
    expect(sum(found.bands.filter(({ from }) => from >= 0.25).map(({ drop }) => drop))).toBeLessThan(
      found.bands[0].drop / 10,
    )
  })

  test('an image is explained by its regions', async () => {
    const { api, train } = testService()
    const random = randomFor('explained images')
    const labels = Int32Array.from(range(120), (sample) => sample % 2)
    const isLit = (at) => labels[Math.floor(at / 96)] && (at % 96) % 12 >= 9 && Math.floor((at % 96) / 24) === 1
    const signals = Float32Array.from(range(120 * 96), (at) => random.normal() + 3 * Number(isLit(at)))
    const path = npyFolder({ signals, labels, shape: [120, 1, 8, 12] })
    const images = await train({ data: { path }, split, model: { name: 'mlp' }, train: { steps: 100, batch: 32 } })
    const lit = { name: 'row 2, column 4', top: 2, bottom: 4, left: 9, right: 12 }
    expect((await api.explainRun({ id: images.id })).regions[0]).toMatchObject(lit)
    expect((await api.explainSample({ id: images.id, sample: 1 })).regions[0]).toMatchObject(lit)
  })

  test('conversations are refused', async () => {
    const { api, train } = testService()
    const { id } = await train(suggesting({ train: { steps: 2 } }))
    await expect(api.explainRun({ id })).rejects.toThrow('is on conversations')
  })
})
