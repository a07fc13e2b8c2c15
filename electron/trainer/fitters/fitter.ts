// A fold asks a fitter for a model. How that is found, by gradients or otherwise, is the fitter's business.
import type { FoldJob, ScoredPart } from '#shared/api/trainer'
import type { Settings } from '#shared/experiment/schema'
import type { FoldMember } from '#shared/members/results'
import type { EndReason } from '#shared/runs/run'
import type { Scores } from '#shared/scores/scores'
import type { PreprocessStep } from '../../datasets/signals/preprocess'
import type { NamedTensor } from '../../files/safetensors'
import type { Later } from '../engine/learner'
import type { Reporter } from '../reporter'

export interface FitContext {
  /** To be told with `begin` where the work is taken up, and then of its progress and checkpoints. */
  reporter: Reporter
  stop: AbortSignal
}

/** A model for which every choice has been made, on the training and validation parts alone. */
export interface Fitted {
  endedBy: EndReason
  /** The step whose weights it has. */
  selectedStep: number
  preprocessing: PreprocessStep[]
  /** The probability from which it predicts the positive class. */
  threshold?: number
  /** Of a blend. */
  members?: FoldMember[]
  /** Of `heldOut` and `test` it also saves the predictions. Gives nothing if the part is empty, or if it is stopped. */
  score(part: ScoredPart | 'inner'): Promise<Scores | undefined>
  weights(): Later<NamedTensor[]>
}

export interface Fitter {
  fits(settings: Settings): boolean
  /** Gives nothing if it is stopped, once it has saved what a resume needs. */
  fit(job: FoldJob, context: FitContext): Promise<Fitted | undefined>
}
