// Looks after this process's runs, wherever their folds run: has them launched and stopped, and records their end.
import { isOnSlurm } from '#shared/experiment/machine'
import { readNativeRecord } from '../../runtime/native'
import { requestStop, saveTimeLeft } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import type { Host } from '../host'
import type { Troubles } from '../troubles'
import type { FoldLauncher } from './fold-launcher'
import { LocalLauncher } from './local/local-launcher'
import type { QueuedRun } from './queued-run'
import { SlurmLauncher } from './slurm/slurm-launcher'
import { SupervisedRun } from './supervised-run'

export class Supervisor {
  /** By run: why its progress could not be recorded. Whoever marks it as interrupted takes it from here. */
  readonly lostRuns = new Map<string, unknown>()
  private readonly runs = new Map<string, SupervisedRun>()
  private readonly local: LocalLauncher
  private readonly slurm: SlurmLauncher
  private readonly whenSuspended: (() => void)[] = []
  private isSuspending = false

  constructor(
    private readonly workspace: Workspace,
    private readonly host: Host,
    private readonly troubles: Troubles,
  ) {
    const onNews = (): void => this.advance()
    this.local = new LocalLauncher(workspace, host, troubles, onNews)
    this.slurm = new SlurmLauncher(workspace, host, troubles, onNews)
  }

  get ids(): string[] {
    return [...this.runs.keys()]
  }

  /** Of the runs that end with this process. */
  get ownIds(): string[] {
    return this.ownRuns.map(({ id }) => id)
  }

  private get ownRuns(): SupervisedRun[] {
    return [...this.runs.values()].filter((run) => !this.launcherOf(run).outlivesService)
  }

  /** Runs that are new or resumed, or that go on although their owner has gone. */
  take(queued: readonly QueuedRun[], stopping: readonly string[] = []): void {
    const native = readNativeRecord(this.host.cache)
    for (const entry of queued) {
      const run = new SupervisedRun(this.workspace, this.troubles, native, entry)
      this.launcherOf(run).take(run)
      this.runs.set(run.id, run)
    }
    this.stop(stopping)
    this.advance()
    this.saveForecast()
  }

  stop(ids: readonly string[]): void {
    const runs = ids.flatMap((id) => this.runs.get(id) ?? []).filter(({ isStopping }) => !isStopping)
    for (const run of runs) {
      run.isStopping = true
      this.launcherOf(run).stop(run)
    }
    if (runs.length > 0) this.advance()
  }

  /** Stops the runs that end with this process, which keep their places in the queue. Resolves when their trainers are gone. */
  suspend(): Promise<void> {
    this.isSuspending = true
    for (const run of this.ownRuns) run.mustRecord(() => requestStop(this.workspace.db, run.id))
    this.stop(this.ownIds)
    return new Promise((resolve) => {
      this.whenSuspended.push(resolve)
      this.advance()
    })
  }

  async close(): Promise<void> {
    await Promise.all([this.suspend(), this.slurm.close()])
  }

  /** A short command would be gone before Slurm is first asked, and so never learn of a job that has ended. */
  askSlurm(): Promise<void> {
    return this.slurm.askAtOnce()
  }

  tick(): void {
    for (const [launcher, runs] of this.byLauncher()) launcher.poll(runs)
    this.endIdleRuns()
  }

  /** Starts what there is room for. Call when anything has changed, in any process. */
  advance(): void {
    for (const [launcher, runs] of this.byLauncher()) if (runs.length > 0) launcher.launch(runs)
    this.endIdleRuns()
  }

  saveForecast(): void {
    const { db } = this.workspace
    this.troubles.attempt('record the time left', () => {
      const times = this.byLauncher().flatMap(([launcher, runs]) => [...launcher.forecast(runs)])
      if (times.length > 0) db.write(() => times.forEach(([id, timeLeft]) => saveTimeLeft(db, id, timeLeft)))
    })
  }

  private launcherOf({ record }: SupervisedRun): FoldLauncher {
    return isOnSlurm(record.settings) ? this.slurm : this.local
  }

  private byLauncher(): [FoldLauncher, SupervisedRun[]][] {
    const runs = [...this.runs.values()]
    return [this.local, this.slurm].map((launcher) => [
      launcher,
      runs.filter((run) => this.launcherOf(run) === launcher),
    ])
  }

  private endIdleRuns(): void {
    for (const run of this.runs.values()) {
      if (!run.settle(this.isSuspending && !this.launcherOf(run).outlivesService)) continue
      this.runs.delete(run.id)
      if (run.lost) this.lostRuns.set(run.id, run.lost.cause)
    }
    if (this.whenSuspended.length === 0 || this.ownRuns.length > 0) return
    for (const resolve of this.whenSuspended.splice(0)) resolve()
  }
}
