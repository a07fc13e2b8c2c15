// The models without gradients beside aeon's, and their blend on more and more samples.
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { Signals, signalsPath } from '#electron/datasets/cache'
import { bytesOf } from '#electron/files/disk'
import { npyHeader, readNpy, writeNpy } from '#electron/files/npy'
import { median, range, sum } from '#shared/arrays'
import { formatScore } from '#shared/format'
import { commandLine, experimentFile } from '../support/cli'
import { npyFolder, sines } from '../support/data'
import { trainerPids } from '../support/processes'
import { runPython } from '../support/python'
import { DATA, scratch } from '../support/setting'
import { report } from '../support/targets'

const ROUNDS = 3
const THREADS = availableParallelism()
const cli = commandLine()

/** Some of a converted dataset's samples, as a folder that both programs read. */
function folderOf({ fingerprint }, isWanted = () => true) {
  const converted = join(cli.home, 'datasets', fingerprint)
  const signals = new Signals(signalsPath(converted))
  const samples = range(signals.samples).filter(isWanted)
  const labels = readNpy(join(converted, 'labels.npy'), '<i4')
  return npyFolder({
    signals: Float32Array.from(samples.flatMap((sample) => [...signals.read(sample)])),
    labels: Int32Array.from(samples, (sample) => labels[sample]),
    shape: [samples.length, signals.channels, signals.length],
  })
}

const quickly = (data, folds) => cli.train({ data, split: { folds }, model: { name: 'ridge' } })

async function ofArchive(name) {
  const path = join(DATA, 'ucr24', `${name}.npz`)
  const { data, test } = await quickly({ path, test: path }, 1)
  return [folderOf(data), folderOf(test)]
}

async function ofEeg() {
  const { data } = await quickly({ path: join(DATA, 'motor-imagery'), window: 1 }, 3)
  return [(sample) => sample < (2 * data.samples) / 3, (sample) => sample >= (2 * data.samples) / 3].map((isWanted) =>
    folderOf(data, isWanted),
  )
}

/** Ours is a fresh trainer's time for its fold, with reading, the inner split, calibration and saving. */
export async function besideAeon() {
  const sets = {
    'small, GunPoint': await ofArchive('GunPoint'),
    'long, Rock': await ofArchive('Rock'),
    '64 channels of EEG': await ofEeg(),
  }
  for (const [set, [path, test]] of Object.entries(sets)) {
    for (const name of ['minirocket', 'multirocket_hydra', 'quant']) {
      const experiment = {
        data: { path, test },
        split: { folds: 1, allowLeaks: true },
        model: { name },
        runtime: { threads: THREADS },
      }
      const runs = []
      while (runs.length < ROUNDS) runs.push(await cli.train(experiment))
      const ours = median(runs.map(({ folds }) => folds[0].seconds))
      const aeon = JSON.parse(
        runPython('aeon', 'test/bench/aeon_methods.py', [name, THREADS, ROUNDS, path, test].map(String)),
      )
      const ratio = median(aeon.seconds) / ours
      const scores = `accuracy ${formatScore(runs[0].summary.accuracy.mean)} and ${formatScore(aeon.accuracy)}`
      report(
        `${name}, ${set}`,
        `${ours.toFixed(3)} s against ${median(aeon.seconds).toFixed(3)} s: ${ratio.toFixed(1)} times as fast; ${scores}`,
        '2 times',
        ratio >= 2,
      )
    }
  }
}

/** Written a piece at a time. */
function largeFolder(samples) {
  const folder = scratch()
  const file = openSync(join(folder, 'signals.npy'), 'w')
  writeSync(file, npyHeader('<f4', [samples, 8, 250]))
  for (const seed of range(samples / 1000)) {
    writeSync(file, bytesOf(sines({ samples: 1000, channels: 8, length: 250, classes: 4, noise: 14, seed }).signals))
  }
  closeSync(file)
  writeNpy(
    join(folder, 'labels.npy'),
    Int32Array.from(range(samples), (sample) => sample % 4),
  )
  writeNpy(
    join(folder, 'domains.npy'),
    Int32Array.from(range(samples), (sample) => (50 * sample) / samples),
  )
  return folder
}

function residentBytes(pid) {
  try {
    return 1024 * Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0)
  } catch {
    return 0
  }
}

async function blendOf(samples) {
  const path = largeFolder(samples)
  const start = performance.now()
  const { child, ended } = cli.start(['train', experimentFile({ data: { path } }), '--json'])
  let peak = 0
  const watch = setInterval(
    () => (peak = Math.max(peak, sum([child.pid, ...trainerPids(cli.home)].map(residentBytes)))),
    100,
  )
  const run = JSON.parse((await ended).stdout)
  clearInterval(watch)
  const seconds = (performance.now() - start) / 1000
  const members = run.members.map(
    ({ name, seconds: own, summary }) => `${name} ${own.toFixed(0)} s, ${formatScore(summary.accuracy.mean)}`,
  )
  console.log(
    `        ${samples} samples: ${seconds.toFixed(0)} s, accuracy ${formatScore(run.summary.accuracy.mean)}. A fold's members: ${members.join('; ')}`,
  )
  return { seconds, peak }
}

export async function largeBlend() {
  const few = await blendOf(10_000)
  const many = await blendOf(100_000)
  report(
    'auto on 100,000 x 8 x 250, the command and its trainers together',
    `${(many.peak / 2 ** 20).toFixed(0)} MiB`,
    'under 2 GiB',
    many.peak < 2 ** 31,
  )
  const ratio = many.seconds / few.seconds
  report('ten times the samples', `${ratio.toFixed(1)} times the time`, 'at most 12', ratio <= 12)
}
