// The queue of this process's runs: starts folds as there is room, stops them, and forecasts when each run will end.
import { noTiming, Pace, type Timing } from '#shared/scheduling/pace'
import { foldTitle } from '#shared/runs/run'
import { nextToStart, type Allowance, type Claim, type Placed } from '#shared/scheduling/schedule'
import { forecast, type Outlook } from '#shared/scheduling/time-left'
import type { Ending, Report, SavedCheckpoint } from '#shared/api/trainer'
import { workLeft } from '#shared/scheduling/work'
import { diskFullMessage, isDiskFull } from '../../files/disk'
import { trainerEnvironment, type NativeRecord } from '../../runtime/native'
import { readFolds, type StoredFold } from '../../store/tables/folds'
import { isPaused, queuedIds } from '../../store/tables/queue'
import { readRecord, type RunRecord } from '../../store/tables/records'
import { requestStop, saveTimeLeft } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import { setPruningThreshold } from './pruning'
import { checkpointsFrom, removeStrayFiles } from './checkpoints'
import { modelOf } from '../results/diagnostics'
import type { Host } from '../host'
import { jobFor } from './jobs'
import { Recorder } from './recorder'
import { guessSecondsPerSample } from '../planning/resources'
import { survive } from './survive'
import { failureFrom, TrainerProcess } from './local/trainer-process'

interface OwnRun {
  id: string
  record: RunRecord
  allowance: Allowance
  native: NativeRecord | null
  pace: Pace
  recorder: Recorder
  isStopping: boolean
}

interface QueuedFold extends Claim {
  of: OwnRun
  stored: StoredFold
  /** To go on from. */
  checkpoints: SavedCheckpoint[]
}

interface RunningFold extends Placed<QueuedFold> {
  trainer: TrainerProcess
  launchedAt: number
  /** It has taken up its checkpoint, so the fold's newest is the one to go on from. */
  hasStarted?: boolean
  isPausing?: boolean
  /** Both are absent until its first report of progress. `spent` includes the time before any resume. */
  step?: number
  spent?: number
  timing: Timing
}

/** A slow disk, for how long a trainer may take to fit its normalisation. */
const READ_BYTES_PER_SECOND = 2e8

const seconds = (): number => performance.now() / 1000

export class Supervisor {
  private readonly runs = new Map<string, OwnRun>()
  private readonly running = new Set<RunningFold>()
  private waiting: QueuedFold[] = []
  private whenIdle: (() => void)[] = []
  private isPaused = false
  private isClosing = false

  constructor(
    private readonly workspace: Workspace,
    private readonly host: Host,
  ) {}

  get ids(): string[] {
    return [...this.runs.keys()]
  }

  /** Takes each run's queued folds. `from` has, by fold, the checkpoints to go on from. */
  enqueue(
    native: NativeRecord | null,
    runs: readonly { id: string; from?: ReadonlyMap<number, SavedCheckpoint[]> }[],
  ): void {
    const { workspace } = this
    for (const { id, from } of runs) {
      const { runtime: allowance, ...record } = readRecord(workspace.db, id)
      const pace = new Pace(guessSecondsPerSample(allowance, modelOf(record), record.settings.train.batch))
      const run = { id, record, allowance, native, pace, recorder: new Recorder(workspace, id), isStopping: false }
      const queued = readFolds(workspace.db, id).filter(({ status }) => status === 'queued')
      this.runs.set(id, run)
      this.waiting.push(
        ...queued.map((stored) => ({
          run: id,
          allowance,
          of: run,
          stored,
          checkpoints: from?.get(stored.index) ?? [],
        })),
      )
    }
    this.obeyQueue()
    this.saveForecast()
  }

  /** Takes up the order and the pause that any process has put in the database. */
  obeyQueue(): void {
    if (this.runs.size === 0) return
    const { db } = this.workspace
    const wasPaused = this.isPaused
    this.isPaused = isPaused(db)
    for (const running of this.isPaused ? this.running : []) {
      if (!running.isPausing) running.trainer.stop()
      running.isPausing = true
    }
    if (this.isPaused && !wasPaused) survive(() => db.write(() => this.ids.forEach((id) => saveTimeLeft(db, id, null))))
    this.advance()
  }

  stop(ids: readonly string[]): void {
    const runs = new Set(ids.flatMap((id) => this.runs.get(id) ?? []).filter(({ isStopping }) => !isStopping))
    if (runs.size === 0) return
    for (const run of runs) run.isStopping = true
    this.waiting = this.waiting.filter(({ of }) => !runs.has(of))
    for (const { fold, trainer } of this.running) if (runs.has(fold.of)) trainer.stop()
    this.advance()
  }

  /** Resolves when every trainer is gone. */
  async stopAll(): Promise<void> {
    this.isClosing = true
    this.waiting = []
    for (const run of this.runs.values()) {
      run.isStopping = true
      survive(() => requestStop(this.workspace.db, run.id))
    }
    for (const { trainer } of this.running) trainer.stop()
    await new Promise<void>((resolve) => {
      this.whenIdle.push(resolve)
      this.advance()
    })
  }

