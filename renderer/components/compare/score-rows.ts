import { formatMetric } from '#shared/format'
import { sortedByName } from '#shared/order'
import type { Comparison, Standing } from '#shared/scores/compare/comparison'
import type { MetricName } from '#shared/scores/metrics'
import { specOf, TASK_NAMES, type TaskName } from '#shared/tasks/index'

export interface TableRow {
  title: string
  cells: { text: string; note?: string }[]
}

/** The first run's task, or one that is scored in the same way. A comparison lists that task's main metric first. */
export const taskCompared = ({ metrics: [main] }: Pick<Comparison, 'metrics'>): { task: TaskName } => ({
  task:
    TASK_NAMES.find((task) =>
      Object.entries(specOf({ task }).metrics).some(([name, { isMain }]) => isMain && name === main),
    ) ?? 'classify',
})

/** One row an output or group. Runs after the first also show how far they are from it. */
export function scoreRows(runs: readonly Standing[], part: 'byClass' | 'byGroup', metric: MetricName): TableRow[] {
  const scores = runs.map((run) => new Map(run[part]))
  const titles = [...new Set(runs.flatMap((run) => run[part].map(([name]) => name)))]
  // Classes keep the run's own order.
  return (part === 'byGroup' ? sortedByName(titles, String) : titles).map((title) => ({
    title,
    cells: scores.map((own, index) => {
      const gap = (own.get(title) ?? NaN) - (scores[0].get(title) ?? NaN)
      const note =
        index > 0 && Number.isFinite(gap) ? `${gap < 0 ? '−' : '+'}${formatMetric(metric, Math.abs(gap))}` : undefined
      return { text: formatMetric(metric, own.get(title)), note }
    }),
  }))
}
