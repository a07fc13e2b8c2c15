import { isBetter } from '#shared/scores/metrics'
import type { PruningThreshold } from '#shared/api/trainer'
import type { Judge } from '../judge'
import type { Hook } from '../loop'
import type { Memory } from '../memory'
import type { Reporter } from '../../../reporter'
import type { Watcher } from './validation'

export const stopAtStep = (limit: number): Hook => ({
  shouldStop: (done) => (done >= limit ? 'step limit' : undefined),
})

/** Allows one step, so that there is always something to score. */
export const stopAfterMinutes = (minutes: number, reporter: Reporter): Hook => ({
  shouldStop: (done) => (done > 0 && reporter.seconds >= 60 * minutes ? 'time limit' : undefined),
})

export const stopEarly = (judge: Judge): Hook => ({
  shouldStop: () => (judge.isOutOfPatience ? 'early stopping' : undefined),
})

/** Ends a trial whose best inner score so far misses a mark. One that has not been validated yet is spared. */
export function stopBelowThreshold({ metric, marks }: PruningThreshold, memory: Memory): Hook & Watcher {
  const seen = memory.recall<{ best: number | null }>('bar', { best: null })
  return {
    metric,
    onScore(score) {
      if (Number.isFinite(score) && (seen.best === null || isBetter(metric, score, seen.best))) seen.best = score
    },
    shouldStop(done) {
      const mark = marks.find(({ step }) => step === done)
      return mark && seen.best !== null && isBetter(metric, mark.score, seen.best) ? 'falling behind' : undefined
    },
  }
}

export const stopOnRequest = (stop: AbortSignal): Hook => ({
  shouldStop: () => (stop.aborted ? 'stop request' : undefined),
})

export const DIVERGENCE_ADVICE = 'Start again with a lower train.lr, with train.clip, or with normalised data.'

export function failOnDivergence(mostInARow: number, memory: Memory): Hook {
  const skips = memory.recall('skips', { inARow: 0 })
  return {
    afterStep({ number, applied }) {
      skips.inARow = applied ? 0 : skips.inARow + 1
      if (skips.inARow < mostInARow) return
      throw new Error(
        `Training diverged: the loss or its gradient was not finite in the ${skips.inARow} steps up to step ${number}. ${DIVERGENCE_ADVICE}`,
      )
    },
  }
}
