// One answer for each subject or recording, from a model that learnt one label for each.
import type { Cell } from '../csv'
import type { Metrics } from '../scores/metrics'

export const LABEL_UNITS = ['subject', 'recording'] as const
export type LabelUnit = (typeof LABEL_UNITS)[number]

/** Besides these, it has the columns of the CSV: `predicted`, `p_CLASS` and, where that is known, `truth`. */
export interface Verdict extends Partial<Record<string, Cell>> {
  name: string
  /** How many samples its answer is the mean of. */
  samples: number
}

export interface Verdicts {
  unit: LabelUnit
  count: number
  /** Over those whose labelled samples agree on a label that the model knows. */
  labelled: number
  metrics: Metrics | null
  verdicts: Verdict[]
}

/** With its header as the first row. */
export function verdictTable({ unit, verdicts }: Verdicts): Cell[][] {
  const keys = [...new Set(verdicts.flatMap((verdict) => Object.keys(verdict)))]
  return [keys.with(0, unit), ...verdicts.map((verdict) => keys.map((key) => verdict[key] ?? ''))]
}
