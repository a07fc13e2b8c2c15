import type { Arrays, Learner } from '../../../engine/learner'
import type { Hook } from '../loop'

/**
 * The user's hook reads the weights without waiting. Where the learner answers later, they are fetched after each step,
 * by a hook that has to come before the user's.
 */
export async function weightsAtHand(learner: Learner): Promise<{ read: () => Arrays; hook: Hook }> {
  const first = learner.read()
  if (!(first instanceof Promise)) return { read: () => learner.read() as Arrays, hook: {} }
  let latest = await first
  return {
    read: () => structuredClone(latest),
    hook: {
      async afterStep() {
        latest = await learner.read()
      },
    },
  }
}
