import { formatMeanCount } from '#shared/format'
import type { TaskView } from '../view'
import SamplesPanel from './SamplesPanel.vue'
import SuggestPanel from './SuggestPanel.vue'

export const suggestView: TaskView = {
  tabs: { Samples: SamplesPanel, Suggest: SuggestPanel },
  trainingCurves: () => ({ loss: 'Training loss, in bits a token' }),
  validationNote: (metric) => (metric === 'loss' ? ', in bits a token' : ''),
  meaningOf: ({ score }) =>
    `It is as unsure of each next token as if it chose among ${formatMeanCount(2 ** score)} equally likely ones.`,
  prediction: 'a CSV of five next turns for each conversation',
}
