import type { TaskView } from '../view'
import SlicesPanel from './SlicesPanel.vue'
import VolumeResults from './VolumeResults.vue'

export const segmentView: TaskView = {
  results: VolumeResults,
  tabs: { Slices: SlicesPanel },
  trainingCurves: ({ segment }) => ({
    loss: 'Training loss, on patches',
    ...(segment?.target !== 'values' && { patchDice: 'Soft Dice, on training patches' }),
  }),
  validationNote: () => ', on whole volumes',
  outputsNote: ', as means over the volumes that have it in the mask or the prediction',
  prediction: 'a file for each volume, in its own format',
}
