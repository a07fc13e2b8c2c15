import { effectScope } from 'vue'
import { lookUp } from '#shared/errors'
import { useAction, type Action } from '../../composables/useAction'

const byRun = new Map<string, Action>()

/** A run's measuring takes a minute, so it belongs to no component, and goes on while another view is open. */
export function measuringOf(id: string): Action {
  if (!byRun.has(id)) effectScope(true).run(() => byRun.set(id, useAction()))
  return lookUp(byRun, id)
}
