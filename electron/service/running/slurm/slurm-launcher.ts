// Runs folds as tasks of Slurm's job arrays. They go on without this process, and any other can take their runs over.
import { randomUUID } from 'node:crypto'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '#shared/errors'
import { hasSlurmGpus } from '#shared/experiment/machine'
import { forecast, type TimeLeft } from '#shared/scheduling/time-left'
import { Slurm } from '../../../process/slurm'
import { trainerEnvironment } from '../../../runtime/native'
import type { Workspace } from '../../../store/workspace'
import type { Host } from '../../host'
import type { Troubles } from '../../troubles'
import type { FoldLauncher } from '../fold-launcher'
import { failureFrom, type SupervisedRun } from '../supervised-run'
import { SlurmTasks } from './slurm-tasks'

/** The controller serves a whole cluster, so it is asked seldom unless somebody waits for a stop. */
const READ_EVERY_MS = 500
const ASK_EVERY_MS = 10_000
const ASK_WHEN_STOPPING_MS = 1000
const READING_TIME_SHARE = 0.05
const FIRST_ANSWER_MS = 3000

/** Those of a job that Foldwise itself runs in would be taken for the new job's. */
const isOfAnotherJob = (name: string): boolean => /^SLURM_(?!CONF|JWT)|^CUDA_VISIBLE_DEVICES$/.test(name)

/** As if the folds that run now were all that Slurm will run at once. Nothing is known while they all wait. */
function timeLeftOf(run: SupervisedRun): TimeLeft | null {
  const { running } = run
  if (running.length === 0 || run.isStopping) return null
  const allowance = { parallel: running.length, threads: 1, cards: [] }
  const placed = running.map((fold) => ({ fold: run.outlookOf(fold, allowance), card: null }))
  const waiting = run.folds.filter(({ status }) => status === 'queued').map((fold) => run.outlookOf(fold, allowance))
  const found = forecast(placed, waiting, Infinity).get(run.id)
  return found ? { ...found, sure: found.sure && waiting.length === 0 } : null
}

export class SlurmLauncher implements FoldLauncher {
  readonly outlivesService = true
  private readonly byRun = new Map<SupervisedRun, SlurmTasks>()
  private readonly slurm: Slurm
  private readonly unsubmitted = new Set<string>()
  /** Submissions of stopped runs, until Slurm has taken their cancellation. */
  private readonly toCancel = new Set<string>()
  private readonly closing = new AbortController()
  /** One command at a time. */
  private commands = Promise.resolve()
  private readAt = 0
  private askedAt = -Infinity
  private isAsking = false
  private isSilent = false

  constructor(
    private readonly workspace: Workspace,
    private readonly host: Host,
    private readonly troubles: Troubles,
    private readonly onNews: () => void,
  ) {
    this.slurm = new Slurm(host.env)
  }

  private get isClosed(): boolean {
    return this.closing.signal.aborted
  }

  take(run: SupervisedRun): void {
    const tasks = new SlurmTasks(this.workspace, run)
    this.byRun.set(run, tasks)
    this.follow(tasks)
  }

  launch(runs: readonly SupervisedRun[]): void {
    for (const [run, tasks] of this.byRun) {
      const { waiting } = run
      if (waiting.length === 0 || this.isClosed || !runs.includes(run)) continue
      const name = `foldwise-${run.id}-${randomUUID().slice(0, 8)}`
      this.troubles.attempt(`submit run ${run.id} to Slurm`, () => {
        if (!tasks.prepare(name, waiting)) return
        const folds = waiting.map(({ index }) => index)
        this.unsubmitted.add(name)
        this.later(`submit run ${run.id} to Slurm`, () =>
          this.submit(tasks, name, folds).finally(() => this.unsubmitted.delete(name)),
        )
      })
    }
  }

  stop(run: SupervisedRun): void {
    const tasks = this.byRun.get(run)
    if (!tasks) return
    for (const name of tasks.submissions) this.toCancel.add(name)
    this.follow(tasks)
    this.later('cancel a job', () => this.cancelStopped().catch((error: unknown) => this.tellOfSilence(error)))
  }

  poll(runs: readonly SupervisedRun[]): void {
    const now = performance.now()
    for (const run of this.byRun.keys()) if (!runs.includes(run)) this.byRun.delete(run)
    if (runs.length + this.toCancel.size === 0 || this.isClosed || now < this.readAt) return
    for (const tasks of this.byRun.values()) this.follow(tasks)
    this.readAt = now + Math.max(READ_EVERY_MS, (performance.now() - now) / READING_TIME_SHARE)
    const every = runs.some(({ isStopping }) => isStopping) ? ASK_WHEN_STOPPING_MS : ASK_EVERY_MS
    if (!this.isAsking && now - this.askedAt >= every) void this.ask()
  }

