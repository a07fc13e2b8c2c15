import { pick } from '#shared/arrays'
import { textDefaults } from '#shared/experiment/text'
import { samplesKeyOf, type ScoredRun } from '#shared/runs/run'
import { allClasses } from '../labels'
import type { TaskService } from '../task-service'
import { planConversations } from './conversations'

const tokenisingOf = ({ settings, data: { conversations } }: ScoredRun): string =>
  JSON.stringify([settings.text, conversations?.words, conversations?.isLowered])

export const suggestService: TaskService = {
  defaults: ({ train }, _, hasGpu) => textDefaults(train, hasGpu),
  outputs: (planning) => ({ names: allClasses(planning), warnings: [] }),
  inspectFolds: ({ workspace, settings, data, test }, splits) =>
    planConversations(workspace, settings, splits[0].roles, data, test),
  // Each word as likely as another.
  chance: (_, { words = 1 }) => ({ bitsPerToken: Math.log2(words), loss: Math.log2(words), perplexity: words }),
  takesSearch: true,
  inputFacts: ({ conversations }) => ({ splitting: conversations && pick(conversations, ['words', 'isLowered']) }),
  whyUnpaired(a, b) {
    if (tokenisingOf(a) !== tokenisingOf(b)) {
      return 'their vocabularies or limits differ, so their costs are of different tokens.'
    }
    // A smaller vocabulary makes more words one and the same, which lowers the cost.
    if (samplesKeyOf(a.data) === samplesKeyOf(b.data)) return undefined
    return 'they learnt their vocabularies from different data, so their costs are of different tokens.'
  },
}
