// How much is measured by default. It goes by estimates and never by the clock, so an explanation can be repeated exactly.
import { sum } from '#shared/arrays'
import { membersOf } from '#shared/experiment/network'
import type { Cut } from '#shared/explain/parts'
import { memberSeconds } from '#shared/members/cost'
import type { RunRecord } from '#shared/runs/record'
import { inputShape } from '../../datasets/signals/preprocess'
import { modelOf } from '../results/diagnostics'

/** On one core. */
const SECONDS = { ofRun: 60, ofSample: 3 }
/** A pair is a sample and its donor. */
const PAIRS = { most: 4000, fewestInFold: 8, mostOfSample: 16, fewestOfSample: 3 }
/** To learn how channels move together. */
const TRAINED = { most: 128, fewest: 8, values: 2 ** 21 }
const FEWEST_FOLDS = 5
/** More donors to a sample add less than more samples do, so they get only a share of the effort. */
const DONORS = { most: 8, share: 1 / 4 }
/** Seconds for one value to be copied and preprocessed, to have a band swapped, and to go through a filter or a spectrum. */
const VALUE = { copied: 2e-8, banded: 3e-7, transformed: 1e-6 }
/** A training step, which `flops` counts, is three passes through a network. */
const NETWORK = { passes: 3, flopsPerSecond: 2e10, sample: 2e-5 }

function predictionSeconds(record: RunRecord): number {
  const { settings, data } = record
  const model = modelOf(record)
  if (model) return NETWORK.sample + model.flops / NETWORK.passes / NETWORK.flopsPerSecond
  const work = { ...inputShape(settings, data), trained: data.samples }
  return sum(
    membersOf(settings).map(
      (name) => memberSeconds(name, { ...work, scored: 1 }) - memberSeconds(name, { ...work, scored: 0 }),
    ),
  )
}

function pairSeconds(record: RunRecord, cuts: readonly Cut[]): number {
  const { filter, wavelet, spectrum } = record.settings.preprocess
  const values = record.data.channels * record.data.length
  const isTransformed = (filter ?? wavelet ?? spectrum ?? 'none') !== 'none'
  const each = predictionSeconds(record) + values * (isTransformed ? VALUE.transformed : VALUE.copied)
  return (cuts.length + 1) * each + cuts.filter(({ band }) => band).length * values * VALUE.banded
}

export const trainedSamplesFor = ({ data: { channels, length } }: RunRecord): number =>
  Math.max(TRAINED.fewest, Math.min(TRAINED.most, Math.floor(TRAINED.values / (channels * length))))

export interface Effort {
  folds: number
  /** In each of them. */
  pairs: number
}

export function effortOfRun(record: RunRecord, cuts: readonly Cut[], finishedFolds: number): Effort {
  const all = Math.min(PAIRS.most, SECONDS.ofRun / pairSeconds(record, cuts))
  const folds = Math.min(finishedFolds, Math.max(FEWEST_FOLDS, Math.floor(all / PAIRS.fewestInFold)))
  return { folds, pairs: Math.max(PAIRS.fewestInFold, Math.floor(all / folds)) }
}

/** A fold with few samples has room for several donors to each, which steadies its drops. */
export const donorsEach = ({ pairs }: Effort, samples: number): number =>
  Math.max(1, Math.min(DONORS.most, Math.floor((DONORS.share * pairs) / samples)))

export function donorsOfSample(record: RunRecord, cuts: readonly Cut[]): number {
  const affordable = Math.floor(SECONDS.ofSample / pairSeconds(record, cuts))
  return Math.max(PAIRS.fewestOfSample, Math.min(PAIRS.mostOfSample, affordable))
}
