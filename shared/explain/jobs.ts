// What a trainer process is asked in order to explain a run, and what it answers.
import type { Member } from '../runs/export'
import type { SampleShape } from '../samples/dataset'
import type { MetricName } from '../scores/metrics'
import type { ChannelSwap, Drop } from './explanation'
import type { Cut } from './parts'

/** One fold's model, and its pairs: each of `samples` gets its parts from the one at the same place in `donors`. */
export interface Trial {
  member: Member
  /** The fold's own, if it chose one. */
  threshold?: number
  samples: number[]
  donors: number[]
  /** Some of the fold's training samples, to learn from how channels move together. */
  trained: number[]
}

interface Common {
  shape: SampleShape
  cuts: Cut[]
  /** Without it, the first trial's data decides. */
  channelSwap?: ChannelSwap
}

export interface RunJob extends Common {
  of: 'run'
  metric: MetricName
  trials: Trial[]
}

export interface RunDrops {
  channelSwap: ChannelSwap
  score: number
  loss: number
  /** For each cut. */
  drops: Drop[]
  /** The folds that have the metric on their own. With none, all were scored as one. */
  scoredFolds: number
}

export interface SampleJob extends Common {
  of: 'sample'
  /** Its samples are all the same one. */
  trial: Trial
  /** Of the first `channels` cuts, the `most` that matter most are also cut into these stretches. */
  detail: { channels: number; most: number; stretches: Cut[] }
}

export interface SampleRises {
  channelSwap: ChannelSwap
  /** What the model says of the sample as it is. */
  outputs: number[]
  loss: number
  /** For each cut, the rise in the loss. */
  rises: number[]
  /** `cut` is the channel's, and `rises` has one for each stretch. */
  cells: { cut: number; rises: number[] }[]
}

export type ExplainJob = RunJob | SampleJob
