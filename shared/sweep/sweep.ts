// A sweep as the API shows it.
import { describeChance } from '../scores/chance'
import { formatSpread, plural } from '../format'
import { marked } from '../samples/leaks'
import { METRICS, type Metrics, type Spread, type Summary } from '../scores/metrics'
import type { Caveats, Plan, RunSummary, Status } from '../runs/run'
import type { Design } from './design'

export interface SweepSummary extends Pick<
  RunSummary,
  'id' | 'name' | 'createdAt' | 'dataset' | 'progress' | 'timeLeft' | 'isHeld'
> {
  status: Status
  design: Design
  /** `trialCount` leaves out those that have been deleted. */
  madeTrials: number
  trialCount: number
  finishedTrials: number
}

export interface Trial extends Pick<
  RunSummary,
  'id' | 'name' | 'status' | 'isHeld' | 'progress' | 'foldCount' | 'finishedFolds' | 'summary' | 'error' | keyof Caveats
> {
  /** Of the varied settings; null where one is unset or does not apply. */
  values: Record<string, unknown>
  /** The sweep's metric on the inner splits. */
  validation: Spread
  /** From 1, by `validation`; null until every fold has finished. */
  rank: number | null
  /** Folds that were ended early for falling behind. */
  foldsBehind: number
  /** Folds that had three earlier trials to be held against. */
  foldsChecked: number
}

/** The trial that one fold's inner split chose, and its scores on that fold's held-out data. */
export interface FoldChoice {
  index: number
  repeat: number
  fold: number
  trial: string
  /** How many trials had finished this fold. */
  candidates: number
  validation: number | null
  metrics: Metrics
}

export interface Sweep extends SweepSummary, Pick<Caveats, 'chance' | 'leaks'> {
  repeats: number
  foldCount: number
  /** Best first. */
  trials: Trial[]
  choices: FoldChoice[]
  /** Over `choices`: the sweep's own score. */
  summary: Summary
  warnings: Plan['warnings']
}

export interface SweepPlan {
  name: string
  design: Design
  /** Of the first trial. All have its folds. */
  plan: Plan
  trials: { name: string; values: Trial['values']; parameters: number | null }[]
}

export function describeSweepScore(sweep: Sweep): string {
  const { design, summary, choices, foldCount, trialCount, madeTrials } = sweep
  if (choices.length === 0) return 'No fold has finished, so there is no score.'
  const isWhole = choices.length === foldCount && choices.every(({ candidates }) => candidates === trialCount)
  const score = `${METRICS[design.metric].title} ${marked(formatSpread(summary[design.metric], design.metric), sweep)}`
  const all =
    trialCount < madeTrials ? `the remaining ${trialCount} of ${madeTrials} trials` : plural(trialCount, 'trial')
  const from = isWhole ? all : 'the trials that have finished it'
  const folds = choices.length === foldCount ? 'each fold' : `each of ${choices.length} of the ${foldCount} folds`
  const chance = describeChance(
    { ...sweep, beatsChance: sweep.trials.every(({ beatsChance }) => beatsChance === false) ? false : null },
    design.metric,
  )
  return `${score} on held-out data, where ${folds} chose from ${from} on its own inner split. ${chance}`.trimEnd()
}

export const RANKING_NOTE =
  'Trials are ranked on the inner splits. Picking the best held-out score instead would make it optimistic.'
