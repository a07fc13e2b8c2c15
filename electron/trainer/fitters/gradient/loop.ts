// The one training loop. It takes steps; limits, logging, validation, saving and stopping are all hooks.
import { setImmediate as letMessagesIn } from 'node:timers/promises'
import { messageOf } from '#shared/errors'
import type { EndReason } from '#shared/runs/run'
import type { Arrays, Later, StepResult } from '../../engine/learner'

export interface Step {
  /** Completed steps, this one included. */
  number: number
  /** Of the batch, in the training part. */
  positions: readonly number[]
  learningRate: number
  applied: boolean
  /** What the hooks asked for. */
  outputs: Arrays
}

export type StopReason = EndReason | 'stop request'

export interface Ending {
  reason: StopReason | 'error'
  /** Completed steps. */
  steps: number
}

export interface Hook {
  /** `done` is not 0 after a resume. */
  beforeTraining?(done: number): Later<void>
  /** Asked before every step, the first included, so a fold that resumes at its end takes no step too many. */
  shouldStop?(done: number): StopReason | undefined
  /** Names what the coming step should compute, in the same execution as its update. */
  beforeStep?(number: number): readonly string[]
  afterStep?(step: Step): Later<void>
  /** Always called, and, as clean-ups are, in the reverse order of the hooks. */
  afterTraining?(ending: Ending): Later<void>
}

export type TakeStep = (
  done: number,
  wanted: readonly string[],
) => Promise<StepResult & Pick<Step, 'positions' | 'learningRate'>>

function reasonToStop(hooks: readonly Hook[], done: number): StopReason | undefined {
  for (const hook of hooks) {
    const reason = hook.shouldStop?.(done)
    if (reason) return reason
  }
  return undefined
}

/** Throws after the clean-ups if anything failed, with every failure. */
export async function train(
  takeStep: TakeStep,
  hooks: readonly Hook[],
  start: number,
): Promise<Ending & { reason: StopReason }> {
  const errors: unknown[] = []
  let steps = start
  let reason: StopReason | undefined
  try {
    for (const hook of hooks) await hook.beforeTraining?.(steps)
    // A step blocks the process, so a request to stop is only heard in between.
    for (await letMessagesIn(); !(reason = reasonToStop(hooks, steps)); await letMessagesIn()) {
      const wanted = new Set(hooks.flatMap((hook) => hook.beforeStep?.(steps + 1) ?? []))
      const step = { ...(await takeStep(steps, [...wanted])), number: ++steps }
      for (const hook of hooks) await hook.afterStep?.(step)
    }
  } catch (error) {
    errors.push(error)
  }
  for (const hook of hooks.toReversed()) {
    try {
      await hook.afterTraining?.({ reason: reason && errors.length === 0 ? reason : 'error', steps })
    } catch (error) {
      errors.push(error)
    }
  }
  if (reason && errors.length === 0) return { reason, steps }
  throw errors.length === 1 ? errors[0] : new AggregateError(errors, errors.map(messageOf).join(' Also: '))
}

export const hasReachedEnd = ({ reason }: Ending): boolean => reason !== 'error' && reason !== 'stop request'
