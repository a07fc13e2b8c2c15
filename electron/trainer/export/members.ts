// A run's trained models, and their predictions just as training made them: the reference for every export.
import { mapValues } from '#shared/arrays'
import { isNetwork } from '#shared/experiment/network'
import type { Member } from '#shared/runs/export'
import type { Arrays } from '../engine/learner'
import { openBlends } from '../fitters/blend/trained'
import { openNetworks } from '../fitters/gradient/trained'
import type { Predictor } from './format'
import type { TrainedModels } from './trained'

export const openModels = async (members: readonly Member[]): Promise<TrainedModels> =>
  isNetwork(members[0].job.settings) ? openNetworks(members) : openBlends(members)

/** Averages the models' outputs over whatever `apply` puts through them. */
export async function averageOver(
  models: TrainedModels,
  apply: (predict: Predictor) => Promise<Arrays>,
): Promise<Arrays> {
  const loaders = await models.predictors()
  const totals: Record<string, Float64Array> = {}
  for (const load of loaders) {
    for (const [name, values] of Object.entries(await apply(await load()))) {
      const sums = (totals[name] ??= new Float64Array(values.length))
      values.forEach((value, index) => (sums[index] += value))
    }
  }
  return mapValues(totals, (sums) => Float32Array.from(sums, (value) => value / loaders.length))
}

/** `predict` gives the outputs of `size` samples from `first` on. */
export async function inBatches(
  samples: number,
  batch: number,
  predict: (first: number, size: number) => Promise<Arrays>,
): Promise<Arrays> {
  const all: Arrays = {}
  for (let first = 0; first < samples; first += batch) {
    const size = Math.min(batch, samples - first)
    for (const [name, part] of Object.entries(await predict(first, size))) {
      ;(all[name] ??= new Float32Array((part.length / size) * samples)).set(part, (part.length / size) * first)
    }
  }
  return all
}
