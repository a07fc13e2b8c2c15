// One run on Slurm: records what its trainers have written, and what has become of their jobs.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { noTiming, Pace, type Timing } from '#shared/scheduling/pace'
import { isActive, type LogEntry, type Runtime } from '#shared/runs/run'
import { forecast, type Outlook, type TimeLeft } from '#shared/scheduling/time-left'
import { FOLD_FILES, type Ending, type SavedCheckpoint } from '#shared/api/trainer'
import { workLeft } from '#shared/scheduling/work'
import { diskFullMessage } from '../../../files/disk'
import { lastLinesOf } from '../../../process/exit'
import { taskKey, type TaskState } from '../../../process/slurm'
import { BEGINNING, Spool, type Spooled } from '../../../process/spool'
import type { NativeRecord } from '../../../runtime/native'
import {
  readFolds,
  readSubmission,
  saveSubmission,
  type StoredFold,
  type Submission,
} from '../../../store/tables/folds'
import { readRecord, type RunRecord } from '../../../store/tables/records'
import type { Workspace } from '../../../store/workspace'
import { setPruningThreshold } from '../pruning'
import { checkpointsFrom, removeStrayFiles } from '../checkpoints'
import { modelOf } from '../../results/diagnostics'
import { jobFor } from '../jobs'
import { Recorder } from '../recorder'
import { guessSecondsPerSample } from '../../planning/resources'
import { survive } from '../survive'
import { failureFrom, RESUME } from '../local/trainer-process'
import { isOver, isPastWaiting, verdictOn } from './verdict'

interface Task {
  fold: StoredFold
  submission: Submission
  spool: Spool
  timing?: Timing
}

const GIVEN_UP = 'Slurm has not confirmed the stop. If the job is still there, it ends by itself as soon as it runs.'

/** Reasons that say nothing which the user could act on. */
const USUAL_WAITS = /^(None|BeginTime|JobArrayTaskLimit|Cleaning|Prolog|)$/

export class ClusterRun {
  readonly record: RunRecord & { runtime: Runtime }
  isStopping = false
  private lastHeard = 0
  private readonly recorder: Recorder
  private readonly pace: Pace
  private readonly tasks = new Map<number, Task>()

  /** Takes up the folds that Slurm already has. `from` has, by fold, the checkpoints to use in place of the newest. */
  constructor(
    private readonly workspace: Workspace,
    readonly id: string,
    private readonly from: Map<number, SavedCheckpoint[]>,
  ) {
    const record = (this.record = readRecord(workspace.db, id))
    this.recorder = new Recorder(workspace, id)
    this.pace = new Pace(guessSecondsPerSample(record.runtime, modelOf(record), record.settings.train.batch))
    for (const fold of readFolds(workspace.db, id)) {
      const submission = readSubmission(workspace.db, id, fold.index)
      if (submission && isActive(fold.status)) this.follow(fold, submission)
    }
    const [first] = this.running
    this.recorder.at = Math.max(0, ...this.running.map(({ submission }) => submission.at ?? 0)) || Date.now()
    if (first) this.recorder.started(first.fold.index)
  }

  get submissions(): string[] {
    return [...new Set([...this.tasks.values()].map(({ submission }) => submission.name))]
  }

  private get running(): Task[] {
    return [...this.tasks.values()].filter(({ fold }) => fold.status === 'running')
  }

  /** The folds that Slurm should have, and does not. */
  waiting(): StoredFold[] {
    if (this.isStopping) return []
    return readFolds(this.workspace.db, this.id).filter(
      ({ index, status }) => status === 'queued' && !this.tasks.has(index),
    )
  }

  /** Writes their jobs, and says whether it could. The name is stored first, so no job is ever lost sight of. */
  prepare(name: string, waiting: readonly StoredFold[], native: NativeRecord | null): boolean {
    const { workspace, id, from } = this
    const tasks = waiting.map((fold) => this.follow(fold, { name, cursor: BEGINNING }))
    try {
      workspace.db.writeDurably(() => {
        for (const { fold, spool, submission } of tasks) {
          removeStrayFiles(workspace, id, fold.index)
          setPruningThreshold(workspace.db, id, fold)
          spool.create(
            jobFor(workspace, id, fold, from.get(fold.index) ?? checkpointsFrom(workspace, id, fold.index), native),
          )
          saveSubmission(workspace.db, id, fold.index, submission)
        }
      })
    } catch (error) {
      this.fail(name, failureFrom(error, 'Its job could not be written'))
      return false
    }
    for (const { index } of waiting) from.delete(index)
    return true
  }

