// A model, a loss and a hook of your own. Each is optional. Run it with own-code.yaml.
import { along, nn, ops, type Hook, type Loss, type Model } from 'foldwise'

/** Two convolutions, of which the second has its channels weighted by a small gate. */
export const model: Model = (signal) => {
  let x = along.block('first', nn.channelsLast(signal), { filters: 32, size: 7 })
  x = along.block('second', along.maxPool(x, 2), { filters: 64, size: 5 })
  const gate = ops.sigmoid(nn.dense('gate', nn.globalAveragePool(x), 64))
  return nn.globalAveragePool(ops.multiply(x, ops.reshape(gate, [1, 1, 64])))
}

/** Cross-entropy with a tenth of each label spread over all classes. */
export const loss: Loss = (logits, targets) =>
  ops.crossEntropy(logits, ops.add(ops.multiply(targets, 0.9), 0.1 / targets.shape[1]))

/** Ends a fold once the loss has been low for 20 steps in a row. */
export const hook: Hook = ({ recall, log }) => {
  const state = recall({ lowSteps: 0 })
  return {
    afterStep(step) {
      state.lowSteps = step.loss < 0.5 ? state.lowSteps + 1 : 0
    },
    shouldStop: () => state.lowSteps >= 20,
    afterTraining: ({ reason, steps }) => log(`Ended by ${reason} after ${steps} steps.`),
  }
}
