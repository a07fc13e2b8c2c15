import type { TaskView } from '../view'
import ClassResults from './ClassResults.vue'

export const classifyView: TaskView = {
  results: ClassResults,
  trainingCurves: () => ({ accuracy: 'Training accuracy' }),
  prediction: 'a CSV of probabilities',
}
