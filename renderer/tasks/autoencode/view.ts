import type { TaskView } from '../view'
import AutoencoderResults from './AutoencoderResults.vue'
import ReconstructionsPanel from './ReconstructionsPanel.vue'

export const autoencodeView: TaskView = {
  results: AutoencoderResults,
  tabs: { Reconstructions: ReconstructionsPanel },
  prediction: 'a CSV of errors and codes',
  firstVaried: 'model.codeSize',
}
