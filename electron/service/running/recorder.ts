// Turns what happens to one run's folds into rows of the database.
import type { Ending, FoldResult, LoggedPoints, Report, ResumePoint } from '#shared/api/trainer'
import { keysOf } from '#shared/arrays'
import { hasSlurmGpus } from '#shared/experiment/machine'
import { isNetwork } from '#shared/experiment/network'
import type { Settings } from '#shared/experiment/schema'
import { formatDuration, formatScore, listSome, plural } from '#shared/format'
import type { BlendSoFar } from '#shared/members/results'
import { checkpointName } from '#shared/runs/checkpoints'
import { SERIES } from '#shared/runs/curves'
import { describeFailures } from '#shared/runs/describe'
import { checkpointsKeptBy } from '#shared/runs/retention'
import { foldTitle, type Engine, type LogEntry, type Status } from '#shared/runs/run'
import { metricsFor, metricWords, type Metrics } from '#shared/scores/metrics'
import { metricsOf } from '#shared/scores/scoring'
import type { Db } from '../../store/database'
import * as folds from '../../store/tables/folds'
import { cutHistograms, saveHistograms } from '../../store/tables/histograms'
import { addLogEntry } from '../../store/tables/log'
import { leaveQueue, queuedIds } from '../../store/tables/queue'
import { addWarning, readRecord, saveRuntime } from '../../store/tables/records'
import * as runs from '../../store/tables/runs'
import { appendPoints, cutSeries } from '../../store/tables/series'
import type { Workspace } from '../../store/workspace'
import { sparklineOf } from '../results/curves'
import { reportedScores } from '../results/results'
import { progressOfAll } from '../results/totals'
import { addCheckpoint, dropCheckpoints, goBackTo } from './checkpoints'
import { isBeingReplaced, settleResults } from './settling'

const SPARKLINE_EVERY_MS = 5000

function verdictOn(all: readonly folds.StoredFold[], wasStopped: boolean): [Status, string | null] {
  if (all.every(({ status }) => status === 'finished')) return ['finished', null]
  const failures = describeFailures(all)
  return [failures && !wasStopped ? 'failed' : 'stopped', failures]
}

export class Recorder {
  /** For events that are heard late: when they happened. Otherwise the clocks are read. */
  at: number | undefined
  private readonly db: Db
  private readonly settings: Settings
  private folds: folds.StoredFold[]
  private sparklineAt = 0
  private timedUntil: number | undefined

  constructor(
    private readonly workspace: Workspace,
    private readonly run: string,
  ) {
    this.db = workspace.db
    this.settings = readRecord(this.db, run).settings
    this.folds = folds.readFolds(this.db, run)
  }

  started(index: number): void {
    this.timedUntil ??= this.at ?? performance.now()
    this.db.write(() => {
      runs.markRunning(this.db, this.run, this.at)
      folds.saveFoldState(this.db, this.run, index, { status: 'running' })
    })
  }

  report(index: number, report: Report): void {
    const { workspace, db, run } = this
    switch (report.kind) {
      case 'started':
        return goBackTo(workspace, run, index, report.resumePoint, (wasAside) => {
          this.saveEngine(index, report.engine)
          this.rewind(index, report.resumePoint, wasAside)
        })
      case 'checkpoint':
        return addCheckpoint(
          workspace,
          run,
          index,
          report.checkpoint,
          report.bestStep,
          checkpointsKeptBy(this.settings),
        )
      case 'progress':
        return db.write(() => this.saveProgress(index, report))
      case 'histograms':
        return db.write(() => saveHistograms(db, run, index, report.weights))
      case 'members':
        return db.write(() => this.saveMembers(index, report.soFar))
      case 'log':
        return this.log(index, report.level, report.text)
    }
  }

  ended(index: number, ending: Ending): void {
    if (ending.kind === 'finished') return this.finished(index, ending.result)
    const { db, run } = this
    this.workspace.mustWrite(() => {
      const error = ending.kind === 'failed' ? ending.reason : undefined
      folds.saveFoldState(db, run, index, { status: ending.kind, error })
      this.log(index, error ? 'error' : 'info', error ?? `Stopped ${this.howFar(index)}.`)
    })
  }

  /** For a fold that has saved and is back in a queue. `isLast`: no other fold of the run is going. */
  paused(index: number, isLast: boolean, cause: string): void {
    this.workspace.mustWrite(() => {
      folds.saveFoldState(this.db, this.run, index, { status: 'queued' })
      this.log(index, 'info', `${cause} ${this.howFar(index)}.`)
      if (!isLast) return
      runs.markQueued(this.db, this.run)
      this.timedUntil = undefined
    })
  }

  /** Call when no fold is running or will start. A run that is only stopped because Foldwise closes stays in the queue. */
  runEnded(wasStopped: boolean, isClosing: boolean): void {
    const { db, run } = this
    this.workspace.mustWrite(() => {
      settleResults(this.workspace, run)
      folds.endActiveFolds(db, run, 'stopped')
      const [status, error] = verdictOn(folds.readFolds(db, run), wasStopped)
      this.saveTotals()
      this.saveSparkline()
      runs.markEnded(db, run, status, error, this.at)
      if (!isClosing || status !== 'stopped') leaveQueue(db, run)
      const ending = `The run ${status === 'stopped' ? 'was stopped' : status}.`
      const text = queuedIds(db).includes(run) ? 'Foldwise closed, so the run is held in the queue.' : ending
      this.log(null, status === 'failed' ? 'error' : 'info', text)
    })
  }

