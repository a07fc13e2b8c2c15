// What the models without gradients need of a task: the numbers to learn, and how their scores become its outputs.
import type { Truth } from '../../datasets/answers'
import type { Node } from '../engine/ir'
import type { Arrays } from '../engine/learner'
import type { Matrix } from '../kernels/matrix'
import type { Outputs } from './graph'

/** For each output. */
export type Calibration = Record<'slopes' | 'offsets', Float32Array>

/** Of the samples that the inner split has predicted. */
export interface Evidence {
  targets: Matrix
  /** Each sample's subject, or whatever else is independent of the others. */
  units: Int32Array
  /** Each class is to count as much as any other. */
  isBalanced: boolean
}

/** Probabilities are `activate(slopes × scores + offsets)`. */
export interface Probabilities {
  /** Undoes the activation, roughly, so that a probability can be calibrated as a score is. */
  scoreOf(probability: number): number
  scoreGraph(probabilities: Node): Node
  /** In place, on one sample's row. */
  activate(row: Float32Array): void
  activateGraph(scores: Node): Node
  calibrate(scores: Matrix, evidence: Evidence): Calibration
}

export interface Link {
  /** Worked out from the training part, and kept with the weights. */
  fixedValues?(truth: Truth): Arrays
  /** As the task's network graph takes them too. */
  targetsOf(truth: Truth, fixed: Arrays): Matrix
  /** Each sample has one class, so trees go by entropy. */
  isExclusive?: boolean
  probabilities?: Probabilities
  /** Sets what is chosen on inner predictions, such as thresholds. */
  decide?(inner: Matrix, truth: Truth): Arrays
  /** The spec's outputs, from predicted targets and all the values above. */
  finish(predicted: Matrix, values: Arrays): Arrays
  finishGraph(predicted: Node, values: Arrays): Outputs
}

/** A probability counts as at least this much before it is calibrated, since trees give exact zeros. */
export const LEAST_SHARE = 0.01

/** On targets of 0 and 1. */
export const SLOPES = { least: 0.02, most: 200 }
