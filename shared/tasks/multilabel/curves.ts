// Each label's ROC and precision-recall curves, few enough points to draw.
import type { Predictions } from '../../scores/predictions'
import { lowerThreshold, type Counted } from '../../scores/ranking'

export const MOST_LABELS_DRAWN = 24
const CURVE_POINTS = 200

export interface LabelCurves {
  /** As [false positive rate, true positive rate]. Both curves are empty where all rows have the label, or none. */
  roc: [number, number][]
  /** As [recall, precision]. */
  precision: [number, number][]
}

export function curvesOfLabel(rows: Predictions, label: number): LabelCurves {
  const cuts: Counted[] = []
  const all = lowerThreshold(rows, label, undefined, (_, reached) => cuts.push({ ...reached }))
  if (all.hits === 0 || all.alarms === 0) return { roc: [], precision: [] }

  // A point is kept where the ROC enters the next stretch of its length, and before that, so that corners stay.
  const stretchOf = ({ hits, alarms }: Counted): number =>
    Math.floor(((hits / all.hits + alarms / all.alarms) * CURVE_POINTS) / 2)
  const stretches = cuts.map(stretchOf)
  const kept = cuts.filter((_, at) => stretches[at] !== stretches[at - 1] || stretches[at] !== stretches[at + 1])
  return {
    roc: [{ hits: 0, alarms: 0 }, ...kept].map(({ hits, alarms }) => [alarms / all.alarms, hits / all.hits]),
    precision: kept.map(({ hits, alarms }) => [hits / all.hits, hits / (hits + alarms)]),
  }
}
