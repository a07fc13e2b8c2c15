import type { Tensor } from '@tensorflow/tfjs'
import type { Tf } from './eager/backend'
import type { GraphBuilder, Ref } from './graph/builder'

/** One update rule in its three forms, which tests hold equal. */
export interface Optimizer<Slot extends string = string, Scalar extends string = string> {
  /** State kept for each weight. It has the weight's shape and starts at zero. */
  slots: readonly Slot[]
  /** What the rule needs for the given update, counted from 1. They are fed, so no step retraces. */
  scalars(update: number, learningRate: number): Record<Scalar, number>
  /** Adds the node that updates the weight and its slots in place. */
  inGraph(graph: GraphBuilder, weight: Ref, gradient: Ref, slots: Record<Slot, Ref>, scalars: Record<Scalar, Ref>): Ref
  /** WGSL that changes `weight` and the slots. They, the `gradient` and the scalars are numbers under their own names. */
  inShader: string
  eagerly(
    tf: Tf,
    weight: Tensor,
    gradient: Tensor,
    slots: Record<Slot, Tensor>,
    scalars: Record<Scalar, number>,
  ): { weight: Tensor; slots: Record<Slot, Tensor> }
}

/** The stages of an update, in order: clip the gradients, add the decay, step. */
export interface UpdateRule {
  optimizer: Optimizer
  /** The largest norm, over all weights, that gradients may have. */
  clip?: number
  weightDecay?: number
  /** Shrink the weights themselves, as AdamW does, instead of adding to their gradients. */
  isDecayDecoupled?: boolean
}

/** Keeps a norm of zero from dividing. */
export const CLIP_EPSILON = 1e-6
