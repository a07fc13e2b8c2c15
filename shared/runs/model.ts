// What can be said of a model from its shapes alone.
import type { Layer } from './diagnostics'

export interface ModelCost {
  parameters: number
  /** For one sample in a training step. */
  flops: number
  /** Bytes that one sample adds to the largest tensor, and to all of a step's tensors. */
  largestSampleBytes: number
  sampleBytes: number
  largestWeightBytes: number
}

export interface ModelDescription extends ModelCost {
  layers: Layer[]
  variables: { name: string; shape: readonly number[] }[]
  frozen: string[]
  /** Whether any weight is left to train. */
  canLearn: boolean
}
