import { useLocalStorage } from '@vueuse/core'
import type { Ref } from 'vue'

/** Whether the folded section of this name is open. It is remembered through a restart. */
export const useOpenness = (name: string): Ref<boolean> =>
  useLocalStorage(`open:${name}`, false, { writeDefaults: false, listenToStorageChanges: false, flush: 'sync' })
