import type { Standing } from '#shared/scores/compare/comparison'
import { formatScore } from '#shared/format'

export interface TableRow {
  title: string
  cells: { text: string; note?: string }[]
}

/** One row a class or group. Runs after the first also show how far they are from it. */
export function scoreRows(runs: readonly Standing[], part: 'byClass' | 'byGroup'): TableRow[] {
  const scores = runs.map((run) => new Map(run[part]))
  return [...new Set(runs.flatMap((run) => run[part].map(([name]) => name)))].map((title) => ({
    title,
    cells: scores.map((own, index) => {
      const gap = (own.get(title) ?? NaN) - (scores[0].get(title) ?? NaN)
      const note = index > 0 && Number.isFinite(gap) ? `${gap < 0 ? '−' : '+'}${formatScore(Math.abs(gap))}` : undefined
      return { text: formatScore(own.get(title)), note }
    }),
  }))
}
