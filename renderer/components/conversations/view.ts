import { ofConversations } from '#shared/experiment/reading'
import { dataKeysIn, type KindView } from '../data/kind-view'
import ConversationsPreview from './ConversationsPreview.vue'

export const conversationsView: KindView = {
  preview: ConversationsPreview,
  marks: (path) => /\.(ses|jsonl)$/i.test(path),
  readingSections: () => [
    { title: 'Columns and words', keys: [...dataKeysIn(ofConversations), 'data.group', 'data.ignore'] },
  ],
  optionsOfNewData: ['conversation', 'text', 'ignore'],
  trainingLimit: 'train.epochs',
  probed: 'A conversation',
}
