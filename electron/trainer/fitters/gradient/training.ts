// One fold's training, put together from its settings: the model, where it starts, and the hooks around the loop.
import { join } from 'node:path'
import { setImmediate as onceSent } from 'node:timers/promises'
import type { NetworkJob } from '#shared/api/trainer'
import { range } from '#shared/arrays'
import { USUAL } from '#shared/experiment/defaults'
import { stepsIn } from '#shared/experiment/interval'
import { randomFor } from '#shared/random'
import { stepLimit, validatedSamples } from '#shared/scheduling/work'
import { validationCurvesOf } from '#shared/scores/metrics'
import { Feeder, type Order } from '../../../datasets/signals/feeder'
import { withDraws, type Arrays, type Batch, type Later, type Learner } from '../../engine/learner'
import { THREADS } from '../../engine/threads'
import { evaluationOf, evaluatorFor, type Evaluator } from '../../evaluation'
import { scheduleFor } from '../../nn/schedules'
import { ownHook } from '../../own/hook'
import type { OwnCode } from '../../own/own-code'
import { predictorOf } from '../../predictor'
import type { Reporter } from '../../reporter'
import type { Task } from '../../tasks/task'
import { FRESH_START, keyOf, openModel, startingWeights } from '../model'
import { firstWholeCheckpoint, writeCheckpoint, type Snapshot } from '../checkpoint'
import { recordHistograms } from './hooks/histograms'
import { countSteps, logLearningRate, logMachine, logTraining } from './hooks/logging'
import { keepPreviews } from './hooks/previews'
import { saveCheckpoints } from './hooks/saving'
import {
  failOnDivergence,
  stopAfterMinutes,
  stopAtStep,
  stopBelowThreshold,
  stopEarly,
  stopOnRequest,
} from './hooks/stopping'
import { validateEvery } from './hooks/validation'
import { weightsAtHand } from './hooks/weights-at-hand'
import { Judge } from './judge'
import { train, type Hook, type TakeStep } from './loop'
import { Memory } from './memory'
import { BatchOrder } from './order'
import { remeasureStatistics } from './statistics'

const MOST_WORKERS = 4
const MOST_OWN_LINES = 1000
const MOST_REMEASURED_BATCHES = 8

function workersFor({ settings }: NetworkJob, { maker }: Task): number {
  return settings.runtime.workers ?? (maker.isCostly ? Math.min(MOST_WORKERS, Math.ceil(THREADS / 2)) : 0)
}

export class Training {
  readonly judge: Judge
  private readonly evaluate: Evaluator
  /** The weights at `judge.bestStep`. */
  best: Later<Arrays> | undefined
  private readonly start: number
  private readonly memory: Memory
  private readonly order: BatchOrder
  private readonly totalSteps: number

  private constructor(
    private readonly job: NetworkJob,
    private readonly task: Task,
    private readonly own: OwnCode | undefined,
    readonly learner: Learner,
    private readonly reporter: Reporter,
    private readonly stop: AbortSignal,
    resumed: Snapshot | undefined,
  ) {
    const { settings } = job
    this.start = resumed?.step ?? 0
    this.best = resumed?.best
    this.memory = new Memory(resumed?.memory)
    this.judge = new Judge(settings, this.memory)
    this.evaluate = evaluatorFor(
      task,
      evaluationOf(predictorOf(learner), settings.train.batch, { reporter, stop }),
      stop,
    )
    this.order = new BatchOrder(task.sizeOf('train'), settings.train.batch, keyOf(job))
    this.totalSteps = stepLimit(task.sizeOf('train'), settings.train)
  }

  static async open(
    job: NetworkJob,
    task: Task,
    own: OwnCode | undefined,
    reporter: Reporter,
    stop: AbortSignal,
  ): Promise<Training> {
    const { snapshot, ...found } = firstWholeCheckpoint(job)
    const weights = snapshot?.weights ?? startingWeights(job, task)
    const { learner, engine } = await openModel(job, task, weights)
    if (snapshot) await learner.writeOptimizer(snapshot.optimizer)
    const training = new Training(job, task, own, learner, reporter, stop, snapshot)
    const { step, seconds, seriesEnds } = snapshot ?? FRESH_START
    reporter.begin(engine, { step, seconds, seriesEnds, bestStep: training.judge.bestStep, ...found })
    return training
  }

  async run(): ReturnType<typeof train> {
    const { job, task, learner, order, totalSteps, judge } = this
    const course = {
      lr: job.settings.train.lr,
      stepsPerEpoch: order.stepsPerEpoch,
      totalSteps,
      plateaus: () => judge.plateaus,
    }
    const schedule = scheduleFor(job.settings.schedule, course)
    const orderAt = (done: number, of: BatchOrder): Order =>
      task.order(of.batchAt(done), [...keyOf(job), 'augment', done])
    // The workers are ahead, perhaps in the next epoch, so they have an order of their own to look things up in.
    const ahead = new BatchOrder(task.sizeOf('train'), job.settings.train.batch, keyOf(job))
    const feeder = new Feeder(task.maker, workersFor(job, task), (done) => orderAt(done, ahead), totalSteps)
    async function batchAt(done: number): Promise<Batch> {
      const given = task.trainingBatch(orderAt(done, order), await feeder.batchAt(done), done / totalSteps)
      return withDraws(task.trace, given, [...keyOf(job), 'draw', done])
    }
    let next: Promise<Batch> | undefined
    const takeStep: TakeStep = async (done, wanted) => {
      const positions = order.batchAt(done)
      const learningRate = schedule(done)
      const result = learner.step(await (next ?? batchAt(done)), learningRate, wanted)
      // While a GPU works, this thread is free to make the next batch. If that fails, the next step says so.
      next = result instanceof Promise && done + 1 < totalSteps ? onceSent().then(() => batchAt(done + 1)) : undefined
      next?.catch(() => undefined)
      return { positions, learningRate, ...(await result) }
    }
    try {
      return await train(takeStep, await this.hooks(), this.start)
    } finally {
      feeder.close()
    }
  }