  log(index: number | null, level: LogEntry['level'], text: string): void {
    addLogEntry(this.db, this.run, index, level, text, this.at)
  }

  private howFar(index: number): string {
    const { steps, totalSteps } = this.folds[index]
    return isNetwork(this.settings) ? `after ${plural(steps, 'step')}` : `at ${Math.floor((100 * steps) / totalSteps)}%`
  }

  private scoreWords(metrics: Metrics): string {
    const [metric] = metricsFor(this.settings)
    return `${metricWords(metric)} ${formatScore(metrics[metric])}`
  }

  private saveMembers(index: number, soFar: BlendSoFar): void {
    folds.saveSoFar(this.db, this.run, index, soFar)
    const { name, seconds, validation } = soFar.members[soFar.members.length - 1]
    this.log(index, 'info', `${name} took ${formatDuration(seconds)}, and has inner ${this.scoreWords(validation)}.`)
  }

  /** Once any fold has fallen back to a slower path, the record keeps saying so. */
  private saveEngine(index: number, engine: Engine): void {
    const { runtime } = readRecord(this.db, this.run)
    const lostGpu = (runtime.cards.length > 0 || hasSlurmGpus(this.settings)) && engine.device === 'cpu'
    const library = engine.backend === 'webgpu' ? 'WebGPU' : 'TensorFlow'
    const notice =
      engine.notice ??
      (lostGpu ? `${library} could not use the GPU, so training runs on the CPU. "doctor" may say why.` : null)
    if (notice && notice !== runtime.notice) this.log(index, 'warning', notice)
    if (notice || !runtime.notice) saveRuntime(this.db, this.run, { ...runtime, ...engine, notice })
  }

  /** What was recorded beyond the trainer's resume point is about to be done again. */
  private rewind(fold: number, { step, seconds, seriesEnds, bestStep, damaged }: ResumePoint, wasAside: boolean): void {
    const { db, run } = this
    for (const series of SERIES) cutSeries(db, { run, series, fold }, seriesEnds[series] ?? 0)
    cutHistograms(db, run, fold, step)
    folds.saveBestStep(db, run, fold, bestStep)
    folds.saveSoFar(db, run, fold, null)
    this.saveProgress(fold, { step, seconds, points: {} })
    this.log(
      fold,
      'info',
      step > 0 ? `Going on from ${isNetwork(this.settings) ? checkpointName(step) : 'its checkpoint'}.` : 'Started.',
    )

    const warn = (code: string, text: string): void =>
      addWarning(db, run, {
        code,
        message: `${foldTitle(fold)}: ${text}`,
      })
    if (wasAside) {
      warn(
        'curves-incomplete',
        `the curves that led to ${checkpointName(step)} were replaced when the fold went back, so up to there they are not its own.`,
      )
    }
    if (damaged.length === 0) return
    const names = listSome(damaged.map((checkpoint) => checkpointName(checkpoint.step)))
    const instead = step > 0 ? `went back to ${checkpointName(step)}` : 'started again from the beginning'
    warn(
      'damaged-checkpoint',
      `checkpoint ${names} is damaged or missing, so training ${instead}. Only time was lost, but check the disk.`,
    )
  }

  private finished(index: number, result: FoldResult): void {
    const { workspace, db, run } = this
    const replaces = folds.readFolds(db, run).some(isBeingReplaced)
    // Once files of an earlier result have been replaced, the new one must be on record whatever happens.
    if (replaces) workspace.mustWriteDurably(() => this.saveResult(index, result))
    workspace.mustWrite(() => {
      if (!replaces) this.saveResult(index, result)
      settleResults(workspace, run)
    })
    if (!isNetwork(this.settings)) dropCheckpoints(workspace, run, index)
    this.folds = folds.readFolds(db, run)
  }

  private saveResult(index: number, result: FoldResult): void {
    const { db, run } = this
    folds.finishFold(db, run, index, result)
    const scores = reportedScores(result)
    const score = scores && this.scoreWords(metricsOf(this.settings, scores))
    if (!isNetwork(this.settings)) {
      const limited =
        result.endedBy === 'time limit' ? ', without the members that the time limit left no room for' : ''
      return this.log(index, 'info', `Fitted${limited}.${score ? ` It has ${score}.` : ''}`)
    }
    if (this.settings.train.select !== 'last') folds.saveBestStep(db, run, index, result.selectedStep)
    this.log(
      index,
      'info',
      `Ended by ${result.endedBy} ${this.howFar(index)}. The weights of step ${result.selectedStep} ${score ? `have ${score}` : 'are kept'}.`,
    )
  }

  private saveProgress(
    fold: number,
    { step, seconds, points }: { step: number; seconds: number; points: LoggedPoints },
  ): void {
    const { db, run } = this
    folds.saveFoldProgress(db, run, Object.assign(this.folds[fold], { steps: step, seconds }))
    for (const series of keysOf(points as Required<LoggedPoints>)) {
      appendPoints(db, { run, series, fold }, points[series] ?? [])
    }
    this.saveTotals()
    if (Date.now() - this.sparklineAt > SPARKLINE_EVERY_MS) this.saveSparkline()
  }

  private saveTotals(): void {
    const now = Math.max(this.at ?? performance.now(), this.timedUntil ?? 0)
    runs.saveProgress(
      this.db,
      this.run,
      progressOfAll(this.folds, this.settings),
      (now - (this.timedUntil ?? now)) / 1000,
    )
    this.timedUntil &&= now
  }

  private saveSparkline(): void {
    runs.saveSparkline(this.db, this.run, sparklineOf(this.db, this.run))
    this.sparklineAt = Date.now()
  }
}
