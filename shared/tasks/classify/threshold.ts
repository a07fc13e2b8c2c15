// The probability from which the positive class is predicted.
import { argMax } from '../../arrays'
import { USUAL_SENSITIVITY, type ScoreSettings } from '../../experiment/scoring'
import type { Predictions } from '../../scores/predictions'
import { lowerThreshold, type Counted } from '../../scores/ranking'
import type { Answers } from '../spec'

/** Where rows of only one class say nothing of where to cut. */
export const EVEN_ODDS = 0.5
/** A share that is reached exactly may fall short in its last digit. */
const NOISE = 1e-12

/** Midway between two of these rows' probabilities. Of equally good ones, the highest. Undefined if they lack either class. */
export function thresholdOn(
  rows: Predictions,
  { threshold: rule, sensitivity = USUAL_SENSITIVITY }: ScoreSettings,
): number | undefined {
  const { positive } = rows
  if (positive === undefined) return undefined
  const cuts: (Counted & { probability: number })[] = []
  const all = lowerThreshold(rows, positive, undefined, (_, reached, probability) =>
    cuts.push({ ...reached, probability }),
  )
  if (all.hits === 0 || all.alarms === 0) return undefined
  const place =
    rule === 'sensitivity'
      ? cuts.findIndex(({ hits }) => hits / all.hits >= sensitivity - NOISE)
      : argMax(cuts.slice(0, -1).map(({ hits, alarms }) => hits * all.alarms - alarms * all.hits))
  return (cuts[place].probability + (cuts.at(place + 1)?.probability ?? 0)) / 2
}

/** The one that another program's classes show, where they are not the likeliest, and some threshold gives them all. */
export function impliedThreshold({ names, outputs, predicted, positive }: Answers): number | undefined {
  if (!predicted || positive === undefined || outputs.length === 0) return undefined
  let highestWithout = 0
  let lowestWith = 1
  let isOverruled = false
  for (const [row, label] of predicted.entries()) {
    const first = row * names.length
    if (label === positive) lowestWith = Math.min(lowestWith, outputs[first + positive])
    else highestWithout = Math.max(highestWithout, outputs[first + positive])
    isOverruled ||= outputs[first + label] < outputs[first + argMax(outputs, first, names.length)]
  }
  return isOverruled && highestWithout < lowestWith ? (highestWithout + lowestWith) / 2 : undefined
}
