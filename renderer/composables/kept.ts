import { useStorage } from '@vueuse/core'
import type { Ref } from 'vue'
import type { z } from 'zod'

/** What the user has typed, kept across a reload. Whatever is stored and does not fit `schema` gives way to `usual`. */
export function useKept<Value extends object>(
  name: string,
  schema: z.ZodType<Value>,
  usual: () => Value,
  { shallow = false, storage = localStorage } = {},
): Ref<Value> {
  function read(stored: string): Value {
    try {
      return schema.parse(JSON.parse(stored))
    } catch {
      return usual()
    }
  }
  return useStorage(`foldwise-${name}`, usual, storage, {
    serializer: { read, write: (value) => JSON.stringify(value) },
    shallow,
    writeDefaults: false,
    // Each tab of a browser goes on with its own.
    listenToStorageChanges: false,
    // A dialog may be closed before the next drawing.
    flush: 'sync',
  })
}
