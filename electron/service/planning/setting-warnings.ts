// Settings that are valid, but will not do what they seem to on this data.
import type { CodePart } from '#shared/runs/code'
import type { DatasetInfo, SampleShape, Warning } from '#shared/samples/dataset'
import { needsValidation } from '#shared/experiment/applies'
import { stepsIn } from '#shared/experiment/interval'
import { isNetwork } from '#shared/experiment/network'
import type { Experiment, NetworkSettings, Settings } from '#shared/experiment/schema'
import { formatCount, plural } from '#shared/format'
import type { PlannedFold } from '#shared/runs/run'
import { epochSize, stepsPerEpoch } from '#shared/scheduling/work'
import { pointsLeftOver } from '../../trainer/describe'

const FEW_STEPS = 50

/** The codes of the warnings that depend on the limits. */
export const LIMIT_WARNINGS = ['few-steps', 'schedule-too-late']

function* scheduleWarnings(
  { schedule, train }: NetworkSettings,
  { sizes, totalSteps }: PlannedFold,
): Generator<Warning> {
  const intervals = {
    at: schedule.at && `${Math.max(...schedule.at)} epochs`,
    every: schedule.every,
    warmup: schedule.warmup,
  }
  for (const [key, interval] of Object.entries(intervals)) {
    if (interval && stepsIn(interval, stepsPerEpoch(epochSize(sizes), train.batch)) >= totalSteps) {
      yield { code: 'schedule-too-late', message: `Training ends before schedule.${key} (${interval}) is reached.` }
    }
  }
  if ((schedule.minLr ?? 0) >= train.lr) {
    yield {
      code: 'schedule-flat',
      message: `schedule.minLr is not below train.lr (${train.lr}), so the learning rate will never fall.`,
    }
  }
}

export function* settingWarnings(
  asked: Experiment,
  settings: Settings,
  data: DatasetInfo,
  folds: readonly PlannedFold[],
): Generator<Warning> {
  const { split, model } = settings
  if (data.cuts && split.by !== 'cuts') {
    yield { code: 'cuts-unused', message: 'The folder has index.npy, but its cuts are only used with split.by: cuts.' }
  }
  if (asked.split.folds !== undefined && asked.split.folds !== split.folds) {
    const cause = split.by === 'within-subject' ? "A subject's runs or trials allow" : 'Leaving one group out makes'
    yield {
      code: 'folds-unused',
      message: `${cause} ${split.folds} folds; split.folds (${asked.split.folds}) is not used.`,
    }
  }
  if (!isNetwork(settings)) return
  const { train } = settings
  if (train.metric !== 'loss' && (train.select === 'train-loss' || !needsValidation(settings))) {
    yield {
      code: 'metric-unused',
      message: `With train.select: ${train.select}, nothing is chosen by train.metric (${train.metric}).`,
    }
  }
  const shortest = folds.reduce((a, b) => (b.totalSteps < a.totalSteps ? b : a))
  if (shortest.totalSteps < FEW_STEPS) {
    const message = `A fold gets only ${plural(shortest.totalSteps, 'update')}, probably too few for ${model.name} to learn. Raise the epochs, or lower the batch size.`
    yield { code: 'few-steps', message }
  }
  yield* scheduleWarnings(settings, shortest)
}

const SMALLEST_SIDE = 16
const LARGEST_SIDE = 512

/** `input` is what the model gets. */
export function* modelWarnings(
  { model, preprocess }: Settings,
  input: SampleShape,
  defines: readonly CodePart[],
): Generator<Warning> {
  const unread = model.name === 'lstm' ? pointsLeftOver(input.length) : 0
  if (unread > 0) {
    const message = `lstm reads 100 equal steps, so it leaves out the last ${plural(unread, 'point')} of ${formatCount(input.length)}. Crop to a multiple of 100 to choose which.`
    yield { code: 'points-unread', message }
  }
  if (preprocess.spectrum && input.image?.some((side) => side < SMALLEST_SIDE || side > LARGEST_SIDE)) {
    const message = `The spectrum is ${input.image.join(' x ')}. With a side under ${SMALLEST_SIDE} a 2D model has little to work on, and over ${LARGEST_SIDE} it is slow.`
    yield { code: 'spectrum-size', message }
  }
  if (defines.includes('model') && model.name !== 'custom') {
    yield {
      code: 'own-model-unused',
      message: `Your code defines a model, but model.name is ${model.name}. Set it to custom to use yours.`,
    }
  }
}
