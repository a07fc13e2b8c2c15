import { ref, type Ref } from 'vue'
import { messageOf } from '#shared/errors'
import { asksForData } from '#shared/runs/run'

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
      if (!asksForData(messageOf(fault))) throw fault
      cause.value = messageOf(fault)
    }
  }
  return { cause, attempt }
}
