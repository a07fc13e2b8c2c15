// The folds of one run that Slurm has: passes on what their trainers have written, and what has become of their jobs.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { FOLD_FILES, type Ending } from '#shared/api/trainer'
import { isActive, type LogEntry } from '#shared/runs/run'
import { lastLinesOf } from '../../../process/exit'
import { taskKey, type TaskState } from '../../../process/slurm'
import { BEGINNING, Spool, type Spooled } from '../../../process/spool'
import { readSubmission, saveSubmission, type Submission } from '../../../store/tables/folds'
import type { Workspace } from '../../../store/workspace'
import { removeStrayFiles } from '../checkpoints'
import { failureFrom, type SupervisedFold, type SupervisedRun } from '../supervised-run'
import { isOver, isPastWaiting, verdictOn } from './verdict'

interface Task {
  fold: SupervisedFold
  submission: Submission
  spool: Spool
  /** Its spool has the file that asks for a stop. */
  isAskedToStop?: boolean
}

const GIVEN_UP = 'Slurm has not confirmed the stop. If the job is still there, it ends by itself as soon as it runs.'
const YIELDED = 'Gave its node back to Slurm'

/** Reasons that say nothing which the user could act on. */
const USUAL_WAITS = /^(None|BeginTime|JobArrayTaskLimit|Cleaning|Prolog|)$/

/** What it fails to record stays in the spools and with Slurm, so any of its methods may throw and be called again. */
export class SlurmTasks {
  private readonly tasks = new Set<Task>()

  /** Takes up the folds that Slurm already has. */
  constructor(
    private readonly workspace: Workspace,
    readonly run: SupervisedRun,
  ) {
    for (const fold of run.folds) {
      const submission = readSubmission(workspace.db, run.id, fold.index)
      if (submission) this.follow(fold, submission)
    }
    const running = [...this.tasks].filter(({ fold }) => fold.status === 'running')
    run.setClock(Math.max(0, ...running.map(({ submission }) => submission.at ?? 0)) || Date.now())
    if (running.length > 0) run.started(running[0].fold)
  }

  get submissions(): string[] {
    return [...new Set([...this.tasks].map(({ submission }) => submission.name))]
  }

  /** Writes their jobs, and says whether it could. The name is stored first, so no job is ever lost sight of. */
  prepare(name: string, folds: readonly SupervisedFold[]): boolean {
    const { workspace, run } = this
    const tasks = folds.map((fold) => this.follow(fold, { name, cursor: BEGINNING }))
    try {
      workspace.db.writeDurably(() => {
        for (const { fold, spool, submission } of tasks) {
          spool.create(run.prepareJob(fold))
          saveSubmission(workspace.db, run.id, fold.index, submission)
        }
      })
      return true
    } catch (error) {
      this.fail(name, failureFrom(error, 'Its job could not be written'))
      return false
    }
  }

  submitted(name: string, job: string): void {
    this.workspace.mustWrite(() => {
      for (const task of this.tasksOf(name)) this.note(task, { isTaken: true })
      this.log('info', `Submitted to Slurm as job ${job}.`)
    })
  }

  log(level: LogEntry['level'], text: string, fold: SupervisedFold | null = null): void {
    this.run.setClock(Date.now())
    this.run.log(fold, level, text)
  }

  fail(name: string, ending: Ending): void {
    this.run.setClock(Date.now())
    for (const task of this.tasksOf(name)) this.release(task, ending)
  }

  askToStop(): void {
    for (const task of [...this.tasks].filter(({ isAskedToStop }) => !isAskedToStop)) {
      if (task.submission.stopAskedAt === undefined) this.note(task, { stopAskedAt: Date.now() })
      task.spool.askToStop()
      task.isAskedToStop = true
    }
  }

  /** Ends the folds whose stop neither Slurm nor their trainer has answered. Call after catching up. */
  giveUpOnSilent(): void {
    for (const task of this.tasks) {
      const { stopAskedAt = Date.now(), at = 0 } = task.submission
      if (!isPastWaiting(Date.now() - Math.max(stopAskedAt, at), task.fold.status === 'running')) continue
      this.log('warning', GIVEN_UP, task.fold)
      this.release(task, { kind: 'stopped' })
    }
  }

  catchUp(): void {
    for (const task of this.tasks) {
      while (this.readOn(task) && isActive(task.fold.status));
      if (!isActive(task.fold.status)) this.release(task)
    }
  }

