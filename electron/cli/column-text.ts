// Scores by the columns that are no signal, as text.
import type { ColumnScores } from '#shared/attributes/scores'
import { columnTable } from '#shared/attributes/table'
import type { Scoring } from '#shared/scores/metrics'
import { columns, paragraphs } from './text'

/** Empty without such columns. */
export const byColumnText = (settings: Scoring, all: readonly ColumnScores[]): string =>
  paragraphs(
    ...all.map((column) => {
      const { note, header, rows } = columnTable(settings, column)
      return [`By ${column.name}. ${note}`, columns([header, ...rows]), column.predictsLabel?.statement ?? []]
        .flat()
        .join('\n')
    }),
  )
