// All that a report says, before it is put into words, tables and figures.
import type { Explanation } from '../explain/explanation'
import type { Figure } from '../figures/figure'
import type { LearningCurve } from '../retraining/learning-curve'
import type { Permutation } from '../retraining/permutation'
import type { Curve } from '../runs/curves'
import type { AnyRun, ScoredRun } from '../runs/run'
import { marked } from '../samples/leaks'
import type { Analysis } from '../scores/analysis'
import type { Comparison } from '../scores/compare/comparison'
import { namerFor } from '../scores/compare/verdict'
import type { Sweep } from '../sweep/sweep'
import type { Merge } from '../tasks/classify/analysis'
import type { Census } from './census'

/** So many of the best runs have their predictions analysed, and figures of their own. */
export const MOST_DETAILED = 6

/** What has been found out about a run besides its scores. Each is null unless it was asked for. */
export interface Findings {
  permutation: Permutation | null
  learningCurve: LearningCurve | null
  explanation: Explanation | null
}

export interface Details extends Findings {
  curves: Partial<Record<string, Curve[]>>
  /** Of the data and of any fixed test set. Imported logs have neither. */
  census: Partial<Record<'data' | 'test', Census>>
  analysis: Analysis | null
  /** Those that its task draws from its predictions. */
  taskFigures: Figure[]
}

export type Reported<Own extends AnyRun = AnyRun> = Own & Details

export interface Contents {
  comparison: Comparison
  /** In the leaderboard's order. */
  runs: Reported[]
  sweeps: Sweep[]
  /** Trials beyond the number that can be compared. */
  leftOut: number
  /** The runs' scores are of the classes that it leaves. */
  merge: Merge
  /** In place of the runs' own positive class. */
  positive?: string
  /** Of the Foldwise that writes the report. */
  version: string
}

export const isMerged = ({ merge }: Contents): boolean => Object.keys(merge).length > 0

export const scoredOf = ({ runs }: Contents): Reported<ScoredRun>[] => runs.filter((run) => run.kind !== 'logs')

/** A table or a figure may be taken out of its report, so a leaky run is marked in each. */
export function titlerFor({ comparison: { runs } }: Pick<Contents, 'comparison'>): (id: string) => string {
  const nameOf = namerFor(runs, (name) => name)
  return (id) => marked(nameOf(id), runs.find((run) => run.id === id) ?? { leaks: [] })
}

export function titleOf({ runs, sweeps }: Contents): string {
  if (sweeps.length === 1 && runs.every(({ sweep }) => sweep === sweeps[0].id)) return sweeps[0].name
  const datasets = [...new Set(runs.map(({ dataset }) => dataset).filter(Boolean))]
  return runs.length === 1 ? runs[0].name : `${runs.length} runs${datasets.length === 1 ? ` on ${datasets[0]}` : ''}`
}
