import { keysOf } from '../arrays'
import { DATASET_KINDS, type DatasetKind, FLAT_VOLUMES, type KindFacts, type LabelKind } from '../samples/kinds'
import { adapt } from './adapt/spec'
import { autoencode } from './autoencode/spec'
import { classify } from './classify/spec'
import { multilabel } from './multilabel/spec'
import { regress } from './regress/spec'
import { segment } from './segment/spec'
import type { TaskSetting, TaskSpec } from './spec'
import { suggest } from './suggest/spec'
export const taskSpecs = { classify, autoencode, adapt, segment, suggest, regress, multilabel } satisfies Record<
  string,
  TaskSpec
>

export type TaskName = keyof typeof taskSpecs

export const TASK_NAMES = keysOf(taskSpecs)

export const specOf = ({ task }: { task: TaskName }): TaskSpec => taskSpecs[task]

export const hasClasses = (settings: { task: TaskName }): boolean => specOf(settings).learns === 'classes'

export const usesSetting = (settings: { task: TaskName }, setting: TaskSetting): boolean =>
  specOf(settings).settings.includes(setting)

/** Undefined for labels that no task is the default for. */
export const defaultTaskFor = (labels: LabelKind = 'classes'): TaskName | undefined =>
  TASK_NAMES.find((task) => specOf({ task }).defaultFor === labels)

export const tasksOn = (kind: DatasetKind): TaskName[] => TASK_NAMES.filter((task) => specOf({ task }).dataset === kind)

/** Whether some data gets this task unasked: by its labels, or since no other task takes its kind. */
export function isUsualTask(task: TaskName): boolean {
  const { defaultFor, dataset } = specOf({ task })
  return defaultFor !== undefined || tasksOn(dataset).length === 1
}

export const kindFactsOf = (settings: { task: TaskName; segment?: { patch?: number[] } }): KindFacts =>
  settings.segment?.patch?.length === 2 ? FLAT_VOLUMES : DATASET_KINDS[specOf(settings).dataset]
