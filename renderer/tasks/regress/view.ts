import { formatMetric } from '#shared/format'
import type { TaskView } from '../view'
import RegressResults from './RegressResults.vue'

export const regressView: TaskView = {
  results: RegressResults,
  trainingCurves: () => ({ loss: 'Training loss, on scaled targets' }),
  validationNote: (metric) => (metric === 'loss' ? ', on scaled targets' : ''),
  meaningOf: ({ metric, score }) =>
    `Its predictions are typically off by ${formatMetric(metric, score)}, in the units of what it predicts.`,
  prediction: 'a CSV of predicted values',
}
