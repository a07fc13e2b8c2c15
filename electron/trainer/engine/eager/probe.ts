import type { Tensor } from '@tensorflow/tfjs'
import type { Node, Trace } from '../ir'
import type { Arrays, Batch } from '../learner'
import type { Tf } from './backend'
import type { Evaluation } from './evaluation'
import { computer, inputTensors, scoped, valuesOf } from './rules'

/** A node's value in inference mode and the loss's gradient with respect to it, with all the trace's outputs. */
export function probeNode(
  tf: Tf,
  trace: Trace,
  variables: Arrays,
  batch: Batch,
  node: Node,
): Record<'value' | 'gradient', Float32Array> & { outputs: Arrays } {
  return scoped(tf, () => {
    const sources = inputTensors(tf, trace, batch)
    for (const { shape, attributes } of trace.variables) {
      sources[attributes.name] = tf.tensor(variables[attributes.name], [...shape])
    }
    const evaluation: Evaluation = { tf, trace, training: false, source: (name) => sources[name], assignLater() {} }
    const compute = computer(evaluation)
    const lossGiven = (value: Tensor): Tensor => computer(evaluation, new Map([[node, value]]))(trace.outputs.loss)
    return {
      value: valuesOf(compute(node)),
      gradient: valuesOf(tf.grad(lossGiven)(compute(node))),
      outputs: Object.fromEntries(
        Object.entries(trace.outputs).map(([name, output]) => [name, valuesOf(compute(output))]),
      ),
    }
  })
}
