// What paired scores say about a true difference. docs/methods/comparison.md has the formulas.
import { mean, sampleSd } from '../../arrays'
import { tCdf, tQuantile } from './student'

export type Interval = [low: number, high: number]

export interface Inference {
  difference: number
  /** 95%. */
  interval: Interval
  /** Null for a bootstrap, and where every fold has the same difference other than 0. */
  t: number | null
  /** Two-sided. */
  p: number
  /** The probabilities that the difference is under −margin, within it, and over it. */
  below: number
  within: number
  above: number
}

const TAIL = 0.025
/** Scores that are equal can differ by this much from the order of their sums. */
const NOISE = 1e-12

/** From an estimate of the difference and its standard error. */
export function tTest(estimate: number, error: number, degrees: number, margin: number): Inference {
  const difference = Math.abs(estimate) < NOISE ? 0 : estimate
  if (error < NOISE) {
    return {
      ...fromReplicates(difference, [difference], margin),
      t: difference === 0 ? 0 : null,
      p: Number(difference === 0),
    }
  }

  const reach = tQuantile(1 - TAIL, degrees) * error
  const [below, above] = [-margin - difference, difference - margin].map((gap) => tCdf(gap / error, degrees))
  const t = difference / error
  return {
    difference,
    interval: [difference - reach, difference + reach],
    t,
    p: 2 * tCdf(-Math.abs(t), degrees),
    below,
    within: 1 - below - above,
    above,
  }
}

/** Nadeau and Bengio's correction: folds share training data, so they vary less than new experiments would. */
export function correctedTTest(differences: readonly number[], testToTrain: number, margin: number): Inference {
  const error = sampleSd(differences) * Math.sqrt(1 / differences.length + testToTrain)
  return tTest(mean(differences), error, differences.length - 1, margin)
}

/** From the differences in a bootstrap's resamples. */
export function fromReplicates(difference: number, replicates: readonly number[], margin: number): Inference {
  const sorted = replicates.toSorted((a, b) => a - b)
  const count = (holds: (value: number) => boolean): number => sorted.filter(holds).length
  const [below, above] = [count((value) => value < -margin - NOISE), count((value) => value > margin + NOISE)].map(
    (found) => found / sorted.length,
  )
  const cut = Math.floor(TAIL * sorted.length)
  const tail = Math.min(
    count((value) => value <= NOISE),
    count((value) => value >= -NOISE),
  )
  // The added one keeps a finite number of resamples from claiming a p of 0.
  const p = Math.min(1, (2 * (tail + 1)) / (sorted.length + 1))
  return {
    difference,
    interval: [sorted[cut], sorted[sorted.length - 1 - cut]],
    t: null,
    p,
    below,
    within: 1 - below - above,
    above,
  }
}

/** Holm's step-down adjustment, in the order given. */
export function holm(pValues: readonly number[]): number[] {
  const adjusted = [...pValues]
  let least = 0
  for (const [rank, index] of [...pValues.keys()].sort((a, b) => pValues[a] - pValues[b]).entries()) {
    least = Math.max(least, Math.min(1, (pValues.length - rank) * pValues[index]))
    adjusted[index] = least
  }
  return adjusted
}
