import { STEPS } from '#shared/samples/conversations'
import type { Trace } from '../../engine/ir'
import type { Predictor } from '../../predictor'
import type { Stepper } from './search'

export const stepperOf = (predictor: Predictor, trace: Trace): Stepper => ({
  width: trace.outputs.nextEncoderState.shape[1],
  async step(name, tokens, states) {
    const { token, state, outputs } = STEPS[name]
    const found = await predictor.predict(
      { size: tokens.length, inputs: { [token]: tokens, [state]: states } },
      outputs,
    )
    return outputs.map((output) => found[output])
  },
})
