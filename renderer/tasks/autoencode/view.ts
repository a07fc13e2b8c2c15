import { formatMetric } from '#shared/format'
import type { TaskView } from '../view'
import AutoencoderResults from './AutoencoderResults.vue'
import ReconstructionsPanel from './ReconstructionsPanel.vue'

export const autoencodeView: TaskView = {
  results: AutoencoderResults,
  tabs: { Reconstructions: ReconstructionsPanel },
  meaningOf: ({ score, noun }) =>
    `It rebuilds ${noun}s from their codes with a typical error of ${formatMetric('rmse', Math.sqrt(score))} a value, after preprocessing.`,
  prediction: 'a CSV of errors and codes',
  firstVaried: 'model.codeSize',
}
