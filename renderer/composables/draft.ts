// The run being set up. It outlives its view, so a look at another view loses nothing.
import { computed, ref, shallowRef } from 'vue'
import { keysOf } from '#shared/arrays'
import { applies, taskNamedIn } from '#shared/experiment/applies'
import type { DataSource, Settings } from '#shared/experiment/schema'
import { SETTINGS, withValue, type Draft } from '#shared/experiment/settings'
import type { AttributeSummary } from '#shared/samples/attributes'
import type { LabelKind } from '#shared/samples/kinds'
import { SPLIT_OPTIONS, takesOption } from '#shared/samples/splits/designs'
import { defaultTaskFor, specOf, type TaskName } from '#shared/tasks/index'
import { choicesIn, fittedTo, taskFor, type DatasetFacts } from './draft-task'

export const draft = shallowRef<Draft>({})
/** Rises with each dataset or experiment that is opened, since the same path may hold other data by then. */
export const timesOpened = ref(0)

/** The task of the latest plan. */
export const plannedTask = ref<TaskName>()
const labelKind = ref<LabelKind>()
/** The columns of the draft's dataset that are no signal. */
export const attributes = shallowRef<readonly AttributeSummary[]>([])
const automaticTask = (): TaskName => plannedTask.value ?? defaultTaskFor(labelKind.value) ?? 'classify'

/** The task that the form's fields and choices are for, whether or not the draft names one. */
export const task = computed(() => taskNamedIn(draft.value) ?? automaticTask())
export const draftWithTask = computed((): Draft => ({ ...draft.value, task: task.value }))

/** From the choice of a dataset until the user chooses a task, the task follows how the data is read. */
let isTaskOpen = false

export function change(key: string, value: unknown): void {
  draft.value = withValue(draft.value, key, value)
}

function setTask(next: TaskName | undefined): void {
  plannedTask.value = undefined
  draft.value = withValue(fittedTo(draft.value, next ?? automaticTask()), 'task', next)
}

/** Drops the settings that the new task cannot use. Without one, the data decides. */
export function changeTask(next: TaskName | undefined): void {
  isTaskOpen = false
  setTask(next)
}

/** Drops the settings that the model before could use, and this one cannot. */
export function changeModel(name: unknown): void {
  const before = draftWithTask.value
  const after = withValue(before, 'model.name', name)
  change('model.name', name)
  for (const { key } of SETTINGS) if (applies(key, before) && !applies(key, after)) change(key, undefined)
}

export const SPLIT_OPTION_KEYS = keysOf(SPLIT_OPTIONS).map((option) => `split.${option}`)

/** Drops what the new method does not take. A column, and its values, mean something else to each. */
export function changeSplit(by: unknown): void {
  change('split.by', by)
  for (const option of keysOf(SPLIT_OPTIONS)) {
    if (option !== 'perSubject' || !takesOption(by, option)) change(`split.${option}`, undefined)
  }
}

/** For the settings whose choices depend on the task. */
export const choicesFor = (key: string): readonly string[] | undefined => choicesIn(draftWithTask.value, key)

function open(isOpen: boolean): void {
  isTaskOpen = isOpen
  plannedTask.value = undefined
  labelKind.value = undefined
  attributes.value = []
  timesOpened.value++
}

/** Drops what only made sense for the dataset before. */
export function chooseDataset(source: DataSource): void {
  change('data', source)
  for (const key of ['name', 'model.members', 'split.by', 'split.folds', ...SPLIT_OPTION_KEYS]) {
    change(key, undefined)
  }
  // Until the new labels are known, a plan must not be made with the task of the old ones.
  if (specOf({ task: task.value }).defaultFor) change('task', undefined)
  open(true)
}

export function replaceDraft(next: Draft): void {
  draft.value = next
  open(false)
}

/** With the same seeds, so that the new run can be paired with the old. Its name follows its own model again. */
export const cloneIntoDraft = (settings: Settings): void => replaceDraft(withValue(settings, 'name', undefined))

/** Call whenever the draft's dataset has been read. */
export function chooseTaskFor(dataset: DatasetFacts): void {
  labelKind.value = dataset.labelKind
  attributes.value = dataset.attributes ?? []
  if (!isTaskOpen) return
  const named = taskNamedIn(draft.value)
  const next = taskFor(dataset, named)
  if (next !== named) setTask(next)
}
