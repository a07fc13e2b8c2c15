import { ref, type Ref } from 'vue'
import { messageOf } from '#shared/errors'

export interface Action {
  isBusy: Ref<boolean>
  error: Ref<string | null>
  perform: (work: () => Promise<unknown>) => Promise<void>
}

/** For buttons: says while the work goes on, and keeps its failure, in the words of `describe`, to be shown in place. */
export function useAction(describe = messageOf): Action {
  const isBusy = ref(false)
  const error = ref<string | null>(null)
  async function perform(work: () => Promise<unknown>): Promise<void> {
    isBusy.value = true
    error.value = null
    try {
      await work()
    } catch (fault) {
      error.value = describe(fault)
    } finally {
      isBusy.value = false
    }
  }
  return { isBusy, error, perform }
}
