import { percentOf } from '../percent'
import type { TaskView } from '../view'
import ClassResults from './ClassResults.vue'

export const classifyView: TaskView = {
  results: ClassResults,
  trainingCurves: () => ({ accuracy: 'Training accuracy' }),
  meaningOf: ({ metric, score, noun }) =>
    metric === 'auc'
      ? `Shown two ${noun}s, of which one is of the positive class, it picks that one ${percentOf(score)} of the time.`
      : `It gives ${percentOf(score)} of the ${noun}s the right class.`,
  prediction: 'a CSV of probabilities',
}
