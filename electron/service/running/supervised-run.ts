// One run while this process looks after it: the state of its folds, and the record of all that happens to them.
import type { Ending, FoldJob, Report, SavedCheckpoint } from '#shared/api/trainer'
import { messageOf } from '#shared/errors'
import { isNetwork } from '#shared/experiment/network'
import type { RunRecord, Runtime } from '#shared/runs/record'
import { isActive, type LogEntry } from '#shared/runs/run'
import { noTiming, Pace, type Timing } from '#shared/scheduling/pace'
import type { Allowance } from '#shared/scheduling/schedule'
import type { Outlook } from '#shared/scheduling/time-left'
import { workLeftOf } from '#shared/scheduling/work'
import { diskFullMessage, isDiskFull } from '../../files/disk'
import type { NativeRecord } from '../../runtime/native'
import { readFolds, type StoredFold } from '../../store/tables/folds'
import { readRecord } from '../../store/tables/records'
import type { Workspace } from '../../store/workspace'
import { guessSecondsPerSample, guessSecondsPerStep } from '../planning/resources'
import { modelOf } from '../results/diagnostics'
import type { Troubles } from '../troubles'
import { checkpointsFrom, removeStrayFiles } from './checkpoints'
import { jobFor } from './jobs'
import { setPruningThreshold } from './pruning'
import type { QueuedRun } from './queued-run'
import { Recorder } from './recorder'

export const RESUME = 'Resume the run to go on from its last checkpoint.'

const MOST_TRIES = 5
const RETRY_AFTER_MS = 1000

export const failureFrom = (error: unknown, what: string): Ending => ({
  kind: 'failed',
  reason: `${what}: ${messageOf(error)}`,
  isDiskFull: isDiskFull(error),
})

export interface SupervisedFold extends StoredFold {
  /** A launcher has it. */
  isLaunched: boolean
  /** To go on from, in place of the fold's newest. */
  checkpoints?: SavedCheckpoint[]
  /** By `performance.now`, for a trainer that starts at once. */
  launchedAt?: number
  /** Absent until its trainer's first report of progress. */
  timing?: Timing
}

export class SupervisedRun {
  readonly id: string
  readonly record: RunRecord & { runtime: Runtime }
  readonly pace: Pace
  isStopping = false
  /** Why something could not be recorded however often it was tried. The run then ends as interrupted. */
  lost: { cause: unknown } | undefined
  private readonly recorder: Recorder
  /** Those that have not ended. */
  private readonly open: Set<SupervisedFold>
  private readonly unrecorded: (() => void)[] = []
  private tries = 0
  private retryAt = 0
  private isEnding = false
  private latestAt: number | undefined

  constructor(
    private readonly workspace: Workspace,
    private readonly troubles: Troubles,
    readonly native: NativeRecord | null,
    { id, from }: QueuedRun,
  ) {
    const record = readRecord(workspace.db, id)
    this.id = id
    this.record = record
    this.recorder = new Recorder(workspace, id)
    const all = readFolds(workspace.db, id)
    const { settings, runtime } = record
    const model = modelOf(record)
    this.pace = new Pace(
      model && isNetwork(settings)
        ? guessSecondsPerSample(runtime, model, settings.train.batch)
        : guessSecondsPerStep(record, runtime, all[0].sizes),
    )
    const active = all.filter(({ status }) => isActive(status))
    this.open = new Set(active.map((fold) => ({ ...fold, isLaunched: false, checkpoints: from?.get(fold.index) })))
  }

  get folds(): SupervisedFold[] {
    return [...this.open]
  }

  get waiting(): SupervisedFold[] {
    if (this.isStopping || this.lost) return []
    return this.folds.filter(({ isLaunched, status }) => !isLaunched && status === 'queued')
  }

  get running(): SupervisedFold[] {
    return this.folds.filter(({ isLaunched, status }) => isLaunched && status === 'running')
  }

  /** For events that are heard late: those that follow happened then. */
  setClock(at: number): void {
    this.recorder.at = at
    this.latestAt = Math.max(this.latestAt ?? at, at)
  }

  log(fold: SupervisedFold | null, level: LogEntry['level'], text: string): void {
    this.recorder.log(fold?.index ?? null, level, text)
  }

