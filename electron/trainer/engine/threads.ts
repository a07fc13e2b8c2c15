// How a tuned step on a CPU uses its threads. It goes by the model and their number alone, so a resumed run does the same.
import { stackUpTo } from './graph/lstm-stack'
import { isPointwise } from './graph/rules/conv'
import type { Node, OpName, Trace } from './ir'

const { env } = process

/** As many as this trainer was given. */
export const THREADS = Number(env.TF_NUM_INTRAOP_THREADS) || 1
/** With a card, ops overlap in any case. */
const CAN_SHARE = THREADS > 1 && env.TF_NUM_INTEROP_THREADS === '1'

const readsConversations = ({ nodes }: Trace): boolean => nodes.some(({ op }) => op === 'recurrence')

/** Conversations have only one long chain of small ops, so each half of the batch gets a chain of its own. */
export const isBetterHalved = (trace: Trace, batch: number): boolean =>
  CAN_SHARE && batch > 1 && readsConversations(trace)

const HEAVY_UNCOMPILED: readonly OpName[] = ['depthwiseConv', 'conv3d', 'convTranspose3d', 'bias', 'recurrence']
const isHeavyUncompiled = (node: Node): boolean =>
  node.op === 'conv' ? isPointwise(node) : HEAVY_UNCOMPILED.includes(node.op)

/** Compiled ops keep every thread busy themselves, so a step that is made of them is quicker with one op at a time. */
export const isMostlyCompiled = ({ nodes }: Trace): boolean =>
  nodes.some(({ op }) => op === 'batchNorm' || op === 'lstm') && !nodes.some(isHeavyUncompiled)

/** Two ops at a time keep the threads busy between one op and the next. TensorFlow reads these once, as it loads. */
export function letOpsOverlap(trace: Trace, batch: number): void {
  if (!CAN_SHARE) return
  env.TF_NUM_INTEROP_THREADS = '2'
  // Only a binding that has the compiled ops heeds this, and it then undoes the rest.
  env.FOLDWISE_OPS_IN_TURN = isMostlyCompiled(trace) ? '1' : '0'
  const hasTwoChains = isBetterHalved(trace, batch) || trace.nodes.some((node) => stackUpTo(node).length > 1)
  if (hasTwoChains) env.TF_NUM_INTRAOP_THREADS = String(Math.ceil(THREADS / 2))
}

/** Whatever this trainer was given. Call before TensorFlow loads. */
export function useOneThread(): void {
  env.TF_NUM_INTRAOP_THREADS = env.TF_NUM_INTEROP_THREADS = env.OMP_NUM_THREADS = '1'
}
