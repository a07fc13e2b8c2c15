// Measures what a run's models lose without each part of their input.
import { mean, range, sampleSd } from '#shared/arrays'
import { InputError } from '#shared/errors'
import type { ExplainJob, RunDrops, RunJob, SampleJob, SampleRises } from '#shared/explain/jobs'
import type { Cut } from '#shared/explain/parts'
import { METRICS, metricWords, type MetricName } from '#shared/scores/metrics'
import { joinRows, rowOf, type Predictions } from '#shared/scores/predictions'
import { computeMetric, tabulate } from '#shared/scores/scoring'
import { reportProgress } from '../../process/progress'
import { openModels } from '../export/members'
import { answersFor, NO_CUT } from './answers'
import { couplingFor, swapWith } from './channel-swap'

const PROGRESS = 'Replacing each part in turn'

/** `byFold` has the whole sample's score first, and then one for each cut. */
function spreadOfDrops(metric: MetricName, byFold: readonly number[][], cut: number): [number, number | null] {
  const sign = METRICS[metric].better === 'higher' ? 1 : -1
  const drops = byFold.map((scores) => sign * (scores[0] - scores[cut + 1])).filter(Number.isFinite)
  return [mean(drops) || 0, drops.length > 1 ? sampleSd(drops) : null]
}

async function explainRun({ trials, metric, shape, cuts, ...asked }: RunJob): Promise<RunDrops> {
  const { settings } = trials[0].member.job
  const loaders = await (await openModels(trials.map(({ member }) => member))).predictors()
  const scores: number[][] = []
  const losses: number[][] = []
  /** Of folds that have no score of their own, as one with a single class has no AUC. */
  const unscored: Predictions[][] = []
  let { channelSwap } = asked
  for (const [index, trial] of trials.entries()) {
    const coupling = couplingFor(trial, shape, channelSwap)
    channelSwap = swapWith(coupling)
    const answers = await answersFor(
      trial,
      await loaders[index](),
      { shape, cuts: [NO_CUT, ...cuts], coupling },
      (share) => reportProgress(PROGRESS, (index + share) / trials.length),
    )
    const tables = answers.map((own) => tabulate(settings, own))
    const own = tables.map((rows) => computeMetric(settings, metric, rows))
    if (Number.isFinite(own[0])) scores.push(own)
    else unscored.push(tables)
    losses.push(tables.map((rows) => computeMetric(settings, 'loss', rows)))
  }

  const scoredFolds = scores.length
  if (scoredFolds === 0) {
    scores.push(unscored[0].map((_, cut) => computeMetric(settings, metric, joinRows(unscored.map((own) => own[cut])))))
  }
  if (!Number.isFinite(scores[0][0])) {
    throw new InputError(`These held-out samples have no ${metricWords(metric)}. Choose another metric.`)
  }
  const drops = cuts.map((_, cut) => {
    const [drop, sd] = spreadOfDrops(metric, scores, cut)
    const [lossRise, lossSd] = spreadOfDrops('loss', losses, cut)
    return { drop, sd, lossRise, lossSd }
  })
  return {
    channelSwap: channelSwap ?? 'whole',
    score: mean(scores.map(([whole]) => whole)),
    loss: mean(losses.map(([whole]) => whole)),
    drops,
    scoredFolds,
  }
}

async function explainSample({ trial, shape, cuts, detail, channelSwap }: SampleJob): Promise<SampleRises> {
  const { settings } = trial.member.job
  const [load] = await (await openModels([trial.member])).predictors()
  const predict = await load()
  const coupling = couplingFor(trial, shape, channelSwap)
  const all = 1 + cuts.length + Math.min(detail.channels, detail.most) * detail.stretches.length
  let done = 0
  async function measure(own: Cut[]): Promise<{ outputs: Float32Array; loss: number }[]> {
    const answers = await answersFor(trial, predict, { shape, cuts: own, coupling }, (share) =>
      reportProgress(PROGRESS, (done + share * own.length) / all),
    )
    done += own.length
    return answers.map((found) => ({
      outputs: rowOf(found.outputs, found.count, 0),
      loss: computeMetric(settings, 'loss', tabulate(settings, found)),
    }))
  }

  const [whole, ...without] = await measure([NO_CUT, ...cuts])
  const rises = without.map(({ loss }) => loss - whole.loss)
  const detailed = range(detail.stretches.length > 0 ? detail.channels : 0)
    .sort((a, b) => Math.abs(rises[b]) - Math.abs(rises[a]))
    .slice(0, detail.most)
    .sort((a, b) => a - b)
  const cells: SampleRises['cells'] = []
  for (const cut of detailed) {
    const found = await measure(detail.stretches.map((stretch) => ({ ...stretch, channels: cuts[cut].channels })))
    cells.push({ cut, rises: found.map(({ loss }) => loss - whole.loss) })
  }
  return { channelSwap: swapWith(coupling), outputs: [...whole.outputs], loss: whole.loss, rises, cells }
}

export const explain = (job: ExplainJob): Promise<RunDrops | SampleRises> =>
  job.of === 'run' ? explainRun(job) : explainSample(job)
