// The run being set up, and the changes that can be made to it.
import { computed, ref, shallowRef } from 'vue'
import { keysOf } from '#shared/arrays'
import { applies, taskFor, taskImpliedBy, taskNamedIn, usualTasksFor } from '#shared/experiment/applies'
import type { DataSource } from '#shared/experiment/schema'
import { isDraft, SETTINGS, valueAt, withValue, type Draft } from '#shared/experiment/settings'
import type { DatasetInfo } from '#shared/samples/dataset'
import { SPLIT_OPTIONS, takesOption } from '#shared/samples/splits/designs'
import { isUsualTask, type TaskName } from '#shared/tasks/index'
import { canLearnFrom, choicesIn, fittedTo } from './drafts/fitting'
import { adjust, bringBack, clear, draft, edit, replace, typedYaml } from './drafts/store'
import { yamlFault } from './drafts/yaml'

export { draft }

/** Rises with each dataset or experiment that is opened, since the same path may hold other data by then. */
export const timesOpened = ref(0)
/** The draft's dataset, as it was last read. */
export const dataset = shallowRef<DatasetInfo>()

/** The task that the form's fields and choices are for. Unless the draft names one, it is the one that the planner will take. */
export const task = computed(() => {
  const implied = dataset.value ? undefined : taskImpliedBy(draft.value)
  return taskNamedIn(draft.value) ?? implied ?? taskFor(draft.value, dataset.value ?? {})
})
export const draftWithTask = computed((): Draft => ({ ...draft.value, task: task.value }))

/** From the choice of a dataset until it has been read, the draft may still have settings for other data. */
let isDatasetNew = false

/** YAML that is half typed is kept, until the user mends or discards it. */
function editSettings(settings: Draft): void {
  edit({ settings, yaml: yamlFault.value === null ? undefined : typedYaml.value })
}

export const change = (key: string, value: unknown): void => editSettings(withValue(draft.value, key, value))

const withTask = (named: TaskName | undefined): Draft =>
  withValue(fittedTo(draft.value, named ?? usualTasksFor(dataset.value ?? {})[0]), 'task', named)

/** Drops the settings that the new task cannot use. Without one, the data decides. */
const changeTask = (next: TaskName | undefined): void => editSettings(withTask(next))

/** Drops the settings that the model before could use, and this one cannot. */
function changeModel(name: unknown): void {
  const before = draftWithTask.value
  const after = withValue(before, 'model.name', name)
  change('model.name', name)
  for (const { key } of SETTINGS) if (applies(key, before) && !applies(key, after)) change(key, undefined)
}

export const SPLIT_OPTION_KEYS = keysOf(SPLIT_OPTIONS).map((option) => `split.${option}`)

/** Drops what the new method does not take. A column, and its values, mean something else to each. */
function changeSplit(by: unknown): void {
  change('split.by', by)
  for (const option of keysOf(SPLIT_OPTIONS)) {
    if (option !== 'perSubject' || !takesOption(by, option)) change(`split.${option}`, undefined)
  }
}

/** As `change`, with what follows from it for other settings. */
export function changeSetting(key: string, value: unknown): void {
  if (key === 'task') changeTask(taskNamedIn({ task: value }))
  else if (key === 'model.name') changeModel(value)
  else if (key === 'split.by') changeSplit(value)
  else change(key, value)
}

/** For the settings whose choices depend on the task. */
export const choicesFor = (key: string): readonly string[] | undefined => choicesIn(draftWithTask.value, key)

function open(isNew = false): void {
  isDatasetNew = isNew
  dataset.value = undefined
  timesOpened.value++
}

const OF_ONE_DATASET = [
  'data',
  'name',
  'model.members',
  'score.positive',
  'split.by',
  'split.folds',
  ...SPLIT_OPTION_KEYS,
]

/** What the draft keeps for other data. One that has no data yet, such as a file that names none, keeps all. */
function forOtherData(): Draft {
  if (valueAt(draft.value, 'data.path') === undefined) return draft.value
  const named = taskNamedIn(draft.value)
  const dropped = named && isUsualTask(named) ? [...OF_ONE_DATASET, 'task'] : OF_ONE_DATASET
  return dropped.reduce((rest, key) => withValue(rest, key, undefined), draft.value)
}

export function chooseDataset(source: DataSource): void {
  const { data, ...kept } = forOtherData()
  replace({ data: { ...(isDraft(data) && data), ...source }, ...kept })
  open(true)
}

export function replaceDraft(next: Draft): void {
  replace(next)
  open()
}

export function clearDraft(): void {
  clear()
  open()
}

export function undoReplacing(): void {
  bringBack()
  open()
}

/** Call whenever the draft's dataset has been read. */
export function chooseTaskFor(read: DatasetInfo): void {
  dataset.value = read
  if (!isDatasetNew) return
  isDatasetNew = false
  const named = taskNamedIn(draft.value)
  adjust(withTask(named && canLearnFrom(named, read) ? named : undefined))
}
