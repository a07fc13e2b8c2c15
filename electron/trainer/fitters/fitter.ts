// A fold asks a fitter for a predictor. How that is found, by gradients or otherwise, is the fitter's business.
import type { FoldJob } from '#shared/api/trainer'
import type { ModelName } from '#shared/experiment/catalogue'
import type { EndReason } from '#shared/runs/run'
import type { OwnCode } from '../own/own-code'
import type { Predictor } from '../predictor'
import type { Reporter } from '../reporter'
import type { Task } from '../tasks/task'

export interface FoldData {
  job: FoldJob
  /** Gives the batches of the training and validation parts. A fitter must ask for no other. */
  task: Task
  own: OwnCode | undefined
}

export interface FitContext {
  /** To be told with `begin` where the work is taken up, and then of its progress and checkpoints. */
  reporter: Reporter
  stop: AbortSignal
}

export interface Fitted {
  predictor: Predictor
  endedBy: EndReason
  /** The step whose weights the predictor has. */
  selectedStep: number
}

export interface Fitter {
  fits(model: ModelName): boolean
  /** Gives nothing if it is stopped, once it has saved what a resume needs. */
  fit(fold: FoldData, context: FitContext): Promise<Fitted | undefined>
}
