// Runs folds as processes of this machine, in the queue's order, as its cores and cards have room.
import type { Ending } from '#shared/api/trainer'
import { sum } from '#shared/arrays'
import { isNetwork } from '#shared/experiment/network'
import { BLEND_STEPS } from '#shared/members/cost'
import { foldTitle } from '#shared/runs/run'
import { nextToStart, type Claim, type Placed } from '#shared/scheduling/schedule'
import { forecast, type TimeLeft } from '#shared/scheduling/time-left'
import { epochSize } from '#shared/scheduling/work'
import { trainerEnvironment } from '../../../runtime/native'
import { isPaused, queuedIds } from '../../../store/tables/queue'
import type { Workspace } from '../../../store/workspace'
import type { Host } from '../../host'
import type { Troubles } from '../../troubles'
import type { FoldLauncher } from '../fold-launcher'
import { failureFrom, type SupervisedFold, type SupervisedRun } from '../supervised-run'
import { OtherProcesses } from './other-processes'
import { TrainerProcess } from './trainer-process'

/** Without `own`, it is another process's. */
interface FoldClaim extends Claim {
  own?: { run: SupervisedRun; fold: SupervisedFold }
}

interface Training {
  run: SupervisedRun
  fold: SupervisedFold
  card: string | null
  trainer: TrainerProcess
  isPausing: boolean
}

/** A slow disk, for how long a trainer may take to fit its normalisation. */
const READ_BYTES_PER_SECOND = 2e8
const LOOK_AROUND_EVERY_MS = 1000

const claimOf = ({ id, record }: SupervisedRun): Claim => ({ run: id, allowance: record.runtime })

/** How long its trainer may be expected to be silent, at its start or in a step. */
function expectedSilenceOf({ record: { settings, data }, pace }: SupervisedRun, { sizes }: SupervisedFold): number {
  // A blend's longest call of a kernel is taken for a tenth of its work.
  const trained = isNetwork(settings) ? Math.min(settings.train.batch, epochSize(sizes)) : BLEND_STEPS / 10
  const step = pace.secondsFor({ trained, evaluated: 0 }, true)
  return step + (4 * data.samples * data.channels * data.length) / READ_BYTES_PER_SECOND
}

export class LocalLauncher implements FoldLauncher {
  readonly outlivesService = false
  private readonly trainings = new Set<Training>()
  private readonly others: OtherProcesses
  private isPaused = false
  private lookAroundAt = 0

  constructor(
    private readonly workspace: Workspace,
    private readonly host: Host,
    private readonly troubles: Troubles,
    private readonly onNews: () => void,
  ) {
    this.others = new OtherProcesses(workspace)
  }

  /** No trainer here outlives its process, so there is none to find. */
  take(): void {
    this.showLife()
  }

  /** Takes up the order and the pause that any process has put in the database. */
  launch(runs: readonly SupervisedRun[]): void {
    this.troubles.attempt('read the queue', () => {
      this.isPaused = isPaused(this.workspace.db)
      if (this.isPaused) this.pauseAll()
      else this.fillCores(runs)
    })
  }

  stop(run: SupervisedRun): void {
    for (const training of this.trainings) if (training.run === run) training.trainer.stop()
  }

  /** A process that has died or stands still leaves no word of it in the database. */
  poll(runs: readonly SupervisedRun[]): void {
    if (runs.length === 0 || performance.now() < this.lookAroundAt) return
    this.lookAroundAt = performance.now() + LOOK_AROUND_EVERY_MS
    this.showLife()
    this.others.countSecond()
    this.launch(runs)
  }

