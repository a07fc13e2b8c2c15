// The runs that are ticked. They are in the address, and do not depend on what the list shows.
import { computed, reactive, watch } from 'vue'
import { MOST_AT_ONCE } from '#shared/runs/history'
import type { RunSummary } from '#shared/runs/run'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import { useAddressIds } from './listing'

export interface Ticks {
  /** In the order that they were ticked. */
  readonly ids: string[]
  readonly runs: RunSummary[]
  /** Whether `runs` has caught up with `ids`. */
  readonly isRead: boolean
  has: (id: string) => boolean
  set: (ids: readonly string[], isTicked: boolean) => void
  /** With `range`, the ids in their order on screen, so are all between this one and the last that was toggled. */
  toggle: (id: string, range?: readonly string[]) => void
  reload: () => void
}

export function useTicks(): Ticks {
  const ids = useAddressIds('ticked')
  const ticked = computed(() => new Set(ids.value))
  const has = (id: string): boolean => ticked.value.has(id)

  function set(changed: readonly string[], isTicked: boolean): void {
    const now = isTicked ? [...new Set([...ids.value, ...changed])] : ids.value.filter((id) => !changed.includes(id))
    ids.value = now.slice(0, MOST_AT_ONCE)
  }

  let last = ''
  function toggle(id: string, range: readonly string[] = []): void {
    const ends = [range.indexOf(last), range.indexOf(id)]
    set(ends.includes(-1) ? [id] : range.slice(Math.min(...ends), Math.max(...ends) + 1), !has(id))
    last = id
  }

  const query = useQuery(
    () => (ids.value.length > 0 ? ids.value : null),
    async (asked, options) => {
      const { runs } = await api.listRuns({ ids: asked, limit: MOST_AT_ONCE }, options)
      const found = new Set(runs.map(({ id }) => id))
      return { runs, gone: asked.filter((id) => !found.has(id)) }
    },
    { liveMs: 1000, restingMs: 4000, keepPrevious: true },
  )
  watch(query.value, (answer) => {
    if (answer?.gone.length) set(answer.gone, false)
  })
  const runs = computed(() => query.value.value?.runs.filter(({ id }) => has(id)) ?? [])

  const isRead = computed(() => runs.value.length === ids.value.length)

  return reactive({ ids, runs, isRead, has, set, toggle, reload: query.reload })
}
