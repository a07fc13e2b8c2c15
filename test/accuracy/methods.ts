// The models without gradients, and their blend, against published figures.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { mean } from '#shared/arrays'
import { formatScore, formatSpread } from '#shared/format'
import { commandLine } from '../support/cli'
import { csvRows } from '../support/data'
import { DATA } from '../support/setting'
import { report } from '../support/targets'

const cli = commandLine()
const four = (value) => value.toFixed(4)

const PUBLISHED_AS = { minirocket: 'MiniROCKET', multirocket_hydra: 'MR-Hydra', quant: 'QUANT' }

async function archive() {
  const folder = join(DATA, 'ucr24')
  const published = csvRows(readFileSync(join(folder, 'published.csv'), 'utf8'))
  async function meanOf(name) {
    const runs = []
    for (const { dataset } of published) {
      const path = join(folder, `${dataset}.npz`)
      runs.push(await cli.train({ data: { path, test: path }, split: { folds: 1 }, ...(name && { model: { name } }) }))
    }
    const seconds = runs.reduce((total, { folds }) => total + folds[0].seconds, 0)
    const score = mean(runs.map(({ summary }) => summary.accuracy.mean))
    return { score, text: `${four(score)} in ${seconds.toFixed(0)} s` }
  }
  for (const [name, column] of Object.entries(PUBLISHED_AS)) {
    const theirs = mean(published.map((row) => Number(row[column])))
    const { score, text } = await meanOf(name)
    report(
      `${name} on ${published.length} archive sets`,
      text,
      `within 0.01 of ${four(theirs)}`,
      Math.abs(score - theirs) <= 0.01,
    )
  }
  const { score, text } = await meanOf()
  report(`auto on ${published.length} archive sets`, text, '0.895 or more', score >= 0.895)
}

const tellMembers = ({ members }, metric) =>
  console.log(
    `        ${members.map(({ name, summary }) => `${name} ${formatSpread(summary[metric], metric)}`).join('; ')}`,
  )

async function emgAgainstNetworks() {
  const data = { path: join(DATA, 'emg') }
  const blend = await cli.train({ data })
  const scores = {}
  for (const name of ['fcn', 'inception_time', 'compact_cnn', 'eegnet', 'mlp']) {
    scores[name] = (await cli.train({ data, model: { name } })).summary.accuracy.mean
  }
  const listed = Object.entries(scores).map(([name, score]) => `${name} ${formatScore(score)}`)
  report(
    'auto on emg, five folds by subject',
    `${formatSpread(blend.summary.accuracy, 'accuracy')} in ${blend.seconds.toFixed(0)} s`,
    `no less than ${listed.join(', ')}`,
    blend.summary.accuracy.mean >= Math.max(...Object.values(scores)),
  )
  tellMembers(blend, 'accuracy')
}

async function emgAligned() {
  const experiment = { data: { path: join(DATA, 'emg') }, model: { name: 'tangent' } }
  const scores = {}
  for (const align of ['none', 'standardize', 'euclidean', 'riemannian']) {
    scores[align] = (await cli.train({ ...experiment, preprocess: { align } })).summary.accuracy
  }
  const { riemannian, ...others } = scores
  const listed = Object.entries(others).map(([align, score]) => `${align} ${formatSpread(score, 'accuracy')}`)
  report(
    'tangent on emg with each subject re-centred',
    `${formatSpread(riemannian, 'accuracy')}, against ${listed.join(', ')}`,
    '0.76 or more, and 0.05 above none',
    riemannian.mean >= Math.max(0.76, scores.none.mean + 0.05),
  )
}

async function motorImagery() {
  const path = join(DATA, 'motor-imagery')
  const reading = { path, window: 1, offset: 1, stride: 10, labelMap: { T1: 'hands', T2: 'feet' } }
  const preprocess = { filter: 'iir', bands: [7, 30] }
  const { channelNames } = await cli.json('inspect', path, '--window', '1')
  for (const [which, channels] of [
    ['every second channel', channelNames.filter((_, index) => index % 2 === 0)],
    ['all 64 channels', channelNames],
  ]) {
    const run = await cli.train({ data: { ...reading, pick: channels }, preprocess, model: { name: 'tangent' } })
    const { accuracy } = run.summary
    const folds = `${run.data.samples} trials in ${run.foldCount} folds by ${run.settings.split.by}`
    report(
      `tangent on motor imagery, ${which}`,
      `${formatSpread(accuracy, 'accuracy')}, ${folds}`,
      '0.85 or more',
      accuracy.mean >= 0.85,
    )
    const blend = await cli.train({ data: { ...reading, pick: channels }, preprocess })
    console.log(`        auto: ${formatSpread(blend.summary.accuracy, 'accuracy')}`)
    tellMembers(blend, 'accuracy')
  }
}

async function floods() {
  const part = (suffix) => join(DATA, 'regression', 'FloodModeling1', `FloodModeling1_${suffix}.ts`)
  const run = await cli.train({ data: { path: part('TRAIN'), test: part('TEST') }, split: { folds: 1 } })
  const rmse = run.summary.rmse.mean
  report(
    'auto on FloodModeling1',
    `RMSE ${four(rmse)}, where the mean gives ${four(run.chance.rmse)}`,
    '0.008 or less',
    rmse <= 0.008,
  )
  tellMembers(run, 'rmse')
}

export const methodChecks = {
  archive,
  'emg-auto': emgAgainstNetworks,
  'emg-aligned': emgAligned,
  'motor-imagery': motorImagery,
  floods,
}
