import { formatMetric } from '#shared/format'
import type { TaskView } from '../view'
import RegressResults from './RegressResults.vue'

export const regressView: TaskView = {
  results: RegressResults,
  trainingCurves: () => ({ loss: 'Training loss, on scaled targets' }),
  validationNote: (metric) => (metric === 'loss' ? ', on scaled targets' : ''),
  meaningOf: ({ metric, score }) =>
    `Its predictions are off by ${formatMetric(metric, score)} in the target's units, on an average in which large errors weigh most.`,
  prediction: 'a CSV of predicted values',
}