  saveForecast(): void {
    if (this.isPaused) return
    const outlookOf = (
      { run, allowance, of: { pace, record }, stored, checkpoints }: QueuedFold,
      now?: RunningFold,
    ): Outlook => {
      const { train } = record.settings
      return {
        run,
        allowance,
        pace,
        work: workLeft(stored.sizes, train, now?.step ?? checkpoints.at(0)?.step ?? 0),
        startup:
          now?.step !== undefined ? 0 : Math.max(0, pace.startupSeconds - (now ? seconds() - now.launchedAt : 0)),
        allowed: Math.max(0, 60 * (train.minutes ?? Infinity) - (now?.spent ?? stored.seconds)),
        mayStopEarly: train.patience !== undefined,
      }
    }
    const running = [...this.running]
      .filter(({ fold }) => !fold.of.isStopping)
      .map((now) => ({ fold: outlookOf(now.fold, now), card: now.card }))
    const times = forecast(
      running,
      this.waiting.map((fold) => outlookOf(fold)),
      this.host.cores,
    )
    const { db } = this.workspace
    try {
      if (times.size > 0) db.write(() => times.forEach((timeLeft, id) => saveTimeLeft(db, id, timeLeft)))
    } catch (error) {
      // The folds will meet the full disk themselves, and say so.
      if (!isDiskFull(error)) throw error
    }
  }

  private sortWaiting(): void {
    const places = new Map(queuedIds(this.workspace.db).map((id, place) => [id, place]))
    const placeOf = ({ run }: QueuedFold): number => places.get(run) ?? places.size
    this.waiting.sort((a, b) => placeOf(a) - placeOf(b) || a.stored.index - b.stored.index)
  }

  private advance(): void {
    if (this.waiting.length > 1) survive(() => this.sortWaiting())
    for (let next; !this.isPaused && (next = nextToStart(this.waiting, [...this.running], this.host.cores));) {
      const { fold } = next
      this.waiting = this.waiting.filter((other) => other !== fold)
      try {
        this.start(next)
      } catch (error) {
        this.record(fold, failureFrom(error, 'The trainer could not be started'))
      }
    }
    const busy = new Set([...this.waiting, ...[...this.running].map(({ fold }) => fold)].map(({ of }) => of))
    for (const run of [...this.runs.values()].filter((candidate) => !busy.has(candidate))) {
      this.runs.delete(run.id)
      survive(() => run.recorder.runEnded(run.isStopping, this.isClosing))
    }
    if (this.runs.size === 0) for (const resolve of this.whenIdle.splice(0)) resolve()
  }

  private start({ fold, card }: Placed<QueuedFold>): void {
    const { workspace, host } = this
    const { of: run, stored, checkpoints } = fold
    const { settings, data } = run.record
    run.recorder.started(stored.index)
    removeStrayFiles(workspace, run.id, stored.index)
    setPruningThreshold(workspace.db, run.id, stored)
    const trainer = new TrainerProcess({
      launcher: host.launcher,
      title: `Foldwise trainer ${run.id} ${foldTitle(stored, settings.split.repeats)}`,
      env: trainerEnvironment(host.env, run.native?.installed ?? null, { threads: run.allowance.threads, card }),
      job: jobFor(workspace, run.id, stored, checkpoints, run.native),
      expectedSilence:
        run.pace.secondsFor(
          { trained: data.volumes ? settings.train.batch : Math.min(settings.train.batch, data.samples), evaluated: 0 },
          true,
        ) +
        (4 * data.samples * data.channels * data.length) / READ_BYTES_PER_SECOND,
      onReport: (report) => this.hear(running, report),
      onEnd: (ending) => {
        this.running.delete(running)
        if (ending.kind === 'stopped' && running.isPausing && !run.isStopping) this.putBack(running)
        else this.record(fold, ending)
        this.advance()
      },
    })
    const running: RunningFold = {
      fold,
      card,
      trainer,
      launchedAt: seconds(),
      timing: noTiming(),
    }
    this.running.add(running)
  }

  private hear(running: RunningFold, report: Report): void {
    const { of: run, stored } = running.fold
    run.recorder.report(stored.index, report)
    running.hasStarted ||= report.kind === 'started'
    if (report.kind !== 'progress') return
    if (running.step === undefined) run.pace.measureStartup(seconds() - running.launchedAt)
    run.pace.measure(running.timing, report.timing, this.running.size > 1)
    Object.assign(running, { step: report.step, spent: report.seconds, timing: report.timing })
  }

  private putBack({ fold, hasStarted, spent }: RunningFold): void {
    const { of: run, stored } = fold
    survive(() => {
      run.recorder.paused(stored.index, ![...this.running].some((other) => other.fold.of === run))
      const checkpoints = hasStarted ? checkpointsFrom(this.workspace, run.id, stored.index) : fold.checkpoints
      this.waiting.push({ ...fold, stored: { ...stored, seconds: spent ?? stored.seconds }, checkpoints })
    })
  }

  private record({ of: run, stored }: QueuedFold, ending: Ending): void {
    const isFull = ending.kind === 'failed' && ending.isDiskFull
    const reason = `${diskFullMessage(this.workspace.path)} Then resume the run; its earlier checkpoints are whole.`
    survive(() => run.recorder.ended(stored.index, isFull ? { kind: 'failed', reason } : ending))
    // The folds still waiting would only train until their first save.
    if (isFull) this.waiting = this.waiting.filter(({ of }) => of !== run)
  }
}
