import { hasFlatPatch } from '#shared/samples/volumes'
import { percentOf } from '../percent'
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
  meaningOf: ({ metric, score }) =>
    metric === 'psnr'
      ? `Its typical error is ${percentOf(10 ** (-score / 20))} of the range of the true values.`
      : `Its masks overlap the true ones by ${percentOf(score)}, as a mean over the ${wholes}.`,
  prediction: 'a mask for each image or volume, as a file',
})

const onImages = viewOn('images', 'Patches')

export const segmentView: TaskView = {
  ...viewOn('volumes', 'Slices'),
  variantFor: (settings) => (hasFlatPatch(settings) ? onImages : undefined),
}
