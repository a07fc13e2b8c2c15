// What a trainer process can be asked to do with a task.
import type { NetworkJob } from '#shared/api/trainer'
import type { Random } from '#shared/random'
import type { ExportJob, Manifest, Prediction, PredictJob } from '#shared/runs/export'
import type { Batch } from '../engine/learner'
import type { OwnCode } from '../own/own-code'
import type { ModelSettings, Problem } from './graph'
import type { Link } from './link'
import type { Task } from './task'

export type Predicted = Omit<Prediction, 'task'>

/** What exports and predicts is nearly half of the code, so it is only loaded for those commands. */
export interface TaskTrainer {
  open(job: NetworkJob, own?: OwnCode): Task
  /** Without what only training needs, where that is less. */
  openForUse?(job: NetworkJob, own?: OwnCode): Task
  /** For a task that can be learnt without gradients. */
  link?: Link
  /** By default, each new sample is one row of a table. */
  predict?(job: PredictJob): Promise<Predicted>
  /** By default, an export is one graph from a signal to the spec's outputs. */
  export?(job: ExportJob): Promise<Manifest>
  /** What an export is checked on, where that is not whole samples. */
  realInputs?(job: NetworkJob, count: number): Float32Array[]
  /** For trials on synthetic data, where a batch is not simply of that many signals. */
  trial?: {
    problem(given: Problem): Problem
    batch(settings: ModelSettings, problem: Problem, size: number, random: Random): Batch
  }
}
