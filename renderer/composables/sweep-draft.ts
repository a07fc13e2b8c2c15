// The sweep section of the run being set up.
import { computed } from 'vue'
import { isDraft, settingFor, valueAt, withValue, type Draft } from '#shared/experiment/settings'
import { flattenVaried } from '#shared/sweep/design'
import { useOpenness } from '../components/base/openness'
import { viewOf } from '../tasks'
import { change, choicesFor, draft, task } from './draft'

export const isSweep = computed(() => draft.value.sweep !== undefined)

/** By setting, as typed: a list or a range, not yet checked. */
export const varied = computed(() => {
  const section = valueAt(draft.value, 'sweep.vary')
  return new Map(isDraft(section) ? flattenVaried(section) : [])
})

const STARTING_VALUES: Partial<Record<string, unknown>> = {
  'train.lr': { from: 0.0001, to: 0.01, log: true, count: 3 },
  'model.name': ['fcn', 'micro_multi_scale_resnet_1d', 'mlp'],
  'model.codeSize': [3, 12],
  'augment.methods': [null, ['scale', 'white']],
  'train.batch': [16, 64],
  'model.dropout': [0, 0.3],
}

export function vary(key: string, values: unknown): void {
  change('sweep.vary', Object.fromEntries(new Map(varied.value).set(key, values)))
}

export function startVarying(key: string): void {
  const { choices, kind } = settingFor(key)
  const offered = choicesFor(key)?.filter((name) => name !== 'custom') ?? (choices && Object.keys(choices))
  const usual = key === 'model.name' && !offered?.includes('fcn') ? undefined : STARTING_VALUES[key]
  vary(key, usual ?? offered?.slice(0, 3) ?? (kind === 'switch' ? [false, true] : []))
}

/** Without anything to vary, it is a single run again. */
export function stopVarying(key: string): void {
  const rest = [...varied.value].filter(([other]) => other !== key)
  if (rest.length > 0) change('sweep.vary', Object.fromEntries(rest))
  else change('sweep', undefined)
}

export function beginSweep(): void {
  useOpenness('sweep').value = true
  if (!isSweep.value) startVarying(viewOf({ task: task.value }).firstVaried ?? 'model.name')
}

/** The draft as a sweep over these models. Each trial keeps only the settings that its model has. */
export function tryingAll(models: readonly string[]): Draft {
  const unnamed = ['model.name', 'model.members', 'model.learner'].reduce(
    (rest, key) => withValue(rest, key, undefined),
    draft.value,
  )
  return withValue(unnamed, 'sweep', { vary: { 'model.name': models } })
}
