import { percentOf } from '../percent'
import type { TaskView } from '../view'
import MultilabelResults from './MultilabelResults.vue'

export const multilabelView: TaskView = {
  results: MultilabelResults,
  meaningOf: ({ score, noun }) =>
    `It ranks ${noun}s that have a label above those that lack it ${percentOf(score)} of the time.`,
  prediction: "a CSV of labels and each one's probability",
}
