import { useEventListener } from '@vueuse/core'
import { getCurrentInstance, onScopeDispose, ref, shallowRef, type Ref } from 'vue'
import type { CallOptions, Progress } from '#shared/api/transport'
import { errorCodeOf, messageOf } from '#shared/errors'

export interface Action {
  isBusy: Ref<boolean>
  /** It goes at the next try, and when the user edits a field, since it was about what the fields held before. */
  error: Ref<string | null>
  progress: Ref<Progress | undefined>
  /** The calls that `work` gives its options to tell of their progress, and are cancelled when their component goes. */
  perform: (work: (options: CallOptions) => Promise<unknown>) => Promise<void>
  cancel: () => void
  /** For what changes the work without an edit, such as a path from a file dialog: `watch(path, clearError)`. */
  clearError: () => void
}

/** A list or a box takes its value at `change`, which follows `input`. */
const eventOfEdit = (field: EventTarget | null): string =>
  field instanceof Element && field.matches('select, [type="checkbox"], [type="radio"]') ? 'change' : 'input'

/** Only after the field has taken its new value: a view that is drawn before that puts the old one back. */
function onEdit(act: () => void): void {
  useEventListener(document, ['input', 'change'], ({ type, target }) => type === eventOfEdit(target) && act())
}

/** For buttons: says while the work goes on, and keeps its failure, in the words of `describe`, to be shown in place. */
export function useAction(describe = messageOf): Action {
  const isBusy = ref(false)
  const error = ref<string | null>(null)
  const progress = shallowRef<Progress>()
  const underWay = new Set<AbortController>()
  const cancel = (): void => underWay.forEach((controller) => controller.abort())
  onScopeDispose(cancel, true)
  const clearError = (): void => void (error.value = null)
  // Work that outlives its view keeps its failure until the user comes back to it.
  if (getCurrentInstance()) onEdit(clearError)

  async function perform(work: (options: CallOptions) => Promise<unknown>): Promise<void> {
    const controller = new AbortController()
    underWay.add(controller)
    isBusy.value = true
    clearError()
    try {
      await work({ signal: controller.signal, onProgress: (now) => (progress.value = now) })
    } catch (fault) {
      const wasCancelledHere = controller.signal.aborted && errorCodeOf(fault) === 'cancelled'
      if (!wasCancelledHere) error.value = describe(fault)
    } finally {
      underWay.delete(controller)
      isBusy.value = false
      progress.value = undefined
    }
  }
  return { isBusy, error, progress, perform, cancel, clearError }
}
