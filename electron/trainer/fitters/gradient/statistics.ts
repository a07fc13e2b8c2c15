// Batch norm's running statistics trail the weights, and after few steps they are mostly their starting values.
import { asVariable, learnsStatistics, type Trace } from '../../engine/ir'
import type { Arrays, Batch, Learner } from '../../engine/learner'

/** Sets each statistic that training moves to its mean over the batches, under the weights as they are. */
export async function remeasureStatistics(learner: Learner, trace: Trace, batches: Iterable<Batch>): Promise<void> {
  const zeros: Arrays = {}
  const momentums = new Map<string, number>()
  for (const node of trace.nodes) {
    if (node.op !== 'batchNorm' || !learnsStatistics(trace, node)) continue
    for (const { shape, attributes } of node.inputs.slice(3).map(asVariable)) {
      zeros[attributes.name] = new Float32Array(shape[0])
      momentums.set(attributes.name, node.attributes.momentum)
    }
  }
  if (momentums.size === 0) return

  // From 0, a step leaves the momentum times the batch's own statistic.
  await learner.write(zeros)
  const measured: Arrays[] = []
  for (const batch of batches) measured.push(await learner.statistics(batch))
  const means = [...momentums].map(([name, momentum]): [string, Float32Array] => [
    name,
    zeros[name].map(
      (_, unit) => measured.reduce((total, own) => total + own[name][unit], 0) / measured.length / momentum,
    ),
  ])
  await learner.write(Object.fromEntries(means))
}
