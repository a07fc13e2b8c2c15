// What a task is. The schema of an experiment is made from this, so nothing here may know the schema.
import type { ModelName } from '../experiment/catalogue'
import type { DatasetKind, LabelKind } from '../samples/kinds'
import type { Metric, MetricValues } from '../scores/metric'
import type { Predictions, WeightedRows } from '../scores/predictions'
import type { CaseScores, Pooled, Scores } from '../scores/scores'

/** The settings, or sections of them, that only some tasks use. */
export type TaskSetting =
  | 'preprocess'
  | 'preprocess.normalize'
  | 'augment'
  | 'score.positive'
  | 'score.unit'
  | 'model.head'
  | 'model.codeSize'
  | 'train.classWeights'
  | 'train.statistics'
  | 'warmStart'
  | 'adapt'
  | 'segment'
  | 'text'

/** Those that every task on signals and images uses. */
export const SIGNAL_SETTINGS = [
  'preprocess',
  'preprocess.normalize',
  'augment',
  'train.statistics',
  'warmStart',
] as const

/** What is known of some samples, and what a model has said of them. Every matrix has a row a sample. */
export interface Answers {
  count: number
  /** Of the classes, targets or labels. */
  names: readonly string[]
  /** Each sample's class, as its place in `names`. */
  labels: Int32Array
  /** For a task that learns targets. */
  targets?: Float64Array
  /** What the trainer saved. Empty for volumes, and for imported classes without probabilities. */
  outputs: Float32Array
  /** Another program may predict a class other than its likeliest. */
  predicted?: Int32Array
  /** The class that is to be detected, if there is one. */
  positive?: number
  /** A class that is predicted from a probability on, and never below it. A threshold for each sample, or NaN. */
  cut?: {
    label: number
    thresholds: Float64Array
    /** It decides nothing until the rows are averaged by subject or recording. */
    isForVerdicts?: boolean
  }
  /** Volumes are too large to keep in a table, so their trainer has measured each. */
  cases?: CaseScores[]
}

/** A summary of a fold's rows that is small enough for the database, and gives the same scores. */
export interface Totals {
  of(rows: Predictions, answers: Answers): Omit<Scores, 'loss'>
  expand(scores: Scores, outputs: number): WeightedRows
  /** Whether stored totals, which may come from anyone, are of this task and these many samples and outputs. */
  fit(scores: Scores, samples: number, outputs: number): boolean
}

/** One row of a table in a few words, for a list of subjects or of samples. */
export interface Verdict {
  truth: string
  predicted: string
  isWrong?: boolean
  /** Null where the predictions do not give it. */
  score: number | null
}

export interface Verdicts {
  /** What a verdict's `score` is. */
  title: string
  of(rows: Predictions, row: number, names: readonly string[]): Verdict
}

export interface TaskSpec {
  description: string
  dataset: DatasetKind
  /** Of each sample's label. A mask is not a label. */
  learns: 'classes' | 'targets' | 'nothing'
  /** A dataset that has no labels is read without them. */
  takesUnlabelled?: boolean
  /** It is the task of an experiment that names none, if the labels are of this kind. */
  defaultFor?: LabelKind
  models: readonly ModelName[]
  settings: readonly TaskSetting[]
  /** The main one first. Two tasks with the very same table can be compared. */
  metrics: Record<string, Metric>
  /** Where the settings leave only some of them. */
  metricsFor?(settings: { segment?: { target?: string; unit?: string } }): string[]
  /** The settings that change what is scored, and so cannot be varied in a sweep. */
  changesTheScore?: RegExp
  /** Charted during validation besides the loss. By default, the main metric. */
  validationCurves?: readonly string[]
  /** Of the graph that is exported, the main one first. */
  outputs: readonly string[]
  /** Whether the mean of several folds' outputs means anything. */
  canBeAveraged: boolean
  /** Its predictions are too large for a table: each is measured by the trainer, and written as a file. */
  measuresCases?: boolean
  /** The outputs that are saved of each scored sample, side by side, where a sample is one signal or image. */
  savedOutputs?: readonly string[]
  /** Whether a trainer could have saved that many values a sample. */
  savesWidth(width: number, outputs: number): boolean
  /** The table that its metrics read. */
  tabulate(answers: Answers): Predictions
  totals?: Totals
  /** For a task with the setting `score.unit`. */
  verdicts?: Verdicts
  /** Scores by class, target or label. Counts are to be divided by `times`. */
  breakDown?(
    pooled: WeightedRows,
    names: readonly string[],
    times: number,
    cases: readonly CaseScores[],
  ): Partial<Pick<Pooled, 'perClass' | 'confusion' | 'byClass'>>
  /** What is scored without a look at the signal. */
  chance?: {
    levels(pooled: WeightedRows): MetricValues
    /** For each row: by how much it does better than that, in the main metric's sense. */
    gains(rows: Predictions): ArrayLike<number>
  }
}
