// Which task suits a dataset, and which of a draft's settings suit a task.
import { applies, metricsOfDraft, modelsOfDraft, usualTasksFor, type DataTraits } from '#shared/experiment/applies'
import { isDraft, SETTINGS, valueAt, valueToText, withValue, type Draft } from '#shared/experiment/settings'
import { specOf, TASK_NAMES, usesSetting, type TaskName } from '#shared/tasks/index'

const CHOICES: Partial<Record<string, (draft: Draft) => readonly string[]>> = {
  'model.name': modelsOfDraft,
  'train.metric': metricsOfDraft,
  'sweep.metric': metricsOfDraft,
}

/** These apply to any task, but only some can make use of a value. */
const OF_SOME_TASKS = ['preprocess.normalize', 'train.classWeights'] as const

/** Undefined where the choices are the same for every task. */
export const choicesIn = (draft: Draft, key: string): readonly string[] | undefined => CHOICES[key]?.(draft)

export function canLearnFrom(task: TaskName, dataset: DataTraits): boolean {
  const own = specOf({ task })
  const usual = specOf({ task: usualTasksFor(dataset)[0] })
  return own.dataset === usual.dataset && (own.learns === 'nothing' || own.learns === usual.learns)
}

/** A sweep over models that are all of another task becomes one over this task's. */
function withModelsFor(draft: Draft): Draft {
  const vary = valueAt(draft, 'sweep.vary')
  const own = modelsOfDraft(draft).filter((name) => name !== 'custom')
  if (!isDraft(vary)) return draft
  const models = vary['model.name']
  if (!Array.isArray(models) || own.some((name) => models.includes(name))) return draft
  return withValue(draft, 'sweep.vary', { ...vary, 'model.name': own.slice(0, 3) })
}

/** Without the settings that the task cannot use. One that no task could use stays, for the plan to explain. */
export function fittedTo(draft: Draft, task: TaskName): Draft {
  let fitted = withValue(draft, 'task', task)
  const drop = (key: string): void => void (fitted = withValue(fitted, key, undefined))
  for (const key of OF_SOME_TASKS) if (!usesSetting({ task }, key)) drop(key)
  for (const key of Object.keys(CHOICES)) {
    if (!choicesIn(fitted, key)?.includes(valueToText(valueAt(fitted, key)))) drop(key)
  }
  for (const { key } of SETTINGS) {
    const suitedAnother = TASK_NAMES.some((other) => applies(key, { ...draft, task: other }))
    if (suitedAnother && !applies(key, fitted)) drop(key)
  }
  return withModelsFor(fitted)
}
