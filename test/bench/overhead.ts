// What logging, checkpoints and an open window cost a run that fills every core.
import { availableParallelism } from 'node:os'
import { mean, median, sum } from '#shared/arrays'
import { report } from '../support/targets'
import { cpuSecondsOf, ended, withApp } from './harness'
import { WORKLOADS } from './workloads'

const ROUNDS = Number(process.env.FOLDWISE_ROUNDS ?? 7)
const STEPS = 400
const TARGET = 0.03
const NEVER = `${100 * STEPS} steps`
/** Far more checkpoints than a run has by default. */
const WATCHED = { logEvery: '1 step', checkpoints: { every: `${STEPS / 2} steps` }, page: (id) => `/runs/${id}` }
const BARE = { logEvery: NEVER, checkpoints: { every: NEVER }, page: () => '/new' }

async function run({ app, api, page }, experiment, { logEvery, checkpoints, page: pathOf }) {
  const cores = availableParallelism()
  const { id } = await api.startRun({
    ...experiment,
    split: { by: 'random', folds: Math.max(2, cores) },
    train: { steps: STEPS, batch: WORKLOADS.fcn.job.batch, select: 'last', logEvery },
    checkpoints,
    runtime: { gpus: [], threads: 1, parallel: cores },
  })
  await page.evaluate((hash) => (location.hash = hash), pathOf(id))
  const looks = []
  const { folds } = await ended(api, id, async ({ folds: now }) => {
    if (now.every(({ steps }) => steps > 0 && steps < STEPS)) {
      looks.push({ at: Date.now(), cpu: await cpuSecondsOf(app) })
    }
  })
  const first = looks[0]
  const last = looks.at(-1)
  return {
    seconds: mean(folds.map(({ seconds }) => seconds)),
    share: (last.cpu - first.cpu) / ((last.at - first.at) / 1000) / cores,
  }
}

export const overhead = () =>
  withApp(async (app) => {
    const experiment = WORKLOADS.fcn.experiment()
    const rounds = []
    while (rounds.length < ROUNDS) {
      rounds.push({ watched: await run(app, experiment, WATCHED), bare: await run(app, experiment, BARE) })
    }
    const percent = (share) => `${(100 * share).toFixed(1)}%`
    const costs = rounds.map(({ watched, bare }) => watched.seconds / bare.seconds - 1)
    const shares = ['watched', 'bare'].map((kind) => percent(sum(rounds.map((round) => round[kind].share)) / ROUNDS))
    report(
      'logging, checkpoints and the open Run view',
      `${percent(median(costs))} more time (${percent(Math.min(...costs))} to ${percent(Math.max(...costs))}); the app and its window take ${shares[0]} of the cores, against ${shares[1]}`,
      `under ${percent(TARGET)}`,
      median(costs) < TARGET,
    )
  })
