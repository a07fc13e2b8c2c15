// How a list is being looked at, which is in its address.
import { computed, reactive, toRefs, type Ref, type WritableComputedRef } from 'vue'
import { InputError } from '#shared/errors'
import { FIELDS, LONGEST, MOST_AT_ONCE, MOST_FILTERS, parseFilter } from '#shared/runs/history'
import { isRunId } from '#shared/runs/run-id'
import { useAddress, useAddressFlag, useAddressIndex } from '../../composables/address'

export const PAGE = 50

export const useAddressIds = (name: string): WritableComputedRef<string[]> =>
  useAddress(
    name,
    (texts) => [...new Set(texts.join().split(','))].filter(isRunId).slice(0, MOST_AT_ONCE),
    (ids) => (ids.length > 0 ? [ids.join()] : []),
  )

function isFilter(text: string): boolean {
  try {
    parseFilter(text)
    return text.length <= LONGEST.filter
  } catch (error) {
    if (error instanceof InputError) return false
    throw error
  }
}

const fromFirstPage = <Value>(value: Ref<Value>, page: Ref<number>): WritableComputedRef<Value> =>
  computed({
    get: () => value.value,
    set(now) {
      value.value = now
      page.value = 0
    },
  })

export interface Listing<Key extends string> {
  search: string
  readonly sort: Key
  readonly descending: boolean
  page: number
  /** A second time turns the order round. */
  sortBy: (key: Key, isDescendingFirst: boolean) => void
}

/** Newest first, unless the address names another of `keys`. */
export function useListing<Key extends string>(keys: readonly Key[]): Listing<Key | 'created'> {
  const page = useAddressIndex('page', 0)
  const search = useAddress(
    'search',
    ([text = '']) => text.slice(0, LONGEST.search),
    (text) => [text],
  )
  const sort = useAddress(
    'sort',
    ([text]) => keys.find((key) => key === text) ?? 'created',
    (key) => [key],
  )
  const descending = useAddressFlag('descending', true)

  function sortBy(key: Key | 'created', isDescendingFirst: boolean): void {
    descending.value = sort.value === key ? !descending.value : isDescendingFirst
    sort.value = key
    page.value = 0
  }
  return reactive({ search: fromFirstPage(search, page), sort, descending, page, sortBy })
}

export interface RunListing extends Listing<string> {
  where: string[]
  /** While there are any, these runs are shown, and the search and the filters wait. */
  only: string[]
}

export function useRunListing(): RunListing {
  const listing = useListing(FIELDS.map(({ key }) => key))
  const page = useAddressIndex('page', 0)
  const where = useAddress(
    'where',
    (texts) => [...new Set(texts)].filter(isFilter).slice(0, MOST_FILTERS),
    (texts) => texts,
  )
  const narrowing = { where: fromFirstPage(where, page), only: fromFirstPage(useAddressIds('only'), page) }
  return reactive({ ...toRefs(listing), ...narrowing })
}
