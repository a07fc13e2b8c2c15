// Chooses whether all of a channel is replaced, or only what is unique to it.
import type { ChannelSwap } from '#shared/explain/explanation'
import type { Trial } from '#shared/explain/jobs'
import { spansBetween, usualEdges } from '#shared/explain/parts'
import type { SampleShape } from '#shared/samples/dataset'
import { Signals } from '../../datasets/cache'
import { THREADS } from '../engine/threads'
import { openKernels } from '../kernels/open'
import { fitCoupling, type Coupling } from './coupling'
import { gapBetween } from './swap'

/** Channels that share more of their variance than this are too closely tied to be swapped whole. */
const MOSTLY_SHARED = 0.5

function* gapsBetween(path: string, samples: readonly number[]): Generator<Float32Array> {
  const signals = new Signals(path)
  try {
    for (let at = 1; at < samples.length; at++) {
      yield gapBetween(signals.read(samples[at - 1]), signals.read(samples[at]))
    }
  } finally {
    signals.close()
  }
}

/** Undefined for channels that are swapped whole. It is fitted on training samples alone. */
export function couplingFor({ member, trained }: Trial, shape: SampleShape, asked?: ChannelSwap): Coupling | undefined {
  if (asked === 'whole') return undefined
  const { data, facts } = member.job
  const bands = spansBetween(usualEdges(shape.length, facts.rate).map((edge) => edge / (facts.rate ?? 1)))
  const coupling = fitCoupling(gapsBetween(data.signals, trained), shape, bands, openKernels(THREADS).kernels)
  return asked === 'unique' || coupling.shared > MOSTLY_SHARED ? coupling : undefined
}

export const swapWith = (coupling: Coupling | undefined): ChannelSwap => (coupling ? 'unique' : 'whole')
