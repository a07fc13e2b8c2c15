import { percentOf } from '../percent'
import type { TaskView } from '../view'
import ClassResults from './ClassResults.vue'

export const classifyView: TaskView = {
  results: ClassResults,
  trainingCurves: () => ({ accuracy: 'Training accuracy' }),
  meaningOf: ({ metric, score, noun }) =>
    metric === 'auc'
      ? `Given a ${noun} of the positive class and another, it picks the right one ${percentOf(score)} of the time.`
      : `It gives ${percentOf(score)} of the ${noun}s the right class.`,
  prediction: 'a CSV of probabilities',
}