  /** `states` must be from before the last catching up, and from after the named submissions were made. */
  judge(states: ReadonlyMap<string, TaskState>, names: ReadonlySet<string>): void {
    for (const task of [...this.tasks].filter(({ submission }) => names.has(submission.name))) {
      const { fold, submission, spool } = task
      const state = states.get(taskKey(submission.name, fold.index))
      const output = join(this.workspace.foldFolder(this.run.id, fold.index), FOLD_FILES.output)
      const overSince = isOver(state) ? (submission.overSince ?? Date.now()) : undefined
      if (overSince !== submission.overSince) this.note(task, { overSince })
      const verdict = verdictOn(state, {
        isStopping: this.run.isStopping,
        isTaken: submission.isTaken ?? false,
        wasDismissed: submission.wasDismissed ?? false,
        hasBegun: spool.hasBegun,
        hasSaved: submission.hasSaved ?? false,
        hasYielded: fold.status === 'queued',
        overForMs: Date.now() - (overSince ?? Date.now()),
        lastOutput: () => (existsSync(output) ? lastLinesOf(readFileSync(output, 'utf8')) : ''),
      })
      this.run.setClock(Date.now())
      if (verdict === 'again') this.takeBack(task)
      else if (verdict) this.release(task, verdict)
      else if (state?.state === 'PENDING' && !USUAL_WAITS.test(state.reason) && state.reason !== submission.reason) {
        this.note(task, { reason: state.reason })
        this.log('info', `Waits in Slurm's queue: ${state.reason}.`, fold)
      }
    }
  }

  private tasksOf(name: string): Task[] {
    return [...this.tasks].filter(({ submission }) => submission.name === name)
  }

  private follow(fold: SupervisedFold, submission: Submission): Task {
    const spool = new Spool(this.workspace.foldFolder(this.run.id, fold.index), submission.name)
    const task = { fold, submission, spool }
    fold.isLaunched = true
    this.tasks.add(task)
    return task
  }

  private note({ fold, submission }: Task, news: Partial<Submission>): void {
    const { workspace, run } = this
    workspace.mustWrite(() => saveSubmission(workspace.db, run.id, fold.index, Object.assign(submission, news)))
  }

  /**
   * Says whether the spool had more. Each piece is recorded in one transaction with the cursor, so nothing is recorded
   * twice, whenever the service dies.
   */
  private readOn(task: Task): boolean {
    const { db, reserve } = this.workspace
    const { fold } = task
    const { events, cursor } = task.spool.read(task.submission.cursor)
    const last = events.at(-1)
    if (!last) return false
    const submission: Submission = {
      ...task.submission,
      cursor,
      at: last.at,
      overSince: undefined,
      hasSaved: (task.submission.hasSaved ?? false) || events.some(({ kind }) => kind === 'checkpoint'),
      wasDismissed: last.kind === 'dismissed',
    }
    const take = (): void => {
      for (const event of events) this.hear(fold, event)
      saveSubmission(db, this.run.id, fold.index, submission)
    }
    const { status } = fold
    try {
      // No job is judged until this is done, so on a full disk the run would never end.
      reserve.spendOn(() => (events.every(({ kind }) => kind === 'progress') ? db.write(take) : db.writeDurably(take)))
    } catch (error) {
      fold.status = status
      throw error
    }
    task.submission = submission
    return true
  }

  private hear(fold: SupervisedFold, event: Spooled): void {
    const { run } = this
    run.setClock(event.at)
    if (event.kind === 'dismissed') return
    if (event.kind === 'yielded') return run.paused(fold, YIELDED)
    if (event.kind === 'finished' || event.kind === 'stopped' || event.kind === 'failed') return run.ended(fold, event)
    if (event.kind === 'started') run.started(fold)
    run.hear(fold, event, true)
  }

  /** To be submitted again. */
  private takeBack(task: Task): void {
    const { fold, submission, spool } = task
    if (fold.status === 'running') this.run.paused(fold, YIELDED)
    // A resume may have named an earlier checkpoint, which only the job remembers.
    fold.checkpoints = submission.hasSaved || spool.isGivenUp ? undefined : spool.readJob().checkpoints
    this.release(task)
  }

  private release(task: Task, ending?: Ending): void {
    const { workspace, run } = this
    const { fold, spool } = task
    const { status } = fold
    try {
      workspace.mustWrite(() => {
        if (ending) run.ended(fold, ending)
        saveSubmission(workspace.db, run.id, fold.index, null)
      })
    } catch (error) {
      fold.status = status
      throw error
    }
    this.tasks.delete(task)
    run.release(fold)
    spool.remove()
    removeStrayFiles(workspace, run.id, fold.index)
  }
}
