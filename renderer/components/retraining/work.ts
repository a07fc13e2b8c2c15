import { effectScope } from 'vue'
import { useAction, type Action } from '../../composables/useAction'

const actions = new Map<string, Action>()

/** It takes minutes, so it belongs to no component, and goes on while another view is open. */
export function workOf(id: string, kind: 'permutation' | 'learningCurve'): Action {
  const key = `${id} ${kind}`
  const action = actions.get(key) ?? (effectScope(true).run(() => useAction()) as Action)
  actions.set(key, action)
  return action
}
