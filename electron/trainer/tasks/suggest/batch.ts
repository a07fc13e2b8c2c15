import { range } from '#shared/arrays'
import type { ModelName } from '#shared/experiment/catalogue'
import { packFlat, packForHred, type Reach, type Scored, type TextBatch } from '../../../datasets/conversations/packing'
import type { Batch, Share } from '../../engine/learner'

/** It has a row for each scored token. */
export function batchOfText(model: ModelName, conversations: readonly Scored[], reach: Reach): Batch & TextBatch {
  const pack = model === 'hred' ? packForHred : packFlat
  const { inputs, owners } = pack(conversations, reach)
  // Packing sorts stably, so some of the conversations keep the order that their rows have among all.
  function shareOf(samples: readonly number[]): Share {
    const own = new Set(samples)
    const chosen = samples.map((sample) => conversations[sample])
    return { rows: range(owners.length).filter((row) => own.has(owners[row])), inputs: pack(chosen, reach).inputs }
  }
  return {
    size: owners.length,
    inputs: { ...inputs, weight: new Float32Array(owners.length).fill(1) },
    packed: { samples: conversations.length, shareOf },
    owners,
  }
}
