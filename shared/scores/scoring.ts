// From predictions to scores, for any task.
import { pick } from '../arrays'
import { isForVerdicts } from '../experiment/scoring'
import { hasClasses, specOf } from '../tasks'
import { positiveOf } from '../tasks/classify/positive'
import type { Answers } from '../tasks/spec'
import { valuesOf } from './metric'
import { metricsFor, type MetricName, type Metrics, type Scoring } from './metrics'
import { joinWeighted, type Predictions, type WeightedRows, type Weights } from './predictions'
import type { Pooled, Scores } from './scores'

/** The place of the class that is to be detected, if there is one. */
export const positiveClassOf = (settings: Scoring, names: readonly string[]): number | undefined =>
  hasClasses(settings) ? positiveOf(settings.score?.positive, names) : undefined

/** A model's answers with the run's positive class, and with the model's `threshold` if it has one. */
export function decided(settings: Scoring, answers: Answers, threshold?: number): Answers {
  const positive = answers.positive ?? positiveClassOf(settings, answers.names)
  if (positive === undefined) return answers
  if (threshold === undefined) return { ...answers, positive }
  const thresholds = new Float64Array(answers.count).fill(threshold)
  return { ...answers, positive, cut: { label: positive, thresholds, isForVerdicts: isForVerdicts(settings.score) } }
}

export const tabulate = (settings: Scoring, answers: Answers): Predictions =>
  specOf(settings).tabulate(decided(settings, answers))

export const computeMetric = (settings: Scoring, metric: MetricName, rows: Predictions, weights?: Weights): number =>
  specOf(settings).metrics[metric].compute(rows, weights)

export const scoreRows = (settings: Scoring, rows: Predictions, weights?: Weights): Metrics =>
  valuesOf(pick(specOf(settings).metrics, metricsFor(settings)), rows, weights)

/** What is stored of one model's answers on one part. A trainer may know their `rows` better than they can be saved. */
export function scoresOf(settings: Scoring, answers: Answers, rows = tabulate(settings, answers)): Scores {
  const metrics = scoreRows(settings, rows)
  return { loss: metrics.loss ?? null, metrics, samples: rows.count, ...specOf(settings).totals?.of(rows, answers) }
}

/** Several folds' rows, from their totals alone. Undefined for a task that has none. */
export function expandTotals(
  settings: Scoring,
  parts: readonly Scores[],
  names: readonly string[],
): WeightedRows | undefined {
  const { totals } = specOf(settings)
  if (!totals) return undefined
  const { rows, weights } = joinWeighted(parts.map((part) => totals.expand(part, names.length)))
  return { rows: { ...rows, positive: positiveClassOf(settings, names) }, weights }
}

export function metricsOf(settings: Scoring, scores: Scores): Metrics {
  if (scores.metrics) return scores.metrics
  const expanded = specOf(settings).totals?.expand(scores, scores.confusion?.length ?? 0)
  return { ...(expanded && scoreRows(settings, expanded.rows, expanded.weights)), loss: scores.loss }
}

export function poolRows(
  settings: Scoring,
  pooled: WeightedRows,
  names: readonly string[],
  timesScored: number | null,
  parts: readonly Scores[] = [],
): Pooled {
  const cases = parts.flatMap((part) => part.cases ?? [])
  return {
    metrics: scoreRows(settings, pooled.rows, pooled.weights),
    perClass: [],
    confusion: [],
    timesScored,
    ...specOf(settings).breakDown?.(pooled, names, timesScored ?? 1, cases),
  }
}
