import type { TaskView } from '../view'
import RegressResults from './RegressResults.vue'

export const regressView: TaskView = {
  results: RegressResults,
  trainingCurves: () => ({ loss: 'Training loss, on scaled targets' }),
  validationNote: (metric) => (metric === 'loss' ? ', on scaled targets' : ''),
  prediction: 'a CSV of predicted values',
}
