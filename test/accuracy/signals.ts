// The model zoo against published figures, and domain adaptation against its source-only twin.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { mean, range } from '#shared/arrays'
import { formatScore } from '#shared/format'
import { commandLine } from '../support/cli'
import { npyFolder, shiftedDomains } from '../support/data'
import { DATA } from '../support/setting'
import { report } from '../support/targets'

const SEEDS = 3
const cli = commandLine()
const listed = (scores) => `${formatScore(mean(scores))} of ${scores.map(formatScore).join(', ')}`

/** Repeats of one hold-out differ only in their seeds. The schedule is that of the published runs. */
async function againstPublished(name, extension, model, batch, published, margin) {
  const part = (suffix) => join(DATA, 'ucr', name, `${name}_${suffix}.${extension}`)
  const { folds } = await cli.train({
    data: { path: part('TRAIN'), test: part('TEST') },
    split: { folds: 1, repeats: SEEDS },
    model: { name: model },
    train: { epochs: 500, batch, select: 'train-loss' },
    schedule: { name: 'plateau', patience: 50, factor: 0.5, minLr: 0.0001 },
  })
  const scores = folds.map(({ metrics }) => metrics.accuracy)
  report(
    `${model} on ${name}, mean of seeds`,
    listed(scores),
    `${published}, less ${margin}`,
    mean(scores) >= published - margin,
  )
}

/** Each seed's mean over the folds that `isWanted` picks. */
async function withAndWithout(experiment, ...wanted) {
  const runs = []
  for (const seed of range(SEEDS)) {
    const adapted = await cli.train({ task: 'adapt', seed, ...experiment })
    runs.push([await cli.json('baseline', adapted.id), adapted])
  }
  return wanted.map((isWanted) =>
    [0, 1].map((side) =>
      runs.map((pair) => mean(pair[side].folds.filter(isWanted).map(({ metrics }) => metrics.accuracy))),
    ),
  )
}

const tell = (what, [source, adapted]) =>
  console.log(`        ${what}: source only ${listed(source)}; DANN ${listed(adapted)}`)

async function shift() {
  const [[source, adapted]] = await withAndWithout(
    {
      data: { path: npyFolder(shiftedDomains()) },
      split: { by: 'cuts', cuts: [300], folds: 1 },
      preprocess: { normalize: 'standardize' },
      model: { name: 'mlp' },
      train: { steps: 1500, batch: 32, select: 'last' },
    },
    () => true,
  )
  const gain = mean(adapted) - mean(source)
  report(
    'DANN on a synthetic shift',
    `${listed(adapted)}, against ${listed(source)}: ${(100 * gain).toFixed(0)} points`,
    '10 points or more',
    gain >= 0.1,
  )
}

async function digits() {
  const [toMnist, toUsps] = await withAndWithout(
    {
      data: { path: join(DATA, 'digits') },
      split: { by: 'cuts' },
      model: { name: 'dann_base' },
      train: { steps: 600, batch: 64, select: 'last' },
    },
    ({ index }) => index === 0,
    ({ index }) => index === 1,
  )
  tell('MNIST to USPS', toUsps)
  tell('USPS to MNIST', toMnist)
}

async function emgAdapted() {
  const experiment = {
    data: { path: join(DATA, 'emg') },
    model: { name: 'fcn' },
    train: { epochs: 3, batch: 64, select: 'last' },
  }
  tell('emg, five folds by subject', (await withAndWithout(experiment, () => true))[0])
}

/** Those of up to 512 points, which keeps it to minutes. */
async function archiveDefaults() {
  const folder = join(DATA, 'ucr24')
  const scores = { now: [], before: [] }
  const before = { preprocess: { normalize: 'z-score' }, train: { epochs: 20, batch: 64, statistics: 'running' } }
  for (const name of readdirSync(folder).filter((own) => own.endsWith('.npz'))) {
    const path = join(folder, name)
    if ((await cli.json('inspect', path)).length > 512) continue
    const experiment = { data: { path, test: path }, split: { folds: 1 }, model: { name: 'fcn' } }
    scores.now.push((await cli.train(experiment)).summary.accuracy.mean)
    scores.before.push((await cli.train({ ...experiment, ...before })).summary.accuracy.mean)
  }
  const [now, earlier] = [scores.now, scores.before].map(mean)
  report(
    `fcn's defaults on ${scores.now.length} archive sets`,
    `${formatScore(now)}, against ${formatScore(earlier)} with 20 epochs of 64 and running statistics`,
    'higher',
    now > earlier,
  )
}

export const signalChecks = {
  defaults: archiveDefaults,
  'inception-ecg': () => againstPublished('ECG200', 'tsv', 'inception_time', 64, 0.918, 0.04),
  'inception-italy': () => againstPublished('ItalyPowerDemand', 'ts', 'inception_time', 64, 0.9642, 0.04),
  vowels: () => againstPublished('JapaneseVowels', 'ts', 'fcn', 16, 0.993, 0.03),
  shift,
  digits,
  'emg-adapted': emgAdapted,
}
