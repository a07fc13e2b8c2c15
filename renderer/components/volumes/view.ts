import { ofVolumes } from '#shared/experiment/reading'
import { dataKeysIn, type KindView } from '../data/kind-view'
import VolumesPreview from './VolumesPreview.vue'

export const volumesView: KindView = {
  preview: VolumesPreview,
  balanceTitle: 'Voxels by label',
  marks: (path, fault) => /\.(nii|nrrd|nhdr|mh[ad]|dcm|h5|hdf5?|tiff?)\b/i.test(`${path} ${fault}`),
  readingSections: () => [
    {
      title: 'Arrays, subjects and voxel size',
      keys: ['data.array', 'data.label', 'data.subject', ...dataKeysIn(ofVolumes)],
    },
  ],
  optionsOfNewData: ['array', 'label', 'voxelSize'],
  predictsFiles: true,
  // An epoch of large volumes is very long.
  trainingLimit: 'train.steps',
  probed: 'A patch about a labelled point',
}