  /** Call before weights are scored. */
  async remeasure(): Promise<void> {
    if (this.job.settings.train.statistics !== 'remeasured') return
    await remeasureStatistics(this.learner, this.task.trace, this.remeasuredBatches())
  }

  /** The same each time, so that the statistics depend on the weights alone. */
  private *remeasuredBatches(): Generator<Batch> {
    const { job, task } = this
    const key = [...keyOf(job), 'statistics']
    const batches = new BatchOrder(task.sizeOf('train'), job.settings.train.batch, key)
    for (const index of range(Math.min(MOST_REMEASURED_BATCHES, batches.stepsPerEpoch))) {
      const order = task.order(batches.batchAt(index), [...key, index])
      yield withDraws(task.trace, task.trainingBatch(order, task.maker.make(order), 1), [...key, 'draw', index])
    }
  }

  private async ownHooks(): Promise<Hook[]> {
    const { own, job, reporter, memory, learner } = this
    if (!own?.hook) return []
    const weights = await weightsAtHand(learner)
    let logged = 0
    const hooks = ownHook(own, {
      repeat: job.repeat,
      fold: job.fold,
      stepsPerEpoch: this.order.stepsPerEpoch,
      log(text) {
        const last = logged === MOST_OWN_LINES - 1 ? ' (Further lines of this hook are not logged.)' : ''
        if (logged++ < MOST_OWN_LINES) {
          reporter.send({ kind: 'log', level: 'info', text: String(text).slice(0, 2000) + last })
        }
      },
      recall: (initial) => memory.recall('own', initial),
      weights: weights.read,
    })
    return [weights.hook, ...hooks]
  }

  private async hooks(): Promise<Hook[]> {
    const { job, task, reporter, memory, judge } = this
    const evaluate: Evaluator = async (part, positions) => {
      await this.remeasure()
      return this.evaluate(part, positions)
    }
    const { train, checkpoints, diagnostics } = job.settings
    const steps = (interval?: string): number => (interval ? stepsIn(interval, this.order.stepsPerEpoch) : Infinity)
    const ifWatching = (what: Judge['watches']): typeof this.hear | undefined =>
      judge.watches === what ? this.hear : undefined
    const positions = this.validatedPositions()
    const preview = task.preview?.(predictorOf(this.learner))
    const asTrial = job.pruning ? [stopBelowThreshold(job.pruning, memory)] : []
    const validation = {
      every: steps(train.validateEvery ?? USUAL.validateEvery),
      positions,
      usual: validationCurvesOf(job.settings),
      watchers: [{ metric: train.metric, onScore: ifWatching('validation') }, ...asTrial],
    }
    return [
      stopOnRequest(this.stop),
      stopEarly(judge),
      stopAtStep(this.totalSteps),
      stopAfterMinutes(train.minutes ?? Infinity, reporter),
      ...asTrial,
      countSteps(reporter),
      logTraining({ kind: 'step', every: steps(train.logEvery), task, reporter, memory }),
      logTraining({ kind: 'train', every: steps('1 epoch'), task, reporter, memory, onLoss: ifWatching('train-loss') }),
      logLearningRate(steps(train.logEvery), reporter),
      logMachine(reporter),
      ...(diagnostics?.every ? [recordHistograms(steps(diagnostics.every), task.trace, reporter)] : []),
      failOnDivergence(train.maxSkips, memory),
      ...(positions.length > 0 ? [validateEvery({ ...validation, evaluate, reporter, memory })] : []),
      ...(preview ? [keepPreviews(join(job.folder, preview.file), this.totalSteps, preview.draw)] : []),
      ...(await this.ownHooks()),
      saveCheckpoints({
        ...checkpoints,
        every: steps(checkpoints.every),
        judge,
        reporter,
        capture: this.capture,
        save: this.save,
      }),
    ]
  }

  /** Under a cap they are drawn at random, since a file is often sorted by class. */
  private validatedPositions(): number[] {
    const all = range(this.task.sizeOf('validation'))
    const count = validatedSamples(all.length, this.job.settings.train)
    return count < all.length
      ? randomFor(...keyOf(this.job), 'validation')
          .shuffle(all)
          .slice(0, count)
      : all
  }

  private readonly hear = (score: number, step: number): void => {
    if (this.judge.hear(score, step)) this.best = this.learner.read()
  }

  private readonly capture = async (step: number): Promise<Snapshot> => {
    const { learner, reporter } = this
    const best = await this.best
    const weights = best && this.judge.bestStep === step ? best : await learner.read()
    return {
      step,
      seconds: reporter.seconds,
      seriesEnds: { ...reporter.seriesEnds },
      memory: this.memory.copy(),
      weights,
      optimizer: await learner.readOptimizer(),
      best,
    }
  }

  private readonly save = (snapshot: Snapshot): void => {
    const checkpoint = writeCheckpoint(this.job.folder, this.task.trace, snapshot)
    this.reporter.send({ kind: 'checkpoint', checkpoint, bestStep: this.judge.bestStep })
  }
}
