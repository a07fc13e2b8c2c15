import { describeShape, plural } from '#shared/format'
import type { DatasetInfo } from '#shared/samples/dataset'
import { isFlat, nounsFor } from '#shared/samples/volumes'
import { sourcesOf, type KindView } from '../data/kind-view'
import VolumesPreview from './VolumesPreview.vue'

function describe(dataset: DatasetInfo): string {
  const { samples, volumes, classes } = dataset
  const masks = volumes?.labels === 'classes' ? `, with ${plural(classes.length, 'label')} in the masks` : ''
  return `${plural(samples, nounsFor(isFlat(volumes)).whole)}${sourcesOf(dataset)}, each ${describeShape(dataset)}${masks}.`
}

export const volumesView: KindView = {
  preview: VolumesPreview,
  describe,
  balanceTitle: 'Voxels by label',
  optionsOfNewData: ['array', 'label', 'series', 'voxelSize'],
  predictsFiles: true,
  // An epoch of large volumes is very long.
  trainingLimit: 'train.steps',
  probed: 'A patch about a labelled point',
}
