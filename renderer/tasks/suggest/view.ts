import type { TaskView } from '../view'
import SamplesPanel from './SamplesPanel.vue'
import SuggestPanel from './SuggestPanel.vue'

export const suggestView: TaskView = {
  tabs: { Samples: SamplesPanel, Suggest: SuggestPanel },
  trainingCurves: () => ({ loss: 'Training loss, in bits a token' }),
  validationNote: (metric) => (metric === 'loss' ? ', in bits a token' : ''),
  prediction: 'a CSV of five next turns for each conversation',
}
