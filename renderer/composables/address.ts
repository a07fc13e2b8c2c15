// A view's state in its address, so that a reload, a step back or a copied link brings it back.
import { computed, shallowRef, type WritableComputedRef } from 'vue'
import { router } from '../router'

/** What has been set and is not in the address yet. Undefined takes a name out. */
const unwritten = shallowRef<Record<string, string[] | undefined>>({})
let isLeaving = false

router.beforeEach((to, from) => {
  isLeaving = to.path !== from.path
})
router.afterEach((to, from) => {
  isLeaving = false
  if (to.path !== from.path) unwritten.value = {}
})

/** It replaces the address, so that Back leaves the view instead of undoing each keystroke. */
async function write(): Promise<void> {
  // By then the values that are set together have come, and a move to another view has made itself known.
  await new Promise((resolve) => setTimeout(resolve))
  const written = unwritten.value
  // To replace the address would cancel a move to another view.
  if (isLeaving || Object.keys(written).length === 0) return
  await router.replace({ query: { ...router.currentRoute.value.query, ...written } })
  if (unwritten.value === written) unwritten.value = {}
}

/** `read` gets whatever a person may have typed there, and nothing where the name is absent. */
export function useAddress<Value>(
  name: string,
  read: (texts: string[]) => Value,
  format: (value: Value) => string[],
): WritableComputedRef<Value> {
  // As one text, so that a list keeps its identity while other names change.
  const stored = computed(() => {
    const given = name in unwritten.value ? unwritten.value[name] : router.currentRoute.value.query[name]
    return JSON.stringify([given].flat().filter((text) => typeof text === 'string'))
  })
  return computed({
    get: () => read(JSON.parse(stored.value) as string[]),
    set(value) {
      const texts = format(value)
      const isUsual = JSON.stringify(texts) === JSON.stringify(format(read([])))
      unwritten.value = { ...unwritten.value, [name]: isUsual ? undefined : texts }
      void write()
    },
  })
}

const alone = (value: string | number | boolean | undefined): string[] => (value === undefined ? [] : [String(value)])

export const useAddressText = (name: string, usual = ''): WritableComputedRef<string> =>
  useAddress(name, (texts) => texts.at(0) ?? usual, alone)

export const useAddressFlag = (name: string, usual = false): WritableComputedRef<boolean> =>
  useAddress(name, (texts) => (texts.length > 0 ? texts[0] === 'true' : usual), alone)

/** Set a new list: one that is changed in place does not reach the address. */
export const useAddressList = (name: string): WritableComputedRef<string[]> =>
  useAddress(
    name,
    (texts) => texts,
    (texts) => texts,
  )

/** A count from 0, such as a fold, a sample or a page. */
export const useAddressIndex = <Usual extends number | undefined>(
  name: string,
  usual: Usual,
): WritableComputedRef<number | Usual> =>
  useAddress<number | Usual>(name, ([text = '']) => (/^\d{1,9}$/.test(text) ? Number(text) : usual), alone)

/** Undefined while the address names none of the choices. */
export const useAddressChoice = <Choice extends string>(
  name: string,
  choices: () => readonly Choice[],
): WritableComputedRef<Choice | undefined> =>
  useAddress(name, (texts) => choices().find((choice) => choice === texts.at(0)), alone)
