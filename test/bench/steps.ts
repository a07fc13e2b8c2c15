// A training step inside Electron, with its batching, logging and storing, against eager PyTorch's at its best.
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { modelOf } from '#electron/service/results/diagnostics'
import { Db } from '#electron/store/database'
import { readRecord } from '#electron/store/tables/records'
import { mean, median } from '#shared/arrays'
import { formatBytes } from '#shared/format'
import { runPython } from '../support/python'
import { report } from '../support/targets'
import { ended, peakOfTrainers, pointsOf, withApp } from './harness'
import { WORKLOADS } from './workloads'

const ROUNDS = Number(process.env.FOLDWISE_ROUNDS ?? 5)
const SECONDS = 4
const WARM_UP_STEPS = 5
const CORES = availableParallelism()
const TRIAL_SECONDS = 1.5
const SIDE = 2048
const MEAN_TARGET = 1.3

const theirs = (job, seconds = SECONDS) =>
  JSON.parse(
    runPython('peers', 'test/bench/torch_step.py', [JSON.stringify({ ...job, seconds, warmUp: WARM_UP_STEPS })]),
  )

/** The layout and the number of threads with which PyTorch is quickest in a short trial. */
export function bestJob({ job, variants }) {
  const counts = new Set([1, Math.ceil(CORES / 2), CORES])
  const jobs = variants.flatMap((variant) => [...counts].map((threads) => ({ ...job, ...variant, threads })))
  const times = jobs.map((own) => theirs(own, TRIAL_SECONDS).seconds)
  return { job: jobs[times.indexOf(Math.min(...times))], seconds: Math.min(...times) }
}

function flopsOf(home, id) {
  const db = new Db(join(home, 'foldwise.db'))
  const record = readRecord(db, id)
  db.close()
  return modelOf(record).flops * record.settings.train.batch
}

async function ours({ app, api, home }, { task, batch, lr }, experiment, steps) {
  const began = Date.now()
  const peak = peakOfTrainers(app)
  const { id } = await api.startRun({
    task,
    split: { by: 'none' },
    train: { steps, batch, lr, select: 'last' },
    runtime: { gpus: [] },
    ...experiment,
  })
  const { runtime, endedAt } = await ended(api, id, peak.look)
  if (runtime.mode !== 'graph') throw new Error(`The run did not take the traced path: ${runtime.notice}`)
  const points = pointsOf(home, id, 'step/loss').slice(WARM_UP_STEPS - 1)
  const seconds = (points.at(-1).seconds - points[0].seconds) / (points.length - 1)
  return { seconds, bytes: peak.bytes, flops: flopsOf(home, id), besides: (endedAt - began) / 1000 - steps * seconds }
}

async function compare(app, workload) {
  const { job, seconds } = bestJob(workload)
  const experiment = workload.experiment()
  const rounds = []
  const steps = WARM_UP_STEPS + Math.ceil(SECONDS / seconds)
  while (rounds.length < ROUNDS) rounds.push({ own: await ours(app, job, experiment, steps), other: theirs(job) })

  const ratios = rounds.map(({ own, other }) => other.seconds / own.seconds)
  const side = (who) => {
    const step = median(rounds.map((round) => round[who].seconds))
    const bytes = Math.max(...rounds.map((round) => round[who].bytes))
    return `${(1000 * step).toPrecision(3)} ms, ${(rounds[0].own.flops / step / 1e9).toFixed(0)} GFLOP/s, ${formatBytes(bytes)}`
  }
  const how = [`threads ${job.threads}`, job.isLast && 'channels last', job.isBuiltIn && 'nn.GRU'].filter(Boolean)
  const spread = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`
  report(
    workload.title,
    `${side('own')}; PyTorch ${rounds[0].other.version} (${how.join(', ')}) ${side('other')}; ${median(ratios).toFixed(2)} times as fast (${spread})`,
    '1 or more',
    median(ratios) >= 1,
  )
  if (job.task === 'suggest') {
    const most = Math.max(...rounds.map(({ own }) => own.besides))
    report('  all that its run takes besides steps, tracing included', `${most.toFixed(1)} s`, 'under 30 s', most < 30)
  }
  return median(ratios)
}

export async function steps() {
  const { seconds } = theirs({ model: 'product', side: SIDE, threads: CORES })
  console.log(`        a large matrix product runs at ${((2 * SIDE ** 3) / seconds / 1e9).toFixed(0)} GFLOP/s`)
  const chosen = Object.entries(WORKLOADS).filter(([name]) => RegExp(process.env.FOLDWISE_MODELS ?? '').test(name))
  await withApp(async (app) => {
    const ratios = []
    for (const [, workload] of chosen) ratios.push(await compare(app, workload))
    const overall = Math.exp(mean(ratios.map(Math.log)))
    report(
      'the geometric mean',
      `${overall.toFixed(2)} times as fast`,
      `${MEAN_TARGET} or more`,
      overall >= MEAN_TARGET,
    )
  })
}
