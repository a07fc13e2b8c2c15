// The run being set up. It outlives its view, so a look at another view loses nothing.
import { ref, shallowRef } from 'vue'
import { applies, metricsOfDraft, modelsOfDraft, takesClassWeights } from '#shared/experiment/applies'
import type { DataSource, Settings } from '#shared/experiment/schema'
import { SETTINGS, valueAt, valueToText, withValue, type Draft } from '#shared/experiment/settings'
import type { DatasetInfo } from '#shared/samples/dataset'

export const draft = shallowRef<Draft>({})
/** Rises with each dataset or experiment that is opened, since the same path may hold other data by then. */
export const timesOpened = ref(0)

let awaitsTask = false

export function change(key: string, value: unknown): void {
  draft.value = withValue(draft.value, key, value)
}

/** Drops the settings that the new task cannot use. */
export function changeTask(task: unknown): void {
  const applied = SETTINGS.filter(({ key }) => applies(key, draft.value))
  change('task', task)
  for (const { key } of applied) if (!applies(key, draft.value)) change(key, undefined)
  if (task === 'suggest') change('preprocess', undefined)
  if (!takesClassWeights(draft.value)) change('train.classWeights', undefined)
  for (const key of ['model.name', 'train.metric', 'sweep.metric']) {
    if (!choicesFor(key.replace('sweep', 'train'))?.includes(valueToText(valueAt(draft.value, key)))) {
      change(key, undefined)
    }
  }
}

/** For the settings whose choices depend on the task. */
export const choicesFor = (key: string): readonly string[] | undefined =>
  key === 'model.name' ? modelsOfDraft(draft.value) : key === 'train.metric' ? metricsOfDraft(draft.value) : undefined

/** Drops what only made sense for the dataset before. */
export function chooseDataset(source: DataSource): void {
  change('data', source)
  for (const key of ['name', 'split.by', 'split.folds', 'split.cuts', 'split.file']) change(key, undefined)
  awaitsTask = true
  timesOpened.value++
}

export function replaceDraft(next: Draft): void {
  draft.value = next
  awaitsTask = false
  timesOpened.value++
}

/** With the same seeds, so that the new run can be paired with the old. Its name follows its own model again. */
export const cloneIntoDraft = (settings: Settings): void => replaceDraft(withValue(settings, 'name', undefined))

/** Fits the task to a newly chosen dataset. */
export function chooseTaskFor({ volumes, conversations }: DatasetInfo): void {
  if (!awaitsTask) return
  awaitsTask = false
  // These two kinds of data each have one task.
  const task = volumes ? 'segment' : conversations && 'suggest'
  if (task ?? ['segment', 'suggest'].includes(valueToText(draft.value.task))) changeTask(task)
}
