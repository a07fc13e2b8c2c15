import { keysOf } from '#shared/arrays'
import { applies, namesBlend, needsValidation } from '#shared/experiment/applies'
import { valueAt } from '#shared/experiment/settings'
import { SPLIT_OPTIONS, takesOption } from '#shared/samples/splits/designs'
import { usesSetting } from '#shared/tasks/index'
import { draft, draftWithTask, task } from '../../composables/draft'
import { varied } from '../../composables/sweep-draft'

/** One that has a value shows unless a sweep varies it, so that it can be cleared. */
export function isShown(key: string): boolean {
  if (varied.value.has(key)) return false
  if (valueAt(draft.value, key) !== undefined) return true
  const option = keysOf(SPLIT_OPTIONS).find((own) => key === `split.${own}`)
  if (option) return takesOption(valueAt(draft.value, 'split.by'), option)
  if (key.endsWith('.gpus') && namesBlend(draft.value)) return false
  if (key.startsWith('slurm.')) return valueAt(draft.value, 'runtime.on') === 'slurm'
  if (key === 'train.classWeights' || key === 'preprocess.normalize') return usesSetting({ task: task.value }, key)
  return key === 'split.validation' || key === 'train.metric'
    ? needsValidation(draft.value)
    : applies(key, draftWithTask.value)
}
