import type { Fold } from '../../../types/foldwise'
import type { Hook } from '../fitters/gradient/loop'
import type { OwnCode } from './own-code'

/** The user's hook, as one of the loop's. */
export function ownHook({ hook, guard }: OwnCode, fold: Fold): Hook[] {
  if (!hook) return []
  const own = guard(() => ({ ...hook(fold) }))
  return [
    {
      beforeTraining: (done) => guard(() => own.beforeTraining?.(done)),
      shouldStop: (done) => (guard(() => own.shouldStop?.(done)) ? 'its own hook' : undefined),
      beforeStep: () => ['loss'],
      afterStep: ({ number, learningRate, applied, outputs }) =>
        guard(() => own.afterStep?.({ number, learningRate, applied, loss: outputs.loss[0] })),
      afterTraining: (ending) => guard(() => own.afterTraining?.(ending)),
    },
  ]
}