  submitted(name: string, job: string): void {
    this.workspace.mustWrite(() => {
      for (const task of this.tasks.values()) if (task.submission.name === name) this.note(task, { isTaken: true })
      this.log('info', `Submitted to Slurm as job ${job}.`)
    })
  }

  log(level: LogEntry['level'], text: string): void {
    this.recorder.at = Date.now()
    this.recorder.log(null, level, text)
  }

  fail(name: string, ending: Ending): void {
    this.recorder.at = Date.now()
    for (const task of this.tasks.values()) if (task.submission.name === name) this.release(task, ending)
  }

  askToStop(): void {
    this.isStopping = true
    for (const task of this.tasks.values()) {
      if (task.submission.stopAskedAt === undefined) this.note(task, { stopAskedAt: Date.now() })
      task.spool.askToStop()
    }
  }

  /** Ends the folds whose stop neither Slurm nor their trainer has answered. Call after catching up. */
  giveUpOnSilent(): void {
    for (const task of this.isStopping ? [...this.tasks.values()] : []) {
      const { stopAskedAt = Date.now(), at = 0 } = task.submission
      const isTraining = task.fold.status === 'running'
      if (!isPastWaiting(Date.now() - Math.max(stopAskedAt, at), isTraining)) continue
      this.recorder.at = Date.now()
      this.recorder.log(task.fold.index, 'warning', GIVEN_UP)
      this.release(task, { kind: 'stopped' })
    }
  }

  /** Each piece is recorded in one transaction with the cursor, so nothing is recorded twice, whenever the service dies. */
  catchUp(): void {
    const { db, reserve } = this.workspace
    for (const task of this.tasks.values()) {
      for (
        let part;
        this.tasks.has(task.fold.index) && (part = task.spool.read(task.submission.cursor)).events.length > 0;
      ) {
        const { events, cursor } = part
        const submission = { ...task.submission }
        const take = (): void => {
          for (const event of events) this.hear(task, event)
          submission.hasSaved ||= events.some(({ kind }) => kind === 'checkpoint')
          submission.wasDismissed = events.at(-1)?.kind === 'dismissed'
          Object.assign(submission, { cursor, at: events.at(-1)?.at, overSince: undefined })
          saveSubmission(db, this.id, task.fold.index, submission)
        }
        // No job is judged until this is done, so on a full disk the run would never end.
        reserve.spendOn(() =>
          events.every(({ kind }) => kind === 'progress') ? db.write(take) : db.writeDurably(take),
        )
        task.submission = submission
        if (!isActive(task.fold.status)) this.release(task)
      }
    }
  }

  /** `states` must be from before the last catching up, and from after the named submissions were made. */
  judge(states: ReadonlyMap<string, TaskState>, names: ReadonlySet<string>): void {
    for (const task of [...this.tasks.values()].filter(({ submission }) => names.has(submission.name))) {
      const { fold, submission, spool } = task
      const state = states.get(taskKey(submission.name, fold.index))
      const output = join(this.workspace.foldFolder(this.id, fold.index), FOLD_FILES.output)
      const overSince = isOver(state) ? (submission.overSince ?? Date.now()) : undefined
      if (overSince !== submission.overSince) this.note(task, { overSince })
      const verdict = verdictOn(state, {
        isStopping: this.isStopping,
        isTaken: submission.isTaken ?? false,
        wasDismissed: submission.wasDismissed ?? false,
        hasBegun: spool.hasBegun,
        hasSaved: submission.hasSaved ?? false,
        hasYielded: fold.status === 'queued',
        overForMs: Date.now() - (overSince ?? Date.now()),
        lastOutput: () => (existsSync(output) ? lastLinesOf(readFileSync(output, 'utf8')) : ''),
      })
      this.recorder.at = Date.now()
      if (verdict === 'again') {
        if (fold.status === 'running') this.putBack(task)
        // A resume may have named an earlier checkpoint, which only the job remembers.
        if (!submission.hasSaved) survive(() => this.from.set(fold.index, spool.readJob().checkpoints))
        this.release(task)
      } else if (verdict) this.release(task, verdict)
      else if (state?.state === 'PENDING' && !USUAL_WAITS.test(state.reason) && state.reason !== submission.reason) {
        this.note(task, { reason: state.reason })
        this.recorder.log(fold.index, 'info', `Waits in Slurm's queue: ${state.reason}.`)
      }
    }
  }

