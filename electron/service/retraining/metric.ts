// The score that a run leads with, or another of its own that is asked for.
import { InputError } from '#shared/errors'
import { metricsFor, metricWords, type MetricName, type Metrics } from '#shared/scores/metrics'
import { scoreRows } from '#shared/scores/scoring'
import { leadingRows, leadingScore, type Unit } from '#shared/scores/units'
import type { Workspace } from '../../store/workspace'
import { openHeldOut } from '../results/predictions'

export interface RealScore {
  unit: Unit | 'sample'
  metric: MetricName
  score: number
  /** All of them, pooled over the folds. */
  metrics: Metrics
}

export function realScoreOf(workspace: Workspace, id: string, asked?: MetricName): RealScore {
  const heldOut = openHeldOut(workspace, id)
  const { record, labelling } = heldOut
  const { settings } = record
  const metric = asked ?? leadingScore(settings, labelling, heldOut.folds()).metric
  const { unit, rows } = leadingRows(settings, labelling, heldOut.folds())
  const metrics = scoreRows(settings, rows)
  const score = metrics[metric]
  if (typeof score !== 'number') {
    const defined = metricsFor(settings).filter((name) => typeof metrics[name] === 'number')
    throw new InputError(`Run ${id} has no ${metricWords(metric)}. Its metrics are ${defined.join(', ')}.`)
  }
  return { unit, metric, score, metrics }
}
