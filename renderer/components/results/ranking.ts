import { isBetter, METRICS, type MetricName, type Metrics } from '#shared/scores/metrics'

/** Whether its values lie between 0 and 1, so that a bar or an axis can be given those ends. */
export function isShare(metric: MetricName): boolean {
  const [least, most] = METRICS[metric].range
  return least === 0 && most === 1
}

/** Those for which the metric is undefined come last. */
export function worstFirst<Row extends { metrics: Metrics }>(rows: readonly Row[], metric: MetricName): Row[] {
  return rows.toSorted((one, other) => {
    const a = one.metrics[metric] ?? null
    const b = other.metrics[metric] ?? null
    if (a === null || b === null) return Number(a === null) - Number(b === null)
    return Number(isBetter(metric, a, b)) - Number(isBetter(metric, b, a))
  })
}
