import { sum } from '../arrays'
import type { DatasetInfo } from '../samples/dataset'
import { volumeDefaults, widthsFor } from '../tasks/segment/defaults'
import { applies, takesImages } from './applies'
import type { ModelName, OptimizerName } from './catalogue'
import { experimentSchema, type Experiment, type Settings, type TaskExperiment } from './schema'
import { valueAt, withValue, type Draft } from './settings'
import { textDefaults } from './text'

const EPOCHS = { fewest: 20, most: 200 }
const FEWEST_STEPS = 300
/** Of the samples, about this share is left to train on beside a held-out fold and an inner split. */
const TRAINED_SHARE = 0.7

/** What the defaults depend on besides the data. */
interface Circumstances {
  hasOwnModel?: boolean
  hasGpu?: boolean
  isNative?: boolean
}

/** For the settings that a run has only when they apply. */
export const USUAL = {
  momentum: 0.9,
  beta1: 0.9,
  threshold: 0,
  validateEvery: '1 epoch',
  factor: 0.5,
  every: '10 epochs',
  patience: 5,
  minLr: 0,
  waveletBands: [1, 1, 1, 1, 1, 0],
  cwtScales: 64,
  codeSize: 3,
}

const LEARNING_RATES: Record<OptimizerName, number> = {
  adam: 0.001,
  adamw: 0.001,
  sgd: 0.01,
  rmsprop: 0.001,
  adagrad: 0.01,
  adadelta: 1,
}

function usualModel(
  { task, preprocess }: Experiment,
  { image }: DatasetInfo,
  { hasOwnModel, isNative = true }: Circumstances,
): ModelName {
  if (hasOwnModel && task !== 'suggest') return 'custom'
  if (task === 'autoencode') return 'autoencoder'
  if (task === 'segment') return 'unet3d'
  if (task === 'suggest') return 'hred'
  // Convolutions would take hours on the JavaScript back end.
  if (!isNative && !preprocess.spectrum) return 'mlp'
  return image || preprocess.spectrum ? 'light' : 'fcn'
}

export const croppedLength = (crop: number | undefined, length: number): number =>
  crop === undefined ? length : Math.max(1, Math.floor(crop < 1 ? crop * length : crop))

/** Like the defaults of `settle`, those of a spectrum, which images do not get. */
function spectrumDefaults(experiment: Experiment, { image, volumes, length }: DatasetInfo): Draft {
  if (image || volumes) return {}
  const { crop, decimate = 1, stftSize } = experiment.preprocess
  const points = croppedLength(crop, length) / decimate
  const size = stftSize ?? Math.min(512, Math.max(4, 2 ** Math.round(Math.log2(8 * points) / 2)))
  return {
    'preprocess.spectrum': takesImages(experiment) ? 'stft' : undefined,
    'preprocess.stftSize': size,
    'preprocess.stftHop': Math.max(1, size >> 2),
    'preprocess.stftScale': 'log',
    'preprocess.cwtScales': USUAL.cwtScales,
  }
}

/** Columns with names of their own have units of their own, and on one scale the largest would drown the rest. */
function hasNamedFeatures({ conventions, channels, length, image }: DatasetInfo): boolean {
  const signal = conventions?.roles.filter(({ role }) => role === 'signal') ?? []
  return !image && channels === 1 && signal.length > 1 && sum(signal.map(({ count = 1 }) => count)) === length
}

/** A small dataset needs smaller batches and more epochs to get enough updates. */
function trainingDefaults({ steps, batch: given }: Experiment['train'], { samples }: DatasetInfo): Draft {
  const batch = given ?? (samples < 1000 ? 16 : 64)
  const enough = FEWEST_STEPS / Math.ceil((TRAINED_SHARE * samples) / batch)
  const epochs = Math.min(EPOCHS.most, Math.max(EPOCHS.fewest, 10 * Math.ceil(enough / 10)))
  return { 'train.epochs': steps === undefined ? epochs : undefined, 'train.batch': batch }
}

/** Fills in the defaults that depend on the data or on other settings. */
export function settle(
  asked: TaskExperiment,
  dataset: DatasetInfo,
  split: Settings['split'],
  circumstances: Circumstances = {},
): Settings {
  const { hasGpu = false } = circumstances
  const model = { ...asked.model, name: asked.model.name ?? usualModel(asked, dataset, circumstances) }
  if (applies('model.widths', { ...asked, model })) model.widths = widthsFor(model, hasGpu)
  const experiment = { ...asked, model }
  const { train, task } = experiment
  const defaults = {
    name: `${model.name}${task === 'adapt' ? ' adapted' : ''} on ${dataset.name}`.slice(0, 200),
    'preprocess.normalize': hasNamedFeatures(dataset) ? 'per-feature' : 'standardize',
    'preprocess.waveletBands': USUAL.waveletBands,
    ...spectrumDefaults(experiment, dataset),
    'augment.level': 1,
    'model.head': task === 'adapt' ? 'deep' : undefined,
    'model.codeSize': USUAL.codeSize,
    'adapt.domains': 'two',
    'adapt.weight': 1,
    'adapt.ramp': 'rising',
    ...trainingDefaults(train, dataset),
    'train.statistics': task === 'suggest' ? undefined : 'remeasured',
    'train.lr': LEARNING_RATES[train.optimizer],
    'train.weightDecay': train.optimizer === 'adamw' ? 0.01 : 0,
    'train.momentum': USUAL.momentum,
    // With more, the trunk and the domain head overshoot each other, and all of the target can end in one class.
    'train.beta1': task === 'adapt' ? 0.5 : undefined,
    'train.threshold': USUAL.threshold,
    'schedule.factor': USUAL.factor,
    'schedule.every': USUAL.every,
    'schedule.patience': USUAL.patience,
    'schedule.minLr': USUAL.minLr,
    ...volumeDefaults(experiment, dataset, hasGpu),
    ...(task === 'suggest' && textDefaults(train, hasGpu)),
  }
  let settings: Draft = { ...experiment, split }
  for (const [key, value] of Object.entries(defaults)) {
    if (applies(key, experiment)) settings = withValue(settings, key, valueAt(experiment, key) ?? value)
  }
  // Parsing puts the keys in the schema's order, which is how people will read them.
  return experimentSchema.parse(settings) as Settings
}
