import { hasFlatPatch } from '#shared/samples/volumes'
import type { TaskView } from '../view'
import SlicesPanel from './SlicesPanel.vue'
import VolumeResults from './VolumeResults.vue'

const viewOn = (wholes: string, tab: string): TaskView => ({
  results: VolumeResults,
  tabs: { [tab]: SlicesPanel },
  trainingCurves: ({ segment }) => ({
    loss: 'Training loss, on patches',
    ...(segment?.target !== 'values' && { patchDice: 'Soft Dice, on training patches' }),
  }),
  validationNote: () => `, on whole ${wholes}`,
  outputsNote: `, as means over the ${wholes} that have it in the mask or the prediction`,
  prediction: 'a mask for each image or volume, as a file',
})

const onImages = viewOn('images', 'Patches')

export const segmentView: TaskView = {
  ...viewOn('volumes', 'Slices'),
  variantFor: (settings) => (hasFlatPatch(settings) ? onImages : undefined),
}
