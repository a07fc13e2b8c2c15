// The whole job under a current Electron's allocator, which checks more than the Electron of the window's tests does.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { keysOf } from '#shared/arrays'
import { EXPORT_FORMATS } from '#shared/runs/export'
import { commandLine, experimentFile } from '../support/cli'
import { suggesting } from '../support/conversations'
import { csvRows, npyFolder, sines } from '../support/data'
import { hashesOf } from '../support/runs'
import { DATA, lacks, lacksData, lacksNative, scratch, until } from '../support/setting'
import { segmenting } from '../support/volumes'

const executable = process.env.FOLDWISE_TEST_CHROMIUM_NODE

describe.skipIf(lacksNative() || lacks("a Node with Chromium's allocator", executable))('under that allocator', () => {
  // With an Electron at hand, doctor would test in that.
  const cli = commandLine(scratch(), { ELECTRON_OVERRIDE_DIST_PATH: scratch() }, executable)

  /** Gives the run's id, once it has ended with the weights of an unbroken one. */
  async function trainStopAndResume(experiment) {
    const limited = (steps) => ({ ...experiment, split: { folds: 1 }, train: { ...experiment.train, steps } })
    const { output, ended } = cli.start(['train', experimentFile(limited(100_000))])
    const id = await until('the run', () => /^Run (\w+):/m.exec(output.stderr)?.[1])
    await until('some steps', async () => {
      const { error, folds } = await cli.json('show', id)
      expect(error).toBeNull()
      return folds[0].steps > 0
    })
    const { status, folds } = await cli.json('stop', id)
    expect({ status, exit: (await ended).status }).toEqual({ status: 'stopped', exit: 130 })
    const steps = folds[0].steps + 5
    const resumed = await cli.json('resume', id, '--steps', String(steps))
    expect(resumed.runtime).toMatchObject({ backend: 'tensorflow', mode: 'graph', notice: null })
    expect(hashesOf(resumed)).toEqual(hashesOf(await cli.train(limited(steps))))
    return id
  }

  async function exported(id, format) {
    return (await cli.json('export', id, '--format', format, '--out', join(scratch(), format))).path
  }

  test('signals are trained, stopped, resumed, exported and predicted', async () => {
    const path = npyFolder(sines({ length: 32 }))
    const id = await trainStopAndResume({
      data: { path },
      model: { name: 'fcn' },
      train: { batch: 16, select: 'last' },
    })
    const classesBy = async (model) =>
      csvRows((await cli.run(['predict', model, path])).stdout).map((row) => row.predicted)
    const own = await classesBy(id)
    expect(own).toHaveLength(120)
    for (const format of keysOf(EXPORT_FORMATS)) expect(await classesBy(await exported(id, format))).toEqual(own)
  })

  test('and so are volumes', async () => {
    const experiment = segmenting(undefined, { train: { validateEvery: undefined } })
    const id = await trainStopAndResume(experiment)
    for (const model of [id, await exported(id, 'onnx'), await exported(id, 'savedmodel')]) {
      const { path, samples } = await cli.json('predict', model, experiment.data.path, '--out', scratch())
      expect({ samples, files: readdirSync(path).length }).toEqual({ samples: 4, files: 4 })
    }
  })

  test('conversations and eager steps are trained, and the self-test passes', async () => {
    const short = { split: { folds: 1 }, train: { steps: 5 } }
    const eager = { ...short, data: { path: npyFolder() }, runtime: { mode: 'eager' } }
    for (const experiment of [suggesting(short), eager]) {
      expect(await cli.train(experiment)).toMatchObject({ status: 'finished', runtime: { backend: 'tensorflow' } })
    }
    expect((await cli.json('doctor', '--self-test', 'lstm')).selfTest).toMatchObject([{ ok: true }])
  })

  test('a step may take more memory than the allocator gives at once', async () => {
    const run = await cli.train({
      data: { path: npyFolder(sines({ samples: 33, channels: 8, length: 2 ** 15 })) },
      model: { name: 'eegnet' },
      split: { by: 'none' },
      train: { steps: 1, batch: 33, select: 'last' },
      runtime: { kernels: 'plain' },
    })
    expect(run.status).toBe('finished')
  })

  test.skipIf(lacksData())('the EMG of 17 subjects is cross-validated in five folds by subject', async () => {
    const { id, summary, folds } = await cli.train({
      data: { path: join(DATA, 'emg') },
      preprocess: { normalize: 'standardize' },
      split: { folds: 5, by: 'group' },
      model: { name: 'fcn' },
      train: { epochs: 3, batch: 64, select: 'last' },
    })
    console.log(`Accuracy on emg, by subject: ${summary.accuracy.mean.toFixed(3)} ± ${summary.accuracy.sd.toFixed(3)}`)
    expect(folds.map(({ status }) => status)).toEqual(Array(5).fill('finished'))
    expect(summary.accuracy.mean).toBeGreaterThan(0.62)
    const rows = csvRows((await cli.run(['predictions', id])).stdout)
    expect(new Set(rows.map(({ group, fold }) => `${group} ${fold}`)).size).toBe(17)
  })
})
