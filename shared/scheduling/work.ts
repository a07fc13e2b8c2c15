import { USUAL } from '../experiment/defaults'
import { stepsIn } from '../experiment/interval'
import { isNetwork } from '../experiment/network'
import type { NetworkSettings, Settings } from '../experiment/schema'
import { BLEND_STEPS } from '../members/cost'

/** Samples in each part of a fold. `heldOut` is the fold's own part; `test` is the fixed test set. */
export interface FoldSizes {
  train: number
  validation: number
  heldOut: number
  test: number
  /** For volumes: the patches of an epoch, and the tiles of the other parts. */
  patches?: Omit<FoldSizes, 'patches'>
}

/** What an epoch puts through the model. */
export const epochSize = ({ train, patches }: FoldSizes): number => patches?.train ?? train

/** Samples put through the model, counting each pass. A blend counts its steps as samples trained. */
export interface Work {
  trained: number
  evaluated: number
}

export const stepsPerEpoch = (trainSamples: number, batch: number): number => Math.ceil(trainSamples / batch)

/**
 * Where an epoch's batch begins. The batches are made even, because a last one of two or three samples would jolt the
 * weights and batch norm's statistics just before they are validated or kept.
 */
export const batchStart = (trainSamples: number, batch: number, index: number): number =>
  Math.ceil((index * trainSamples) / stepsPerEpoch(trainSamples, batch))

export const stepLimit = (trainSamples: number, { epochs, steps, batch }: NetworkSettings['train']): number =>
  Math.min(steps ?? Infinity, (epochs ?? Infinity) * stepsPerEpoch(trainSamples, batch))

export const validatedSamples = (
  size: number,
  { validationBatches = Infinity, batch }: NetworkSettings['train'],
): number => Math.min(size, validationBatches * batch)

export const totalStepsOf = (sizes: FoldSizes, settings: Settings): number =>
  isNetwork(settings) ? stepLimit(epochSize(sizes), settings.train) : BLEND_STEPS

/** What a fold still has to do after `step` steps. */
export const workLeftOf = (sizes: FoldSizes, settings: Settings, step: number): Work =>
  isNetwork(settings) ? workLeft(sizes, settings.train, step) : { trained: BLEND_STEPS - step, evaluated: 0 }

export function workLeft(fold: FoldSizes, train: NetworkSettings['train'], step: number): Work {
  const sizes = fold.patches ?? fold
  const perEpoch = stepsPerEpoch(sizes.train, train.batch)
  const limit = stepLimit(sizes.train, train)
  const trainedBy = (steps: number): number =>
    Math.floor(steps / perEpoch) * sizes.train + batchStart(sizes.train, train.batch, steps % perEpoch)
  const between = stepsIn(train.validateEvery ?? USUAL.validateEvery, perEpoch)
  const validations = step >= limit ? 0 : Math.ceil(limit / between) - Math.floor(step / between)
  return {
    trained: Math.max(0, trainedBy(limit) - trainedBy(step)),
    evaluated:
      (validations * sizes.validation * validatedSamples(fold.validation, train)) / Math.max(1, fold.validation) +
      sizes.heldOut +
      sizes.test,
  }
}
