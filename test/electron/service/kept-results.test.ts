// What a run has stays whole: its converted data, and its score until there is a newer one.
// @module-tag slow
import { appendFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { commandLine } from '../../support/cli'
import { suggesting } from '../../support/conversations'
import { fileWith, npyFolder } from '../../support/data'
import { runKilled } from '../../support/foreign'
import { testService } from '../../support/service'
import { storedBy } from '../../support/releases'
import { codesOf, hashesOf, quick, warningsOf } from '../../support/runs'
import { lacksNative, ROOT, scratch } from '../../support/setting'
import { segmenting } from '../../support/volumes'

const upTo = (steps, path, more) =>
  quick(path, { train: { steps, batch: 16, select: 'last' }, runtime: { parallel: 1, threads: 1 }, ...more })

function flipLastByte(path) {
  const bytes = readFileSync(path)
  bytes[bytes.length - 4] ^= 1
  writeFileSync(path, bytes)
}

describe('training for longer', () => {
  async function finishedOf({ api }, id) {
    const { summary, pooled, finishedFolds, folds } = await api.readRun({ id })
    const { csv } = await api.predict({ model: id, data: { path: data } })
    return { summary, pooled, finishedFolds, hashes: hashesOf({ folds }), held: await api.readPredictions({ id }), csv }
  }
  const data = npyFolder()

  test('and stopping leaves the score, the predictions and the weights, also in a pack, until all folds have finished', async () => {
    let stopAtSecondFold
    const meddle = (launch) => {
      if (launch.title.endsWith('Fold 1')) setImmediate(() => stopAtSecondFold?.())
      return launch
    }
    const service = testService({ meddle })
    const { api, train, ended } = service
    const { id } = await train(upTo(10, data))
    const before = await finishedOf(service, id)
    const rerun = await ended((await api.rerunRun({ id })).id)
    const timeOfFold = async () =>
      (await api.compareRuns({ ids: [id, rerun.id] })).runs.find((run) => run.id === id).secondsPerFold
    const time = await timeOfFold()
    stopAtSecondFold = () => api.stopRun({ id })
    await api.resumeRun({ id, steps: 40 })
    const stopped = await ended(id)
    stopAtSecondFold = undefined
    expect(stopped).toMatchObject({ status: 'stopped', folds: [{ status: 'finished' }, { status: 'stopped' }] })
    expect(await finishedOf(service, id)).toEqual(before)
    expect(warningsOf(stopped)).toContain('still those of the earlier limit, 10 steps')
    expect(await api.writeReport({ ids: [id], format: 'markdown' })).toMatch(/## Methods[^#]* 10 steps/)

    expect(await timeOfFold()).toBe(time)
    expect(await ended((await api.refitRun({ id })).id)).toMatchObject({ status: 'finished', refit: { of: id } })

    const other = testService()
    await other.api.importRuns(await api.packRun({ id, path: scratch() }))
    expect(await finishedOf(other, id)).toEqual(before)
    const unbroken = await finishedOf(service, (await train(upTo(40, data))).id)
    for (const own of [service, other]) {
      await own.api.resumeRun({ id })
      const run = await own.ended(id)
      expect(await finishedOf(own, id)).toEqual(unbroken)
      expect(run).not.toHaveProperty('scoredLimits')
      expect(codesOf(run)).not.toContain('earlier-result')
    }
    expect([rerun, await api.readRun({ id: rerun.id })].map(({ rerunOf }) => rerunOf.isIdentical)).toEqual([true, null])
  })

  test.runIf(process.platform === 'linux')(
    'and a kill while the new files take their places gives the new result, whole',
    async () => {
      const cli = commandLine()
      const { id } = await cli.train(upTo(10, data))
      expect(await runKilled(cli.home, ['resume', id, '--steps', '40'], 3, 'renameSync.*/next/')).toBe(true)
      const service = testService({ home: cli.home })
      expect((await service.api.readRun({ id })).status).toBe('finished')
      expect(await finishedOf(service, id)).toEqual(await finishedOf(service, (await service.train(upTo(40, data))).id))
    },
  )
})

describe('a converted copy', () => {
  const short = { train: { steps: 3 }, split: { folds: 1 } }

  test.skipIf(lacksNative()).each([
    ['signals.npy', () => upTo(10)],
    ['groups.npy', () => upTo(10)],
    ['image-1.npy', () => segmenting(undefined, short)],
    ['tokens.npy', () => suggesting(short)],
  ])('whose %s is damaged is made again before it is trained on', async (name, make) => {
    const { train, home } = testService()
    const experiment = make()
    const first = await train(experiment)
    const path = join(home, 'datasets', first.data.fingerprint, name)
    const whole = readFileSync(path)
    flipLastByte(path)
    const second = await train(experiment)
    expect(hashesOf(second)).toEqual(hashesOf(first))
    expect(codesOf(second)).toContain('copy-damaged')
    expect(readFileSync(path).equals(whole)).toBe(true)
  })

  test('that is damaged is refused if its source is gone, until that is pointed to', async () => {
    const { api, train, ended, home } = testService()
    const path = npyFolder()
    const moved = join(scratch(), 'moved')
    const { id, data } = await train(upTo(10, path))
    renameSync(path, moved)
    flipLastByte(join(home, 'datasets', data.fingerprint, 'signals.npy'))
    await expect(api.resumeRun({ id, steps: 20 })).rejects.toThrow(/converted copy is damaged.*--data/)
    await api.resumeRun({ id, steps: 20, data: moved })
    expect(hashesOf(await ended(id))).toEqual(hashesOf(await train(upTo(20, moved))))
  })

  test('that has no checksums is held to the hashes of its samples', async () => {
    const { home, expected } = storedBy('0.1.0')
    flipLastByte(join(home, 'datasets', expected.finished.data.fingerprint, 'signals.npy'))
    await expect(testService({ home }).api.resumeRun({ id: expected.interrupted })).rejects.toThrow('copy is damaged')
  })

  test.each([
    ['rows', (text) => `${text.trim().split('\n').at(-1)}\n`],
    ['half a row', () => 'V9,30,single,0.1,oops'],
  ])('is resumed from when its table has gained %s', async (_, more) => {
    const { api, train, ended } = testService()
    const text = readFileSync(join(ROOT, 'examples', 'synthetic-pulses.csv'), 'utf8')
    const data = { path: fileWith('pulses.csv', text), label: 'rhythm', group: 'volunteer', ignore: ['age'] }
    const [{ id }, unbroken] = await Promise.all([10, 20].map((steps) => train(upTo(steps, undefined, { data }))))
    appendFileSync(data.path, more(text))
    await api.resumeRun({ id, steps: 20 })
    const resumed = await ended(id)
    expect(hashesOf(resumed)).toEqual(hashesOf(unbroken))
    expect(codesOf(resumed)).toContain('data-changed')
  })
})

test.each([
  ['data/labels.npy', flipLastByte],
  ['folds/1/roles.npy', flipLastByte],
  ['data/labels.npy', rmSync],
])("a run's own %s is not trained on when it is damaged", async (name, harm) => {
  const { api, train, home } = testService()
  const { id } = await train(upTo(2))
  harm(join(home, 'runs', id, name))
  await expect(api.resumeRun({ id, steps: 4 })).rejects.toThrow(`${name} is damaged or missing`)
})
