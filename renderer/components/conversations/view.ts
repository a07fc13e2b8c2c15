import { describeShape, plural } from '#shared/format'
import { sourcesOf, type KindView } from '../data/kind-view'
import ConversationsPreview from './ConversationsPreview.vue'

export const conversationsView: KindView = {
  preview: ConversationsPreview,
  describe: (dataset) =>
    `${plural(dataset.samples, 'conversation')}${sourcesOf(dataset, 'user')}, each of ${describeShape(dataset)}.`,
  optionsOfNewData: ['conversation', 'text', 'ignore'],
  trainingLimit: 'train.epochs',
  probed: 'A conversation',
}
