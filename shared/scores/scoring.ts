// From predictions to scores, for any task.
import { pick } from '../arrays'
import { specOf } from '../tasks'
import type { Answers } from '../tasks/spec'
import { valuesOf } from './metric'
import { metricsFor, type MetricName, type Metrics, type Scoring } from './metrics'
import { joinWeighted, type Predictions, type WeightedRows, type Weights } from './predictions'
import type { Pooled, Scores } from './scores'

export const computeMetric = (settings: Scoring, metric: MetricName, rows: Predictions, weights?: Weights): number =>
  specOf(settings).metrics[metric].compute(rows, weights)

export const scoreRows = (settings: Scoring, rows: Predictions, weights?: Weights): Metrics =>
  valuesOf(pick(specOf(settings).metrics, metricsFor(settings)), rows, weights)

/** What is stored of one model's answers on one part. A trainer may know their `rows` better than they can be saved. */
export function scoresOf(settings: Scoring, answers: Answers, rows = specOf(settings).tabulate(answers)): Scores {
  const metrics = scoreRows(settings, rows)
  return { loss: metrics.loss ?? null, metrics, samples: rows.count, ...specOf(settings).totals?.of(rows, answers) }
}

/** Several folds' rows, from their totals alone. Undefined for a task that has none. */
export function expandTotals(settings: Scoring, parts: readonly Scores[], outputs: number): WeightedRows | undefined {
  const { totals } = specOf(settings)
  return totals && joinWeighted(parts.map((part) => totals.expand(part, outputs)))
}

export function metricsOf(settings: Scoring, scores: Scores): Metrics {
  if (scores.metrics) return scores.metrics
  const expanded = expandTotals(settings, [scores], scores.confusion?.length ?? 0)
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
