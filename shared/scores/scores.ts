// What is stored of a fold's predictions beside their file, and what several folds' predictions come to.
import { sum } from '../arrays'
import type { MetricValues } from './metric'

/** Rows are the truth, columns the prediction. */
export type Confusion = number[][]

export interface ClassFigures {
  support: number
  predicted: number
  precision: number
  recall: number
  f1: number
}

/** The scores of one whole volume. */
export interface CaseScores {
  sample: number
  name: string
  /** Means over the classes that are defined, without the background. */
  metrics: MetricValues
  /** In the order of the run's classes. */
  byClass: MetricValues[]
}

/** With the totals, where a task has them, folds are pooled without reading their predictions. */
export interface Scores {
  /** Null if it was not finite. */
  loss: number | null
  /** Release 0.1.0 stored only the totals. */
  metrics?: MetricValues
  /** Release 0.1.0 left them to its confusion matrix. */
  samples?: number
  /** The totals of classes: the cells of the confusion matrix that are not 0. */
  cells?: [truth: number, predicted: number, count: number][]
  /** The same as release 0.1.0 stored them. */
  confusion?: Confusion
  /** The totals of volumes. */
  cases?: CaseScores[]
  /** The totals of conversations: the tokens, and the sum and the count of reciprocal ranks. */
  text?: { tokens: number; reciprocalRanks: number; ranked: number }
}

export const countOf = ({ samples, confusion = [] }: Scores): number => samples ?? sum(confusion.map(sum))

/** The scores of one class of voxels, one target or one label. */
export interface OutputScores {
  name: string
  /** The volumes that have the class, the samples, or those with the label. */
  cases: number
  metrics: MetricValues
}

/** Several folds' predictions, scored as one set. */
export interface Pooled {
  metrics: MetricValues
  /** These two are empty unless each sample has one class. */
  perClass: (ClassFigures & { name: string })[]
  confusion: Confusion
  /**
   * How many models scored each sample. Counts are their mean, so that they add up to the samples. Null if some samples
   * were scored more often than others; counts are then of predictions.
   */
  timesScored: number | null
  byClass?: OutputScores[]
}
