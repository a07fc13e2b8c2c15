// How a tuned step on a CPU uses its threads. It goes by the model and their number alone, so a resumed run does the same.
import { stackUpTo } from './graph/lstm-stack'
import type { Trace } from './ir'

const { env } = process

/** As many as this trainer was given. */
export const THREADS = Number(env.TF_NUM_INTRAOP_THREADS) || 1
/** With a card, ops overlap in any case. */
const CAN_SHARE = THREADS > 1 && env.TF_NUM_INTEROP_THREADS === '1'

const readsConversations = ({ nodes }: Trace): boolean => nodes.some(({ op }) => op === 'recurrence')

/** Conversations have only one long chain of small ops, so each half of the batch gets a chain of its own. */
export const isBetterHalved = (trace: Trace, batch: number): boolean =>
  CAN_SHARE && batch > 1 && readsConversations(trace)

/** Two ops at a time keep the threads busy between one op and the next. TensorFlow reads these once, as it loads. */
export function letOpsOverlap(trace: Trace, batch: number): void {
  if (!CAN_SHARE) return
  env.TF_NUM_INTEROP_THREADS = '2'
  const hasTwoChains = isBetterHalved(trace, batch) || trace.nodes.some((node) => stackUpTo(node).length > 1)
  if (hasTwoChains) env.TF_NUM_INTRAOP_THREADS = String(Math.ceil(THREADS / 2))
}

/** Whatever this trainer was given. Call before TensorFlow loads. */
export function useOneThread(): void {
  env.TF_NUM_INTRAOP_THREADS = env.TF_NUM_INTEROP_THREADS = env.OMP_NUM_THREADS = '1'
}
