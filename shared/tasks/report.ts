// How a task's work is put into words, tables and figures.
import type { Settings } from '../experiment/schema'
import type { Figure } from '../figures/figure'
import type { Census, Counter, Nouns } from '../report/census'
import type { ExportFacts, Prediction } from '../runs/export'
import type { Run } from '../runs/run'
import type { Predictions } from '../scores/predictions'
import type { PredictionsCsv } from './csv'
import type { Answers } from './spec'

export interface TaskReport {
  /** Where some settings change its words. */
  variantFor?(settings: Partial<Pick<Settings, 'segment'>>): TaskReport | undefined
  csv: PredictionsCsv
  /** What a report counts in a dataset, besides its samples and subjects. */
  count?: Counter
  /** For the methods, after the size of the data: "in 3 classes". */
  outputs?(names: readonly string[], census: Census, nouns: Nouns): string
  /** The headings of a table of `byClass`: of the names, and of the counts. */
  output?: { title: string; count: string }
  /** What folds are balanced by. By default, "class". */
  strata?: string
  /** What the data's groups are, in the singular. By default subjects. */
  groupNoun?: string
  /** What a split's blocks are of. By default time. */
  blocksOf?: string
  /** How the probabilities of a model without gradients are calibrated. */
  calibration?: string
  /** The clauses on what happens to the data on its way to the model. */
  preparation(run: Run): (string | undefined)[]
  /** What the model has besides its parameters: "a code of 8 values". */
  model?(settings: Settings): string | undefined
  /** A clause on what is special about its training. */
  method?(run: Run): string | undefined
  /** A clause on how its metrics are averaged, for a task without classes. */
  averaging?: string
  /** What is minimised. */
  loss(settings: Settings): string
  /** A sentence that has to follow the one on what the score measures. */
  scoreNote?(settings: Settings): string | undefined
  /** For a report, from a run's pooled predictions. */
  figures?(rows: Predictions, names: readonly string[], run: string): Figure[]
  /** What a caller of an export has to do first, since no graph can. */
  stepsOutside(facts: ExportFacts): string[]
  /** For an export's card: what each of the spec's outputs holds. */
  meanings(facts: ExportFacts): Record<string, string>
  /** How often each class or label is predicted. */
  counts?(answers: Answers): number[]
  /** One or two sentences on a prediction of new data. */
  summarise(prediction: Prediction): string
}
