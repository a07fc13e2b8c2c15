import type { TimeLeft } from '#shared/scheduling/time-left'
import type { SupervisedRun } from './supervised-run'

/**
 * Where folds run: all that this machine and Slurm differ in. A launcher starts trainers, and passes on to their run
 * what they say and what becomes of them. `runs` are always all the runs that are its own.
 */
export interface FoldLauncher {
  /** Whether its trainers go on when the service ends, so that another process can take their runs over. */
  readonly outlivesService: boolean
  /** Finds the trainers that a run has already. */
  take(run: SupervisedRun): void
  /** Starts those waiting folds that it has room for. */
  launch(runs: readonly SupervisedRun[]): void
  /** Asks the run's trainers to save and end. */
  stop(run: SupervisedRun): void
  /** Called ten times a second, for what it must go and look for. */
  poll(runs: readonly SupervisedRun[]): void
  /** By run. Null where it cannot tell. */
  forecast(runs: readonly SupervisedRun[]): Map<string, TimeLeft | null>
}
