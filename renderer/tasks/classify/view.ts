import { quote } from '#shared/format'
import { positiveClassOf } from '#shared/scores/scoring'
import { percentOf } from '../percent'
import type { TaskView } from '../view'
import ClassResults from './ClassResults.vue'

export const classifyView: TaskView = {
  results: ClassResults,
  trainingCurves: () => ({ accuracy: 'Training accuracy' }),
  meaningOf({ metric, score, noun }, { settings, classes }) {
    const positive = positiveClassOf(settings, classes)
    if (metric !== 'auc' || positive === undefined) {
      return `It gives ${percentOf(score)} of the ${noun}s the right class.`
    }
    const other = classes.length === 2 ? quote(classes[1 - positive]) : 'not'
    return `Shown one ${noun} that is ${quote(classes[positive])} and one that is ${other}, it tells which is which ${percentOf(score)} of the time.`
  },
  prediction: 'a CSV of probabilities',
}
