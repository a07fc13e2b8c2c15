import { ref, type Ref } from 'vue'
import { InputError } from '#shared/errors'
import { unquoted } from '#shared/paths'

const LAST_FOLDER = 'foldwise-written-to'

export interface Destination {
  folder: Ref<string>
  /** Gives `write` the path of `name` in that folder, which is offered again next time if that went well. */
  writeAs: <Value>(name: string, write: (path: string) => Promise<Value>) => Promise<Value>
}

export function useDestination(): Destination {
  const folder = ref(localStorage.getItem(LAST_FOLDER) ?? '~')
  return {
    folder,
    async writeAs(name, write) {
      const parent = unquoted(folder.value)
      if (parent === '') throw new InputError('Choose a folder to save in.')
      const value = await write(`${parent}/${name}`)
      localStorage.setItem(LAST_FOLDER, folder.value)
      return value
    },
  }
}
