// What a blend needs of each model in it.
import type { FoldJob } from '#shared/api/trainer'
import type { Arrays, OptimizerState } from '../../engine/learner'
import type { Matrix } from '../../kernels/matrix'
import type { Bench } from '../../transforms/transform'
import type { Scorer, Work } from '../estimator'
import type { Lesson } from './training-set'

export interface Setting {
  job: FoldJob
  bench: Bench
}

/** How far a network has got. The other members begin again after a stop. */
export interface Midway {
  steps: number
  weights: Arrays
  optimizer: OptimizerState
}

export interface MemberWork extends Work {
  midway?: Midway
  /** Hands over a way to save the member as it is at any `goOn`. */
  saveWith(capture: () => Promise<Midway>): void
}

export interface MemberScorer extends Scorer {
  /** Its scores are predicted targets, which for classes and labels are probabilities. */
  givesMeans: boolean
}

export interface MemberModel {
  /** `inner` has a row for each probe, part by part; of a network, only for those of the first part. */
  fit(lesson: Lesson, work: MemberWork, setting: Setting): Promise<{ arrays: Arrays; inner: Matrix }>
  open(arrays: Arrays, setting: Setting): MemberScorer
}
