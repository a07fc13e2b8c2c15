// The runs that this process looks after on Slurm. Their jobs go on without it, and any process can take them over.
import { randomUUID } from 'node:crypto'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '#shared/errors'
import { hasSlurmGpus } from '#shared/experiment/machine'
import type { SavedCheckpoint } from '#shared/api/trainer'
import { Slurm } from '../../../process/slurm'
import { readNativeRecord, trainerEnvironment, type NativeRecord } from '../../../runtime/native'
import { saveTimeLeft } from '../../../store/tables/runs'
import type { Workspace } from '../../../store/workspace'
import type { Host } from '../../host'
import { survive } from '../survive'
import { failureFrom } from '../local/trainer-process'
import { ClusterRun } from './slurm-tasks'

/** The controller serves a whole cluster, so it is asked seldom unless somebody waits for a stop. */
const READ_EVERY_MS = 500
const ASK_EVERY_MS = 10_000
const ASK_WHEN_STOPPING_MS = 1000
const READING_TIME_SHARE = 0.05
const FIRST_ANSWER_MS = 3000

/** Those of a job that Foldwise itself runs in would be taken for the new job's. */
const isOfAnotherJob = (name: string): boolean => /^SLURM_(?!CONF|JWT)|^CUDA_VISIBLE_DEVICES$/.test(name)

export class Cluster {
  private readonly runs = new Map<string, ClusterRun>()
  private readonly slurm: Slurm
  private readonly unsubmitted = new Set<string>()
  /** Submissions of stopped runs, until Slurm has taken their cancellation. */
  private readonly toCancel = new Set<string>()
  /** One command at a time. */
  private commands = Promise.resolve()
  private readAt = 0
  private askedAt = -Infinity
  private isAsking = false
  private isSilent = false
  private readonly closing = new AbortController()

  constructor(
    private readonly workspace: Workspace,
    private readonly host: Host,
  ) {
    this.slurm = new Slurm(host.env)
  }

  get ids(): string[] {
    return [...this.runs.keys()]
  }

  private get isClosed(): boolean {
    return this.closing.signal.aborted
  }

  /** A short command would be gone before the first asking, and so never learn of a job that has ended. */
  async askAtOnce(): Promise<void> {
    if (this.runs.size > 0 && !this.isAsking) {
      await Promise.race([this.ask(), sleep(FIRST_ANSWER_MS, null, { ref: false })])
    }
  }

  /** A run that is new or resumed, or whose owner has gone. */
  take(id: string, from?: ReadonlyMap<number, SavedCheckpoint[]>, isStopping = false): void {
    if (this.isClosed) return
    const run = new ClusterRun(this.workspace, id, new Map(from))
    this.runs.set(id, run)
    if (isStopping) this.stop([id])
    this.attend(run)
  }

  stop(ids: readonly string[]): void {
    for (const run of ids.flatMap((id) => this.runs.get(id) ?? []).filter(({ isStopping }) => !isStopping)) {
      survive(() => run.askToStop())
      for (const name of run.submissions) this.toCancel.add(name)
      this.later(() => this.cancelStopped().catch((error: unknown) => this.tellOfSilence(error)))
    }
  }

  tick(): void {
    const now = performance.now()
    if (this.runs.size + this.toCancel.size === 0 || this.isClosed || now < this.readAt) return
    for (const run of this.runs.values()) this.attend(run)
    this.readAt = now + Math.max(READ_EVERY_MS, (performance.now() - now) / READING_TIME_SHARE)
    const every = [...this.runs.values()].some(({ isStopping }) => isStopping) ? ASK_WHEN_STOPPING_MS : ASK_EVERY_MS
    if (!this.isAsking && now - this.askedAt >= every) void this.ask()
  }

  /** Waits only for submissions and cancellations that are under way. */
  async close(): Promise<void> {
    this.closing.abort()
    await this.commands
  }

  private later(work: () => Promise<void>): void {
    this.commands = this.commands.then(work).catch((error: unknown) => console.error(messageOf(error)))
  }

  private attend(run: ClusterRun, judge?: () => void): void {
    survive(() => {
      run.catchUp()
      judge?.()
      run.giveUpOnSilent()
      this.advance(run)
    })
  }

  private advance(run: ClusterRun): void {
    const waiting = run.waiting()
    if (waiting.length > 0) {
      const name = `foldwise-${run.id}-${randomUUID().slice(0, 8)}`
      const native = readNativeRecord(this.host.cache)
      const folds = waiting.map(({ index }) => index)
      if (run.prepare(name, waiting, native)) {
        this.unsubmitted.add(name)
        this.later(() => this.submit(run, name, folds, native).finally(() => this.unsubmitted.delete(name)))
      }
    }
    if (run.submissions.length > 0) return saveTimeLeft(this.workspace.db, run.id, run.timeLeft())
    this.runs.delete(run.id)
    run.end()
  }

  private async submit(run: ClusterRun, name: string, folds: number[], native: NativeRecord | null): Promise<void> {
    const { workspace, host } = this
    const { settings, runtime } = run.record
    if (run.isStopping) return run.fail(name, { kind: 'stopped' })
    const base = Object.fromEntries(Object.entries(host.env).filter(([variable]) => !isOfAnotherJob(variable)))
    const placement = { threads: runtime.threads, card: hasSlurmGpus(settings) ? undefined : null }
    const env = { ...trainerEnvironment(base, native?.installed ?? null, placement), ELECTRON_RUN_AS_NODE: '1' }
    const array = {
      name,
      folder: workspace.runFolder(run.id),
      folds,
      atOnce: settings.runtime.parallel,
      cpus: runtime.threads,
      resources: settings.slurm,
      command: [
        process.execPath,
        join(host.built, 'slurm-trainer.cjs'),
        dirname(workspace.foldFolder(run.id, 0)),
        name,
      ],
    }
    let job: string
    try {
      job = await new Slurm(env).submit(array, workspace.owners.scriptPath)
    } catch (error) {
      // A controller that was too slow to answer may have taken the job all the same.
      await this.slurm.cancel(name).catch(() => undefined)
      return run.fail(name, failureFrom(error, 'Slurm did not take the job'))
    }
    run.submitted(name, job)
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
    const names = [...this.runs.values()].flatMap(({ submissions }) => submissions)
    const submitted = new Set(names.filter((name) => !this.unsubmitted.has(name)))
    const states = await this.cancelStopped()
      .then(() => new Slurm(this.host.env, this.closing.signal).tasks())
      .catch((error: unknown) => this.tellOfSilence(error))
    this.isSilent = !states
    this.isAsking = false
    this.askedAt = performance.now()
    if (!states || this.isClosed) return
    for (const run of this.runs.values()) this.attend(run, () => run.judge(states, submitted))
  }

  private tellOfSilence(error: unknown): undefined {
    const text = `Slurm is out of reach, so a job that ends without a word goes unnoticed for now: ${messageOf(error)}.`
    if (!this.isSilent && !this.isClosed) for (const run of this.runs.values()) survive(() => run.log('warning', text))
    this.isSilent = true
  }
}