  forecast(runs: readonly SupervisedRun[]): Map<string, TimeLeft | null> {
    return new Map(runs.map((run) => [run.id, timeLeftOf(run)]))
  }

  /** Waits only a moment for the answer. */
  async askAtOnce(): Promise<void> {
    const hasJobs = [...this.byRun.values()].some(({ submissions }) => submissions.length > 0)
    if (hasJobs && !this.isAsking) await Promise.race([this.ask(), sleep(FIRST_ANSWER_MS, null, { ref: false })])
  }

  /** Waits only for submissions and cancellations that are under way. */
  async close(): Promise<void> {
    this.closing.abort()
    await this.commands
  }

  private later(chore: string, work: () => Promise<void>): void {
    this.commands = this.commands
      .then(work)
      .then(this.onNews)
      .catch((error: unknown) => this.troubles.report(chore, error))
  }

  private follow(tasks: SlurmTasks, judge?: () => void): void {
    const { id, isStopping } = tasks.run
    if (isStopping) this.troubles.attempt(`ask run ${id} to stop`, () => tasks.askToStop())
    this.troubles.attempt(`record the progress of run ${id}`, () => {
      tasks.catchUp()
      judge?.()
      if (isStopping) tasks.giveUpOnSilent()
    })
  }

  private async submit(tasks: SlurmTasks, name: string, folds: number[]): Promise<void> {
    const { workspace, host } = this
    const { run } = tasks
    const { settings, runtime } = run.record
    if (run.isStopping) return tasks.fail(name, { kind: 'stopped' })
    const base = Object.fromEntries(Object.entries(host.env).filter(([variable]) => !isOfAnotherJob(variable)))
    const placement = { threads: runtime.threads, card: hasSlurmGpus(settings) ? undefined : null }
    const env = { ...trainerEnvironment(base, run.native?.installed ?? null, placement), ELECTRON_RUN_AS_NODE: '1' }
    const array = {
      name,
      folder: workspace.runFolder(run.id),
      folds,
      atOnce: settings.runtime.parallel,
      cpus: runtime.threads,
      resources: settings.slurm,
      command: [host.executable, join(host.built, 'slurm-trainer.cjs'), dirname(workspace.foldFolder(run.id, 0)), name],
    }
    let job: string
    try {
      job = await new Slurm(env).submit(array, workspace.owners.scriptPath)
    } catch (error) {
      // A controller that was too slow to answer may have taken the job all the same. If it cannot be cancelled now,
      // that is tried again, and the job ends by itself on finding its spool gone.
      await this.slurm.cancel(name).catch(() => this.toCancel.add(name))
      return tasks.fail(name, failureFrom(error, 'Slurm did not take the job'))
    }
    tasks.submitted(name, job)
  }

  /** What fails here is tried again at the next asking. */
  private async cancelStopped(): Promise<void> {
    for (const name of [...this.toCancel].filter((own) => !this.unsubmitted.has(own))) {
      await this.slurm.cancel(name)
      this.toCancel.delete(name)
    }
  }

  /** While the controller does not answer, nothing is concluded, and the trainers' own reports still come in. */
  private async ask(): Promise<void> {
    this.isAsking = true
    const names = [...this.byRun.values()].flatMap(({ submissions }) => submissions)
    const submitted = new Set(names.filter((name) => !this.unsubmitted.has(name)))
    const states = await this.cancelStopped()
      .then(() => new Slurm(this.host.env, this.closing.signal).tasks())
      .catch((error: unknown) => this.tellOfSilence(error))
    this.isSilent = !states
    this.isAsking = false
    this.askedAt = performance.now()
    if (!states || this.isClosed) return
    for (const tasks of this.byRun.values()) this.follow(tasks, () => tasks.judge(states, submitted))
    this.onNews()
  }

  private tellOfSilence(error: unknown): undefined {
    const text = `Slurm is out of reach, so a job that ends without a word goes unnoticed for now: ${messageOf(error)}.`
    for (const tasks of this.isSilent || this.isClosed ? [] : this.byRun.values()) {
      if (tasks.submissions.length > 0) tasks.run.mustRecord(() => tasks.log('warning', text))
    }
    this.isSilent = true
  }
}