  /** Call only while the fold has no trainer. */
  prepareJob(fold: SupervisedFold): FoldJob {
    const { workspace, id } = this
    removeStrayFiles(workspace, id, fold.index)
    setPruningThreshold(workspace.db, id, fold)
    return jobFor(workspace, id, fold, fold.checkpoints ?? checkpointsFrom(workspace, id, fold.index), this.native)
  }

  started(fold: SupervisedFold): void {
    this.recorder.started(fold.index)
    fold.status = 'running'
    fold.timing = undefined
  }

  /** `isCrowded`: other trainers share its machine. */
  hear(fold: SupervisedFold, report: Report, isCrowded: boolean): void {
    this.recorder.report(fold.index, report)
    if (report.kind === 'started') {
      // It has taken up its checkpoint, so from now on the newest is the one to go on from.
      fold.checkpoints = undefined
      fold.steps = report.resumePoint.step
      fold.seconds = report.resumePoint.seconds
    } else if (report.kind === 'progress') {
      if (!fold.timing && fold.launchedAt !== undefined) {
        this.pace.measureStartup((performance.now() - fold.launchedAt) / 1000)
      }
      this.pace.measure(fold.timing ?? noTiming(), report.timing, isCrowded)
      fold.timing = report.timing
      fold.steps = report.step
      fold.seconds = report.seconds
    }
  }

  /** For a fold that has saved, and is to go on later. */
  paused(fold: SupervisedFold, cause: string): void {
    const isLast = this.running.every((other) => other === fold)
    this.recorder.paused(fold.index, isLast, cause)
    fold.status = 'queued'
    fold.timing = undefined
    fold.launchedAt = undefined
  }

  ended(fold: SupervisedFold, ending: Ending): void {
    const isFull = ending.kind === 'failed' && ending.isDiskFull
    // The folds still waiting would only train until their first save.
    if (isFull) for (const other of this.waiting) this.open.delete(other)
    const reason = `${diskFullMessage(this.workspace.path)} Then resume the run; its earlier checkpoints are whole.`
    this.recorder.ended(fold.index, isFull ? { kind: 'failed', reason } : ending)
    fold.status = ending.kind
  }

  /** Its launcher has done with it. Unless it has ended, it waits again. */
  release(fold: SupervisedFold): void {
    fold.isLaunched = false
    if (fold.status !== 'queued') this.open.delete(fold)
  }

  outlookOf(fold: SupervisedFold, allowance: Allowance): Outlook {
    const { train } = this.record.settings
    const step = fold.checkpoints ? (fold.checkpoints.at(0)?.step ?? 0) : fold.steps
    const startingFor = (performance.now() - (fold.launchedAt ?? Infinity)) / 1000
    return {
      run: this.id,
      allowance,
      pace: this.pace,
      work: workLeftOf(fold.sizes, this.record.settings, step),
      startup: fold.timing ? 0 : Math.max(0, this.pace.startupSeconds - Math.max(0, startingFor)),
      allowed: Math.max(0, 60 * (train.minutes ?? Infinity) - fold.seconds),
      mayStopEarly: train.patience !== undefined,
    }
  }

  /** For news that nobody will bring again. If it cannot be recorded now, it is tried again, before any later news. */
  mustRecord(work: () => void): void {
    this.unrecorded.push(work)
    this.recordBacklog()
  }

  /** Records the run's end if it is due, and says whether there is no more to do. */
  settle(isClosing: boolean): boolean {
    this.recordBacklog()
    const isIdle = (): boolean => this.unrecorded.length === 0 && !this.folds.some(({ isLaunched }) => isLaunched)
    if (!isIdle() || this.waiting.length > 0) return false
    if (!this.isEnding && !this.lost) {
      this.isEnding = true
      this.recorder.at = this.latestAt
      this.mustRecord(() => this.recorder.runEnded(this.isStopping, isClosing))
    }
    return isIdle()
  }

  private recordBacklog(): void {
    const chore = `record the progress of run ${this.id}`
    while (this.unrecorded.length > 0 && performance.now() >= this.retryAt) {
      try {
        this.unrecorded[0]()
        if (!this.lost) this.troubles.resolve(chore)
      } catch (cause) {
        this.troubles.report(chore, cause)
        if (++this.tries < MOST_TRIES && !this.lost) {
          this.retryAt = performance.now() + RETRY_AFTER_MS
          return
        }
        this.lost ??= { cause }
      }
      this.tries = 0
      this.unrecorded.shift()
    }
  }
}
