// Every model with data that suits it. A model that is added to the table is taken up by itself.
import {
  BLENDED_MODELS,
  IMAGE_MODELS,
  MODELS,
  PLANE_MODELS,
  TEXT_MODELS,
  VOLUME_MODELS,
} from '#shared/experiment/catalogue'
import { npyFolder, sines } from './data'
import { segmenting } from './volumes'

/** Those of conversations export two steps each, and have checks of their own. */
export const everyModel = () => Object.keys(MODELS).filter((name) => name !== 'custom' && !(name in TEXT_MODELS))

/** Each has a smaller one of its family, made by the same code. */
const LARGER = [
  'multi_scale_resnet_1d',
  'multi_scale_resnet',
  'resnet34_1d',
  'resnet18',
  'resnet50',
  'resnet101',
  'densenet201',
  'dfcnn',
]

/** Of the networks. */
export const smallestOfEachFamily = () =>
  everyModel().filter((name) => !LARGER.includes(name) && !(name in BLENDED_MODELS))

export function taskFor(name) {
  if (name === 'autoencoder') return 'autoencode'
  return name in VOLUME_MODELS || name in PLANE_MODELS ? 'segment' : 'classify'
}

export function shapeFor(name) {
  if (name in VOLUME_MODELS) return { channels: 2, length: 5 * 8 * 7, patch: [5, 8, 7] }
  if (name in PLANE_MODELS) return { channels: 2, length: 10 * 7, patch: [10, 7] }
  if (name in IMAGE_MODELS) return { channels: 2, length: 32 * 36, image: [32, 36] }
  return { channels: 2, length: { cnn_1d: 210, shallow_convnet: 120 }[name] ?? 32 }
}

/** Raw values far from 0, so that an export without its preprocessing would show. */
export function briefExperiment(name, more = {}) {
  if (taskFor(name) === 'segment') {
    return segmenting(undefined, { model: { name, widths: [8, 8] }, train: { steps: 6 } })
  }
  const { channels, length, image } = shapeFor(name)
  const data = sines({ samples: 30, length })
  const path = npyFolder({
    ...data,
    signals: data.signals.map((value) => 500 + 40 * value),
    shape: [30, channels, ...(image ?? [length])],
  })
  return {
    task: taskFor(name),
    data: { path, rate: 100 },
    split: { folds: 2 },
    ...(name in BLENDED_MODELS
      ? { model: { name } }
      : { model: { name, dropout: 0.2 }, train: { steps: 6, batch: 8, select: 'last' } }),
    ...more,
  }
}
