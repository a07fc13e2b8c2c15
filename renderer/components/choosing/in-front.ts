import { shallowRef, watch, type Ref } from 'vue'
import type { ReadOption } from '#shared/samples/dataset'

export interface InFront {
  names: Ref<readonly ReadOption[]>
  /** Call when a field in the fold is edited, so that it does not move from under the user's hands. */
  leaveInFold: (name: ReadOption) => void
}

/** The reading settings that stand outside the fold: those that have been wanted. They stay once they no longer are. */
export function useInFront(wanted: () => readonly ReadOption[]): InFront {
  const names = shallowRef<readonly ReadOption[]>([])
  // The table of roles shows these.
  const inFold = new Set<ReadOption>(['roles'])
  watch(wanted, (now) => (names.value = [...new Set([...names.value, ...now.filter((name) => !inFold.has(name))])]), {
    immediate: true,
  })
  return { names, leaveInFold: (name) => void inFold.add(name) }
}
