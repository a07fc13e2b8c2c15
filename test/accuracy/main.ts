// `npm run accuracy [-- CHECK...]`: whole runs of the CLI on real data.
import { copyFileSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { readElements, withNpy, writeNpy } from '#electron/files/npy'
import { median } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { commandLine } from '../support/cli'
import { csvRows } from '../support/data'
import { DATA, scratch } from '../support/setting'
import { measure, report } from '../support/targets'
import { dialogues } from './conversations'
import { membraneChecks } from './membranes'
import { methodChecks } from './methods'
import { nullChecks } from './nulls'
import { pictureChecks } from './pictures'
import { retrainingChecks } from './retraining'
import { signalChecks } from './signals'
import { soundChecks } from './sound'
import { subjectChecks } from './subjects'
import { targetChecks } from './targets'
import { volumeChecks } from './volumes'

if (!existsSync(DATA)) throw new Error(`The datasets are not in ${DATA}. docs/measurements.md says what goes there.`)
const cli = commandLine()
const three = (value) => value.toFixed(3)

const partOf = (name, suffix) => join(DATA, 'ucr', name, `${name}_${suffix}.ts`)

async function ucr(name, target) {
  const scores = []
  for (const seed of [0, 1, 2]) {
    const run = await cli.train({
      data: { path: partOf(name, 'TRAIN'), test: partOf(name, 'TEST') },
      preprocess: { normalize: 'z-score' },
      split: { folds: 1 },
      model: { name: 'fcn' },
      train: { epochs: 300, batch: 16, select: 'train-loss' },
      seed,
    })
    scores.push(run.summary.accuracy.mean)
  }
  report(
    `${name}, median of seeds`,
    `${three(median(scores))} of ${scores.map(three).join(', ')}`,
    `${target} or more`,
    median(scores) >= target,
  )
}

/** With few epochs, since a software adapter is some fifty times slower than TensorFlow. */
async function onWebGpu() {
  const train = (backend) =>
    cli.train({
      data: { path: partOf('GunPoint', 'TRAIN'), test: partOf('GunPoint', 'TEST') },
      preprocess: { normalize: 'z-score' },
      split: { folds: 1 },
      model: { name: 'fcn' },
      train: { epochs: 100, batch: 16, select: 'last' },
      runtime: { backend },
    })
  const expected = (await train('tensorflow')).summary.accuracy.mean
  const { id, summary, runtime } = await train('webgpu')
  const found = summary.accuracy.mean
  report(
    `GunPoint on ${runtime.adapter}`,
    three(found),
    `within 0.02 of TensorFlow's ${three(expected)}`,
    found >= expected - 0.02,
  )
  const { check } = (await cli.json('export', id, '--format', 'onnx', '--out', join(scratch(), 'model'))).manifest
  const { largestDifference, tolerance } = check
  report(
    '  its export differs by',
    largestDifference.toExponential(1),
    `under ${tolerance}`,
    largestDifference < tolerance,
  )
}

const onEmg = (path, by) =>
  cli.train({
    data: { path },
    preprocess: { normalize: 'standardize' },
    split: { folds: 5, by },
    model: { name: 'fcn' },
    train: { epochs: 3, batch: 64, select: 'last' },
  })

async function emg() {
  const run = await onEmg(join(DATA, 'emg'), 'group')
  const { mean, sd } = run.summary.accuracy
  report('emg, five folds by subject', `${three(mean)} ± ${three(sd)}`, '0.62 or more', mean >= 0.62)

  const rows = csvRows((await cli.run(['predictions', run.id])).stdout)
  const placements = new Set(rows.map(({ group, fold }) => `${group} ${fold}`)).size
  const subjects = new Set(rows.map(({ group }) => group)).size
  report('emg, subjects in two folds', `${placements - subjects} of ${subjects}`, 'none', placements === subjects)

  const leaky = (await onEmg(join(DATA, 'emg'), 'random')).summary.accuracy
  console.log(`        emg, folds at random, for contrast: ${three(leaky.mean)} ± ${three(leaky.sd)}`)
}

async function shuffled() {
  const folder = scratch()
  for (const name of ['signals.npy', 'domains.npy']) copyFileSync(join(DATA, 'emg', name), join(folder, name))
  const labels = withNpy(join(DATA, 'emg', 'labels.npy'), (file) => {
    const view = new DataView(new ArrayBuffer(file.shape[0] * file.type.bytes))
    readElements(file, view, 0)
    return Int32Array.from({ length: file.shape[0] }, (_, sample) => file.type.number(view, sample * file.type.bytes))
  })
  writeNpy(join(folder, 'labels.npy'), randomFor('shuffled labels').shuffle(labels))

  const { pooled, classes } = await onEmg(folder, 'group')
  const chance = 1 / classes.length
  const margin = 3 * Math.sqrt((chance * (1 - chance)) / labels.length)
  const { accuracy } = pooled.metrics
  report(
    'emg, labels shuffled',
    three(accuracy),
    `${three(chance)} ± ${three(margin)}, three standard errors`,
    Math.abs(accuracy - chance) <= margin,
  )
}

await measure({
  italy: () => ucr('ItalyPowerDemand', 0.94),
  gunpoint: () => ucr('GunPoint', 0.97),
  webgpu: onWebGpu,
  emg,
  shuffled,
  ...membraneChecks,
  ...methodChecks,
  ...nullChecks,
  ...pictureChecks,
  ...retrainingChecks,
  ...signalChecks,
  ...soundChecks,
  ...subjectChecks,
  ...targetChecks,
  ...volumeChecks,
  dialogues,
})
