import { ref, type Ref } from 'vue'
import { errorCodeOf, InputError, messageOf } from '#shared/errors'

/** For a dialog that has fields for where the data is now. */
export const messageBesideFields = (fault: unknown): string =>
  (fault instanceof InputError && fault.formMessage) || messageOf(fault)

export interface FindingData {
  /** Why the data has to be pointed to. */
  cause: Ref<string | undefined>
  /** Any other failure is passed on. */
  attempt: (work: Promise<unknown>) => Promise<void>
}

export function useFindingData(): FindingData {
  const cause = ref<string>()
  async function attempt(work: Promise<unknown>): Promise<void> {
    try {
      await work
    } catch (fault) {
      if (errorCodeOf(fault) !== 'data-not-found') throw fault
      cause.value = messageBesideFields(fault)
    }
  }
  return { cause, attempt }
}
