// How a network is trained on pictures, unless the experiment says otherwise.
import { valueAt, withValue, type Draft } from '#shared/experiment/settings'
import type { TaskExperiment } from '#shared/experiment/schema'
import type { DatasetInfo } from '#shared/samples/dataset'
import { specOf } from '#shared/tasks/index'

/** Each of these needs an inner split, or says how the weights are chosen. */
const OF_SELECTION = [
  'train.select',
  'train.metric',
  'train.patience',
  'train.validateEvery',
  'train.validationBatches',
  'train.minutes',
  'schedule.name',
]

/** The other tasks have recipes of their own. */
export const learnsFromPictures = (asked: TaskExperiment, { conventions }: DatasetInfo): boolean =>
  conventions?.pictures !== undefined && specOf(asked).models.includes('auto')

/** A rate that falls to nothing leaves good weights at the end, so no pictures need be set aside to choose some. */
export function withPictureDefaults(asked: TaskExperiment, dataset: DatasetInfo): TaskExperiment {
  if (!learnsFromPictures(asked, dataset)) return asked
  const isSet = (key: string): boolean => valueAt(asked, key) !== undefined
  const defaults = {
    // A measurement may be of a position.
    ...(dataset.labelKind !== 'measurements' && { 'augment.images': ['shift'] }),
    ...(!OF_SELECTION.some(isSet) && { 'train.select': 'last', 'schedule.name': 'cosine' }),
  }
  return Object.entries(defaults).reduce<Draft>(
    (filled, [key, value]) => (isSet(key) ? filled : withValue(filled, key, value)),
    asked,
  ) as TaskExperiment
}
