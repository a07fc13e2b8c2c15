import type { MetricName } from '#shared/scores/metrics'
import type { Evaluator } from '../../../evaluation'
import type { Reporter } from '../../../reporter'
import { hasReachedEnd, type Hook } from '../loop'
import type { Memory } from '../memory'

export interface Watcher {
  metric: MetricName
  onScore?: (score: number, step: number) => void
}

export interface Validation {
  every: number
  positions: readonly number[]
  usual: readonly MetricName[]
  /** Each metric to chart besides those, with whoever goes by it. */
  watchers: readonly Watcher[]
  evaluate: Evaluator
  reporter: Reporter
  memory: Memory
}

/** Also validates the last step if it falls between two. One that a stop cuts short is done again on resuming. */
export function validateEvery({ every, positions, usual, watchers, evaluate, reporter, memory }: Validation): Hook {
  const last = memory.recall('validation', { step: 0 })
  async function validate(step: number): Promise<void> {
    const scores = last.step === step ? undefined : await evaluate('validation', positions)
    if (!scores) return
    last.step = step
    // Predictions that are not finite still have an arg max, but no score of theirs means anything.
    const scoreOf = (name: MetricName): number => (scores.loss === null ? NaN : (scores.metrics?.[name] ?? NaN))
    for (const name of new Set([...usual, ...watchers.map(({ metric }) => metric)])) {
      reporter.point(`validation/${name}`, scoreOf(name))
    }
    for (const { metric, onScore } of watchers) onScore?.(scoreOf(metric), step)
  }
  const validateIfDue = (step: number): Promise<void> | undefined => (step % every === 0 ? validate(step) : undefined)
  return {
    beforeTraining: validateIfDue,
    afterStep: ({ number }) => validateIfDue(number),
    afterTraining: (ending) => (hasReachedEnd(ending) ? validate(ending.steps) : undefined),
  }
}
