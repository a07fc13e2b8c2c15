import { effectScope } from 'vue'
import { useAction, type Action } from '../../composables/useAction'

const byRun = new Map<string, Action>()

/** A run's measuring takes a minute, so it belongs to no component, and goes on while another view is open. */
export function measuringOf(id: string): Action {
  const action = byRun.get(id) ?? (effectScope(true).run(() => useAction()) as Action)
  byRun.set(id, action)
  return action
}
