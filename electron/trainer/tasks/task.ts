import type { RandomKey } from '#shared/random'
import type { TrainingFigure } from '#shared/runs/curves'
import type { LayerAxis } from '#shared/runs/diagnostics'
import type { Scores } from '#shared/scores/scores'
import type { Maker, Order } from '../../datasets/signals/feeder'
import type { PreprocessStep } from '../../datasets/signals/preprocess'
import type { Trace } from '../engine/ir'
import type { Arrays, Batch } from '../engine/learner'
import type { Predictor } from '../predictor'

/** `inner` is the validation part again, scored as held-out data is, so that any two runs' scores can be compared. */
export type Part = 'train' | 'validation' | 'inner' | 'heldOut' | 'test'

export interface LayerLayout {
  axes: LayerAxis[]
  /** Where one sample has many rows of a batch: all of them, in the order of the first axis. */
  rows?: number[]
}

export const isKept = (part: Part): part is 'heldOut' | 'test' => part === 'heldOut' || part === 'test'

export interface Evaluation {
  predictor: Predictor
  batch: number
  /** To be awaited between pieces of the work, with the samples that the last one took. False means: give up. */
  goOn: (evaluated: number) => Promise<boolean>
  warn: (text: string) => void
}

/** A sum and what it is to be divided by, so that batches can be added up. */
export type Ratio = [total: number, weight: number]
export type TrainingSums = Partial<Record<TrainingFigure, Ratio>>

export interface TaskPreview {
  /** In the fold's folder. */
  file: string
  draw: (step: number) => Promise<object>
}

/** What a fitter and its fold need from a kind of learning. Samples are addressed by their position in a part. */
export interface Task {
  trace: Trace
  maker: Maker
  /** What was fitted, to be kept with the weights. */
  preprocessing: PreprocessStep[]
  /** The outputs that `sums` reads. */
  chartedOutputs: readonly string[]
  figures: readonly TrainingFigure[]
  /** For `train`, the size of an epoch. */
  sizeOf(part: Part): number
  /** What a training step reads. `key` names the step's draws. */
  order(positions: readonly number[], key: RandomKey): Order
  /** From what was read for an order. `progress` is the share of the steps that is done. */
  trainingBatch(order: Order, values: Float32Array, progress: number): Batch
  /** The figures that are charted for a training batch. */
  sums(positions: readonly number[], outputs: Arrays): TrainingSums
  /** Scores each position exactly once, unless it gives up. Of `heldOut` and `test` it also saves the predictions. */
  score(part: Part, positions: readonly number[], evaluation: Evaluation): Promise<Scores | undefined>
  /** Any one sample of the dataset, whatever its role. */
  single(sample: number): Batch
  /** For a layer whose shape alone does not say what it holds of that sample. */
  layoutOf?(layer: string, sample: number): LayerLayout | undefined
  /** Of a sample that is a conversation. */
  turnsOf?(sample: number): string[]
  /** Variables of the graph that are worked out from the training part, and never trained. */
  fixedValues?: Arrays
  /** Sets what is chosen once the weights are, such as thresholds. It must not look at the held-out data. */
  calibrate?(evaluation: Evaluation): Promise<void>
  /** Of the positive class, once `calibrate` has chosen it. */
  threshold?: number
  /** What is drawn as training goes. It is never of a held-out sample. */
  preview?(predictor: Predictor): TaskPreview
}
