import { ref, type Ref } from 'vue'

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
      const value = await write(`${folder.value.trim()}/${name}`)
      localStorage.setItem(LAST_FOLDER, folder.value)
      return value
    },
  }
}
