// Penalties are tried in steps of 10^(2/3), as multiples of a sample's mean squared length, so they suit any features.
import type { TrainingSet } from '../estimator'

/**
 * Below the least, a penalty would drown in the rounding of float32 features. Above the most for classes, the scores
 * shrink so far that the intercepts decide, and the largest class always wins.
 */
const STEPS = { least: -6, first: -1, mostForClasses: 0, most: 4 }
/** A smaller fall of the error is not worth another step. */
const LEAST_GAIN = 1e-3

/** About so many are tried, for the estimate of progress. */
export const USUAL_TRIES = 4

/** Walks downhill. `attempt` gives nothing where the penalty is too small to solve with. */
export async function bestByPenalty<Trial extends { error: number }>(
  scale: number,
  { classes }: Pick<TrainingSet, 'classes'>,
  attempt: (penalty: number, tried: number) => Promise<Trial | undefined>,
): Promise<Trial> {
  const most = classes ? STEPS.mostForClasses : STEPS.most
  let tried = 0
  const attemptAt = (step: number): Promise<Trial | undefined> =>
    attempt((scale || 1) * 10 ** ((2 * step) / 3), tried++)
  let best = await attemptAt(STEPS.first)
  for (const direction of [1, -1]) {
    const start = best
    for (let step = STEPS.first + direction; step >= STEPS.least && step <= most; step += direction) {
      const trial = await attemptAt(step)
      if (best && !(trial && trial.error < (1 - LEAST_GAIN) * best.error)) break
      best = trial
    }
    if (best !== start) break
  }
  if (!best) throw new Error('The ridge has no solution, since some features are not finite. Normalise the data.')
  return best
}
