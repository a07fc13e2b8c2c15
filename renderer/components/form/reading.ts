// The form's options for reading data.
import { ofMeaning } from '#shared/experiment/reading'
import type { DatasetInfo } from '#shared/samples/dataset'
import type { TaskName } from '#shared/tasks/index'
import { dataKeysIn, type ReadingSection } from '../data/kind-view'
import { kindViewFor, kindViewOf, kindViews } from '../data/kinds'

interface Reading {
  path: string
  task: TaskName
  dataset?: DatasetInfo
  /** Why the dataset cannot be read, if it cannot. */
  fault: string | null
  isAsked: (key: string) => boolean
}

/** Until the data has been read, its kind is guessed from the names of its files, or else from the task. */
export function readingSectionsFor({ path, task, dataset, fault, isAsked }: Reading): ReadingSection[] {
  const marked = Object.values(kindViews).find((kind) => kind.marks?.(path, fault ?? ''))
  const kind = dataset ? kindViewOf(dataset) : (marked ?? kindViewFor({ task }))
  return [
    ...kind.readingSections(path, isAsked, dataset),
    { title: 'Roles and names', keys: dataKeysIn(ofMeaning) },
  ].filter(({ keys }) => keys.length > 0)
}
