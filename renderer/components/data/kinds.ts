// What the window shows of each kind of dataset.
import { datasetKindOf, type DatasetContents } from '#shared/samples/dataset'
import { FLAT_VOLUMES, type DatasetKind } from '#shared/samples/kinds'
import { isFlat } from '#shared/samples/volumes'
import { specOf, type TaskName } from '#shared/tasks/index'
import { conversationsView } from '../conversations/view'
import { signalsView } from '../signals/view'
import { volumesView } from '../volumes/view'
import type { KindView } from './kind-view'

export const kindViews: Record<DatasetKind, KindView> = {
  signals: signalsView,
  volumes: volumesView,
  conversations: conversationsView,
}

export const kindViewOf = (dataset: Pick<DatasetContents, 'volumes' | 'conversations'>): KindView => ({
  ...kindViews[datasetKindOf(dataset)],
  ...(isFlat(dataset.volumes) && { balanceTitle: FLAT_VOLUMES.classesTitle }),
})

export const kindViewFor = (settings: { task: TaskName }): KindView => kindViews[specOf(settings).dataset]