  /** As if the folds that run now were all that Slurm will run at once. Nothing is known while they all wait. */
  timeLeft(): TimeLeft | null {
    const { running, pace, record, id } = this
    if (running.length === 0 || this.isStopping) return null
    const { train } = record.settings
    const outlookOf = ({ fold }: Task): Outlook => ({
      run: id,
      allowance: { parallel: running.length, threads: 1, cards: [] },
      pace,
      work: workLeft(fold.sizes, train, fold.steps),
      startup: fold.status === 'running' ? 0 : pace.startupSeconds,
      allowed: Math.max(0, 60 * (train.minutes ?? Infinity) - fold.seconds),
      mayStopEarly: train.patience !== undefined,
    })
    const waiting = [...this.tasks.values()].filter((task) => !running.includes(task))
    const placed = running.map((task) => ({ fold: outlookOf(task), card: null }))
    const found = forecast(placed, waiting.map(outlookOf), Infinity).get(id)
    return found ? { ...found, sure: found.sure && waiting.length === 0 } : null
  }

  /** Call when Slurm has none of its folds. */
  end(): void {
    this.recorder.at = Math.max(this.lastHeard, this.recorder.at ?? 0)
    this.recorder.runEnded(this.isStopping, false)
  }

  private follow(fold: StoredFold, submission: Submission): Task {
    const task = { fold, submission, spool: new Spool(this.workspace.foldFolder(this.id, fold.index), submission.name) }
    this.tasks.set(fold.index, task)
    return task
  }

  private note({ fold, submission }: Task, news: Partial<Submission>): void {
    const { workspace, id } = this
    workspace.mustWrite(() => saveSubmission(workspace.db, id, fold.index, Object.assign(submission, news)))
  }

  private hear(task: Task, event: Spooled): void {
    const { recorder } = this
    const { fold } = task
    this.lastHeard = Math.max(this.lastHeard, (recorder.at = event.at))
    if (event.kind === 'yielded') return this.putBack(task)
    if (event.kind === 'dismissed') return
    if (event.kind === 'finished' || event.kind === 'stopped' || event.kind === 'failed') {
      this.recordEnding(fold, event)
      fold.status = event.kind
      return
    }
    if (event.kind === 'started') {
      recorder.started(fold.index)
      Object.assign(fold, { status: 'running', steps: event.resumePoint.step, seconds: event.resumePoint.seconds })
      task.timing = undefined
    }
    recorder.report(fold.index, event)
    if (event.kind !== 'progress') return
    this.pace.measure(task.timing ?? noTiming(), (task.timing = event.timing), true)
    Object.assign(fold, { steps: event.step, seconds: event.seconds })
  }

  private recordEnding({ index }: StoredFold, ending: Ending): void {
    const reason = `${diskFullMessage(this.workspace.path)} ${RESUME}`
    this.recorder.ended(index, ending.kind === 'failed' && ending.isDiskFull ? { kind: 'failed', reason } : ending)
  }

  private putBack({ fold }: Task): void {
    fold.status = 'queued'
    this.recorder.paused(fold.index, this.running.length === 0, 'Gave its node back to Slurm')
  }

  private release({ fold, spool }: Task, ending?: Ending): void {
    const { workspace, id } = this
    workspace.mustWrite(() => {
      if (ending) this.recordEnding(fold, ending)
      saveSubmission(workspace.db, id, fold.index, null)
    })
    this.tasks.delete(fold.index)
    spool.remove()
    removeStrayFiles(workspace, id, fold.index)
  }
}
