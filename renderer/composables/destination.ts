import { useLocalStorage } from '@vueuse/core'
import type { Ref } from 'vue'
import { InputError } from '#shared/errors'
import { unquoted } from '#shared/paths'

export interface Destination {
  /** It is offered again next time. */
  folder: Ref<string>
  /** Gives `write` the path of `name` in that folder. */
  writeAs: <Value>(name: string, write: (path: string) => Promise<Value>) => Promise<Value>
}

export function useDestination(): Destination {
  const folder = useLocalStorage('foldwise-written-to', '~', { writeDefaults: false, listenToStorageChanges: false })
  return {
    folder,
    async writeAs(name, write) {
      const parent = unquoted(folder.value)
      if (parent === '') throw new InputError('Choose a folder to save in.')
      if (name.trim() === '') throw new InputError('Type a name to save it under.')
      return write(`${parent}/${name}`)
    },
  }
}
