import type { RouteLocationRaw } from 'vue-router'
import { lastAddressOf } from '../../composables/places'
import { router } from '../../router'

/** The list as it was left, with an offer to undo. */
export function afterDeleting(list: '/runs' | '/sweeps', id: string): RouteLocationRaw {
  return { path: list, query: { ...router.resolve(lastAddressOf(list)).query, deleted: id } }
}