  forecast(runs: readonly SupervisedRun[]): Map<string, TimeLeft | null> {
    const unknown = new Map<string, TimeLeft | null>(runs.map(({ id }) => [id, null]))
    if (this.isPaused || runs.length === 0) return unknown
    const taken = sum(this.others.claims().running.map(({ fold }) => fold.allowance.threads))
    // Only the other process knows when it will give its cores back.
    const known = runs.filter((run) => !run.isStopping && (taken === 0 || run.running.length > 0))
    const running = [...this.trainings]
      .filter(({ run }) => !run.isStopping)
      .map(({ run, fold, card }) => ({ fold: run.outlookOf(fold, run.record.runtime), card }))
    const waiting = known.flatMap((run) => run.waiting.map((fold) => run.outlookOf(fold, run.record.runtime)))
    return new Map([...unknown, ...forecast(running, this.inQueueOrder(waiting), Math.max(1, this.host.cores - taken))])
  }

  private showLife(): void {
    this.troubles.attempt('tell other processes which cores it uses', () => this.workspace.owners.showLife())
  }

  private inQueueOrder<Fold extends Claim>(folds: readonly Fold[]): Fold[] {
    const places = new Map(queuedIds(this.workspace.db).map((id, place) => [id, place]))
    const placeOf = ({ run }: Claim): number => places.get(run) ?? places.size
    return folds.toSorted((a, b) => placeOf(a) - placeOf(b))
  }

  private pauseAll(): void {
    for (const training of this.trainings) {
      if (!training.isPausing) training.trainer.stop()
      training.isPausing = true
    }
  }

  /** Every process plays the whole queue by the same rules, starts its own folds, and leaves room for the others'. */
  private fillCores(runs: readonly SupervisedRun[]): void {
    const own = runs.flatMap((run) => run.waiting.map((fold): FoldClaim => ({ ...claimOf(run), own: { run, fold } })))
    if (own.length === 0) return
    const others = this.others.claims()
    const waiting = this.inQueueOrder<FoldClaim>([...own, ...others.waiting])
    const running: Placed<Claim>[] = [...this.trainings].map(({ run, card }) => ({ fold: claimOf(run), card }))
    running.push(...others.running)
    for (let next; (next = nextToStart(waiting, running, this.host.cores));) {
      const claim = next.fold
      waiting.splice(waiting.indexOf(claim), 1)
      if (!claim.own || this.start(claim.own.run, claim.own.fold, next.card)) running.push(next)
    }
  }

  /** Says whether it could. */
  private start(run: SupervisedRun, fold: SupervisedFold, card: string | null): boolean {
    const { host } = this
    const { runtime } = run.record
    // WebGPU's adapter is queued for as a card is, but CUDA does not know it.
    const placement = { threads: runtime.threads, card: runtime.backend === 'webgpu' ? null : card }
    // The failure of an earlier fold may have ended its wait.
    if (!run.waiting.includes(fold)) return false
    fold.isLaunched = true
    try {
      run.started(fold)
      const trainer = new TrainerProcess({
        launcher: host.launcher,
        title: `Foldwise trainer ${run.id} ${foldTitle(fold.index)}`,
        env: trainerEnvironment(host.env, run.native?.installed ?? null, placement),
        job: run.prepareJob(fold),
        expectedSilence: expectedSilenceOf(run, fold),
        onReport: (report) => run.hear(fold, report, this.trainings.size > 1),
        onEnd: (ending) => {
          this.trainings.delete(training)
          this.finish(run, fold, ending, training.isPausing)
          this.onNews()
        },
      })
      const training = { run, fold, card, trainer, isPausing: false }
      this.trainings.add(training)
      fold.launchedAt = performance.now()
      return true
    } catch (error) {
      this.finish(run, fold, failureFrom(error, 'The trainer could not be started'), false)
      return false
    }
  }

  private finish(run: SupervisedRun, fold: SupervisedFold, ending: Ending, wasPausing: boolean): void {
    const isPause = wasPausing && ending.kind === 'stopped' && !run.isStopping
    run.mustRecord(() => (isPause ? run.paused(fold, 'Paused') : run.ended(fold, ending)))
    run.mustRecord(() => run.release(fold))
  }
}
