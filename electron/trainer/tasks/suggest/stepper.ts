import { STEPS } from '#shared/samples/conversations'
import type { Trace } from '../../engine/ir'
import type { Learner } from '../../engine/learner'
import type { Stepper } from './search'

export const stepperOf = (learner: Learner, trace: Trace): Stepper => ({
  width: trace.outputs.nextEncoderState.shape[1],
  step(name, tokens, states) {
    const { token, state, outputs } = STEPS[name]
    const found = learner.evaluate({ size: tokens.length, inputs: { [token]: tokens, [state]: states } }, outputs)
    return Promise.resolve(outputs.map((output) => found[output]))
  },
})
