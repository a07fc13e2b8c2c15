// How a sweep searched, and why its score is honest.
import { sum } from '../../arrays'
import { SETTINGS, valueToText } from '../../experiment/settings'
import { plural } from '../../format'
import { metricWords } from '../../scores/metrics'
import type { Sweep } from '../../sweep/sweep'
import { asClause, listOf } from '../words'

function axisWords(key: string, values: Sweep['design']['vary'][string]): string {
  const title = asClause(SETTINGS.find((setting) => setting.key === key)?.title ?? key)
  if (Array.isArray(values)) return `${title} (${values.map((value) => valueToText(value ?? 'default')).join('; ')})`
  const count = values.count ? `${values.count} values from ` : ''
  return `${title} (${count}${values.from} to ${values.to}${values.log ? ', on a log scale' : ''})`
}

function stopping({ design, trials }: Sweep): string {
  const checked = sum(trials.map(({ foldsChecked }) => foldsChecked))
  const behind = sum(trials.map(({ foldsBehind }) => foldsBehind))
  const rule = `A trial's fold was to be ended at a quarter, a half or three quarters of its steps if its best inner ${metricWords(design.metric)} was worse than the median of at least three trials that had finished that fold before it began`
  return `${rule}; ${checked > 0 ? `this ended ${behind} of the ${plural(checked, 'fold')} so judged` : 'no fold had that many to be judged by'}.`
}

export function searching(sweep: Sweep): string[] {
  const { name, design, madeTrials, trialCount } = sweep
  const axes = Object.entries(design.vary).map(([key, values]) => axisWords(key, values))
  const method = design.method === 'grid' ? 'a grid search' : `a random search (seed ${design.seed})`
  const among = trialCount < madeTrials ? `, among the ${trialCount} that were not deleted,` : ''
  return [
    `The sweep “${name}” was ${method} of ${plural(madeTrials, 'trial')} over ${listOf(axes)}, all on the same folds.`,
    ...(design.stopPoor ? [stopping(sweep)] : []),
    `Its score is nested: each fold chose the trial${among} with the best ${metricWords(design.metric)} on its own inner split, and that trial's held-out score is reported.`,
  ]
}
