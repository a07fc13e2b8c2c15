import type { TaskView } from '../view'
import MultilabelResults from './MultilabelResults.vue'

export const multilabelView: TaskView = {
  results: MultilabelResults,
  prediction: "a CSV of labels and each one's probability",
}
