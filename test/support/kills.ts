// Kills runs at seeded moments and resumes them, to compare with unbroken ones. Linux only.
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Db } from '#electron/store/database'
import { readPoints } from '#electron/store/tables/series'
import { SERIES } from '#shared/runs/curves'
import { randomFor } from '#shared/random'
import { commandLine, experimentFile } from './cli'
import { npyFolder, sines } from './data'
import { trainerPids } from './processes'
import { until } from './setting'

/** Everything about a run that must not depend on whether it was interrupted. */
export function outcomeOf(home, { id, folds }) {
  const db = new Db(join(home, 'foldwise.db'))
  const curvesOf = (fold) =>
    SERIES.filter((series) => !series.startsWith('machine/')).map((series) => [
      series,
      readPoints(db, { run: id, series, fold }).map(({ step, value }) => [step, value]),
    ])
  const outcome = folds.map(({ index, steps, endedBy, selectedStep, metrics, weightsSha256 }) => ({
    ...{ steps, endedBy, selectedStep, metrics, weightsSha256 },
    curves: Object.fromEntries(curvesOf(index)),
    histograms: db.all(
      'SELECT step, weight, sample FROM histogram WHERE run = ? AND fold = ? ORDER BY step, weight',
      id,
      index,
    ),
  }))
  db.close()
  return outcome
}

const experimentFor = (seed, model) => ({
  data: { path: npyFolder(sines({ samples: 150, noise: 2, seed })) },
  split: { folds: 2 },
  model: { name: model, dropout: 0.3 },
  train: { epochs: 200, batch: 8, lr: 0.002, patience: 20, validateEvery: '5 steps', logEvery: '3 steps' },
  schedule: { name: 'plateau', patience: 3 },
  checkpoints: { every: model === 'mlp' ? '2 steps' : '4 steps' },
  diagnostics: { every: '25 steps' },
  runtime: { parallel: 2, threads: 1 },
  seed,
})

function signal(pids, name) {
  for (const pid of pids) {
    try {
      process.kill(pid, name)
    } catch {
      // It has finished by itself.
    }
  }
}

/** Freezes the trainers again and again until one has a checkpoint half written, and leaves them frozen then. */
async function catchSaving(home, id, isOver) {
  const folders = [0, 1].map((fold) => join(home, 'runs', id, 'folds', String(fold), 'checkpoints'))
  while (!isOver()) {
    const pids = trainerPids(home)
    signal(pids, 'SIGSTOP')
    await sleep(5)
    const isHalfWritten = (name) => pids.some((pid) => name.endsWith(`.${pid}.part`))
    if (folders.some((folder) => existsSync(folder) && readdirSync(folder).some(isHalfWritten))) return true
    signal(pids, 'SIGCONT')
    await sleep(2)
  }
  return false
}

/** Returns both outcomes, and what each kill hit. */
export async function killAndResume(seed, mostKills, model = 'mlp') {
  const random = randomFor('kills', seed)
  const cli = commandLine()
  const experiment = experimentFor(seed, model)
  const unbroken = await cli.train(experiment)
  const allSteps = unbroken.folds.reduce((total, { steps }) => total + steps, 0)
  const db = new Db(join(cli.home, 'foldwise.db'))
  const kills = []
  let id
  for (;;) {
    const { child, output, ended } = cli.start([
      ...(id ? ['resume', id] : ['train', experimentFile(experiment)]),
      '--json',
    ])
    const isOver = () => child.exitCode !== null
    await until('the run to start', () => /Run \w+:/.test(output.stderr) || isOver())
    id ??= /Run (\w+):/.exec(output.stderr)[1]

    if (kills.length < mostKills) {
      // Now and then while the trainers start or load; otherwise once they have saved a little more.
      const saved = () =>
        db.all(
          'SELECT total(step) AS steps FROM (SELECT max(step) AS step FROM checkpoint WHERE run = ? GROUP BY fold)',
          id,
        )[0].steps
      const goal = saved() + 1 + (random.uniform() * allSteps) / (2 * mostKills)
      if (random.uniform() < 0.2) await sleep(600 * random.uniform())
      else for (; !isOver() && saved() < goal;) await sleep(2)
      const victim = (kills.length + seed) % 2 === 0 ? 'owner' : 'trainer'
      const isSaving = kills.length % 3 === 0 && (await catchSaving(cli.home, id, isOver))
      const trainers = trainerPids(cli.home)
      if (victim === 'owner') child.kill('SIGKILL')
      if (victim === 'trainer' || isSaving) signal(trainers, 'SIGKILL')
      if (trainers.length > 0) kills.push({ victim, isSaving })
    }
    await ended
    await until('the trainers to go', () => trainerPids(cli.home).length === 0)
    const run = await cli.json('show', id)
    if (run.status === 'finished') {
      db.close()
      return { kills, run, found: outcomeOf(cli.home, run), expected: outcomeOf(cli.home, unbroken) }
    }
    if (run.status !== 'interrupted' && !/SIGKILL/.test(run.error)) {
      throw new Error(`The run is ${run.status}: ${run.error}\n${output.stderr}`)
    }
  }
}
