import { samplesKeyOf, type ScoredRun } from '#shared/runs/run'
import type { TaskService } from '../task-service'

const tokenisingOf = ({ settings, data: { conversations } }: ScoredRun): string =>
  JSON.stringify([settings.text, conversations?.words, conversations?.isLowered])

export const suggestService: TaskService = {
  whyUnpaired(a, b) {
    if (tokenisingOf(a) !== tokenisingOf(b))
      return 'their vocabularies or limits differ, so their costs are of different tokens.'
    // A smaller vocabulary makes more words one and the same, which lowers the cost.
    if (samplesKeyOf(a.data) === samplesKeyOf(b.data)) return undefined
    return 'they learnt their vocabularies from different data, so their costs are of different tokens.'
  },
}
