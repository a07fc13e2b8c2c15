// How a score changes as each subject is left out in turn.
import { mean, range, sum } from '../arrays'
import { randomFor } from '../random'
import type { Metric } from './metric'
import { rowsByKey, selectRows, type Predictions } from './predictions'

/** Past so many, or so many visits of a value, several units are left out at a time. */
const PARTS = { fewest: 50, most: 1000 }
const BUDGET = 2e7
/** A table that is too large even for the fewest parts is thinned: to so many units, and then within them. */
const FEWEST_KEPT = 2000

/** What is left out in turn: for each row, its part from 0. The same units give the same parts, which pairs two runs. */
export interface Parts {
  count: number
  ofRow: Int32Array
}

export const costOf = ({ columns }: Predictions): number =>
  Math.max(...Object.values(columns).map(({ length }) => length))

export function partsOf(unitOfRow: ArrayLike<number>, cost: number): Parts {
  const units = [...rowsByKey(unitOfRow).values()]
  const count = Math.min(units.length, PARTS.most, Math.max(PARTS.fewest, Math.floor(BUDGET / cost)))
  const ofRow = new Int32Array(unitOfRow.length)
  randomFor('jackknife')
    .shuffle(units)
    .forEach((rows, place) => rows.forEach((row) => (ofRow[row] = place % count)))
  return { count, ofRow }
}

/** The score without each part. */
export function jackknife(metric: Metric, rows: Predictions, { count, ofRow }: Parts): number[] {
  const weights = new Uint8Array(rows.count)
  return range(count).map((part) => {
    for (let row = 0; row < rows.count; row++) weights[row] = Number(ofRow[row] !== part)
    return metric.compute(rows, weights)
  })
}

/** A table that is ready to be resampled. */
export interface Resampling {
  rows: Predictions
  parts: Parts
  /** Of the units, the share that it has kept. */
  kept: number
}

export function resamplingOf(rows: Predictions, unitOfRow: ArrayLike<number>): Resampling {
  const affordable = BUDGET / PARTS.fewest / costOf(rows)
  if (affordable >= 1) return { rows, parts: partsOf(unitOfRow, costOf(rows)), kept: 1 }
  const random = randomFor('thinning')
  const all = random.shuffle([...rowsByKey(unitOfRow).values()])
  const units = all.slice(0, Math.max(FEWEST_KEPT, affordable * all.length))
  const kept = units.length / all.length
  const chosen = units.flatMap((own) => random.shuffle(own).slice(0, Math.ceil((own.length * affordable) / kept)))
  const thinned = selectRows(rows, chosen)
  return {
    rows: thinned,
    parts: partsOf(
      chosen.map((row) => unitOfRow[row]),
      costOf(thinned),
    ),
    kept,
  }
}

export interface Precision {
  variance: number
  /** Satterthwaite's: fewer where a few subjects make most of the variance. */
  degrees: number
}

/** Undefined if there is one part, or the score is undefined without one. */
export function precisionOf(metric: Metric, { rows, parts, kept }: Resampling): Precision | undefined {
  const { count } = parts
  const scores = jackknife(metric, rows, parts)
  if (count < 2 || !scores.every(Number.isFinite)) return undefined
  const centre = mean(scores)
  const squares = scores.map((score) => (score - centre) ** 2)
  const total = sum(squares)
  const unevenness = sum(squares.map((square) => (square - total / count) ** 2))
  const degrees = Math.min(count - 1, (2 * total ** 2) / unevenness || Infinity)
  return { variance: (kept * total * (count - 1)) / count, degrees }
}
