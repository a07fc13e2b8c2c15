// Fills in the defaults that depend on the data, the machine or other settings.
import { applies, asksForNetwork, asksForPicture, isOfNetworks, takesImages } from '#shared/experiment/applies'
import { BLENDED_MODELS, type ModelName, type Normalisation, type OptimizerName } from '#shared/experiment/catalogue'
import { croppedLength, USUAL } from '#shared/experiment/defaults'
import { melOfSound, usualMel } from '#shared/experiment/mel'
import { parseSettled } from '#shared/experiment/parse'
import type { Experiment, Settings, TaskExperiment } from '#shared/experiment/schema'
import { SETTINGS, valueAt, withValue, type Draft } from '#shared/experiment/settings'
import type { DatasetInfo } from '#shared/samples/dataset'
import { specOf, usesSetting } from '#shared/tasks/index'
import { taskServices } from '../tasks'
import { hasNamedFeatures, settleMembers } from './members'
import { learnsFromPictures, withPictureDefaults } from './pictures'

const EPOCHS = { fewest: 20, most: 200 }

const FEWEST_STEPS = 300

/** Of the samples, about this share is left to train on beside a held-out fold and an inner split. */
const TRAINED_SHARE = 0.7

/** What the defaults depend on besides the data. */
interface Circumstances {
  hasOwnModel?: boolean
  hasGpu?: boolean
  isNative?: boolean
  hasKernels?: boolean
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
  asked: TaskExperiment,
  dataset: DatasetInfo,
  { hasOwnModel, isNative = true }: Circumstances,
): ModelName {
  const { models } = specOf(asked)
  const { image } = dataset
  const spectrum = asksForPicture(asked)
  if (hasOwnModel && models.includes('custom')) return 'custom'
  if (!models.includes('fcn')) return taskServices[asked.task].usualModel?.(asked, dataset) ?? models[0]
  if (models.includes('auto') && !asksForNetwork(asked) && (!image || asked.model.members)) return 'auto'
  // Convolutions would take hours on the JavaScript back end.
  if (!isNative && !spectrum) return 'mlp'
  if (learnsFromPictures(asked, dataset)) return 'compact_cnn_2d'
  return image || spectrum ? 'light' : 'fcn'
}

/** Those that do not depend on the data. */
const withNetworkDefaults = (experiment: TaskExperiment): TaskExperiment =>
  SETTINGS.filter(({ key }) => isOfNetworks(key)).reduce<Draft>(
    (filled, { key, default: usual }) =>
      usual === undefined || valueAt(filled, key) !== undefined ? filled : withValue(filled, key, usual),
    experiment,
  ) as TaskExperiment

/** Unless a setting is given that only the STFT has. */
function withMelForSound(experiment: TaskExperiment, dataset: DatasetInfo): TaskExperiment {
  const { preprocess } = experiment
  const { spectrum, decimate, stftScale, crop } = preprocess
  const isOpen = (spectrum ?? decimate ?? stftScale) === undefined && applies('preprocess.spectrum', experiment)
  return isOpen && melOfSound({ ...dataset, length: croppedLength(crop, dataset.length) })
    ? { ...experiment, preprocess: { ...preprocess, spectrum: 'mel' } }
    : experiment
}

function usualNormalisation({ preprocess }: Experiment, dataset: DatasetInfo): Normalisation {
  // How loud a clip is mostly says how near the microphone was.
  if (preprocess.spectrum === 'mel') return 'z-score'
  return hasNamedFeatures(dataset) ? 'per-feature' : 'standardize'
}

function melDefaults({ preprocess }: Experiment, dataset: DatasetInfo): Draft {
  if (dataset.rate === undefined) return {}
  const { size, hop, bands, highest } = usualMel(dataset.rate, dataset, preprocess.stftSize)
  return {
    'preprocess.stftSize': size,
    'preprocess.stftHop': hop,
    'preprocess.melBands': bands,
    'preprocess.melHighest': highest,
  }
}

/** Like the defaults of `settle`, those of a spectrum, which images do not get. */
function spectrumDefaults(experiment: Experiment, dataset: DatasetInfo): Draft {
  const { image, length } = dataset
  if (image) return {}
  if (experiment.preprocess.spectrum === 'mel') return melDefaults(experiment, dataset)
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

/** A small dataset needs smaller batches and more epochs to get enough updates. */
function trainingDefaults({ steps, batch: given }: Experiment['train'], { samples }: DatasetInfo): Draft {
  const batch = given ?? (samples < 1000 ? 16 : 64)
  const enough = FEWEST_STEPS / Math.ceil((TRAINED_SHARE * samples) / batch)
  const epochs = Math.min(EPOCHS.most, Math.max(EPOCHS.fewest, 10 * Math.ceil(enough / 10)))
  return { 'train.epochs': steps === undefined ? epochs : undefined, 'train.batch': batch }
}

export function settle(
  asked: TaskExperiment,
  dataset: DatasetInfo,
  split: Settings['split'],
  circumstances: Circumstances = {},
): Settings {
  const { hasGpu = false } = circumstances
  const model = { ...asked.model, name: asked.model.name ?? usualModel(asked, dataset, circumstances) }
  const service = taskServices[asked.task]
  const named =
    model.name in BLENDED_MODELS
      ? { ...asked, model }
      : withNetworkDefaults(withPictureDefaults({ ...asked, model }, dataset))
  const experiment = withMelForSound(service.adjust?.(named, dataset, hasGpu) ?? named, dataset)
  const { train } = experiment
  const defaults = {
    name: `${model.name}${service.nameSuffix ?? ''} on ${dataset.name}`.slice(0, 200),
    'preprocess.normalize': usualNormalisation(experiment, dataset),
    'preprocess.alignBy': 'subject',
    'preprocess.waveletBands': USUAL.waveletBands,
    ...spectrumDefaults(experiment, dataset),
    'augment.level': 1,

    ...trainingDefaults(train, dataset),
    'train.statistics': usesSetting(experiment, 'train.statistics') ? 'remeasured' : undefined,
    'train.lr': train.optimizer && LEARNING_RATES[train.optimizer],
    'train.weightDecay': train.optimizer === 'adamw' ? 0.01 : 0,
    'train.momentum': USUAL.momentum,

    'train.threshold': USUAL.threshold,
    'schedule.factor': USUAL.factor,
    'schedule.every': USUAL.every,
    'schedule.patience': USUAL.patience,
    'schedule.minLr': USUAL.minLr,
    ...service.defaults?.(experiment, dataset, hasGpu),
  }
  let settings: Draft = { ...experiment, split }
  for (const [key, value] of Object.entries(defaults)) {
    if (applies(key, experiment)) settings = withValue(settings, key, valueAt(experiment, key) ?? value)
  }
  // Parsing puts the keys in the schema's order, which is how people will read them.
  const settled = parseSettled(settings)
  return model.name === 'auto' ? parseSettled(settleMembers(settled, dataset, circumstances)) : settled
}
