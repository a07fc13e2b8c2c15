import type { Later } from '../../../engine/learner'
import type { Reporter } from '../../../reporter'
import type { Snapshot } from '../../checkpoint'
import type { Judge } from '../judge'
import type { Hook } from '../loop'

export interface Saving {
  every: number
  minutes: number
  judge: Judge
  reporter: Reporter
  capture: (step: number) => Later<Snapshot>
  save: (snapshot: Snapshot) => void
}

/**
 * Must be the last hook. It then sees each step after all the others, and the end before them, so the last checkpoint
 * knows nothing of what is only done because training ends, and a fold that is given more steps goes on as if unbroken.
 */
export function saveCheckpoints({ every, minutes, judge, reporter, capture, save }: Saving): Hook {
  let last = { step: 0, seconds: 0 }
  // The best can change at every check, so it waits in memory for the next save.
  let unsavedBest: Snapshot | undefined

  async function saveAt(step: number): Promise<void> {
    if (step === last.step) return
    if (unsavedBest) save(unsavedBest)
    if (unsavedBest?.step !== step) save(await capture(step))
    unsavedBest = undefined
    last = { step, seconds: reporter.seconds }
  }
  return {
    beforeTraining(step) {
      last = { step, seconds: reporter.seconds }
    },
    async afterStep({ number }) {
      if (judge.bestStep === number) unsavedBest = await capture(number)
      if (number % every === 0 || reporter.seconds - last.seconds >= 60 * minutes) await saveAt(number)
    },
    async afterTraining({ reason, steps }) {
      // After an error, the hooks may have seen only part of the step.
      if (reason !== 'error') await saveAt(steps)
    },
  }
}
