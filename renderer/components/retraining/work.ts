import { effectScope } from 'vue'
import { lookUp } from '#shared/errors'
import { useAction, type Action } from '../../composables/useAction'

const actions = new Map<string, Action>()

/** It takes minutes, so it belongs to no component, and goes on while another view is open. */
export function workOf(id: string, kind: 'permutation' | 'learningCurve'): Action {
  const key = `${id} ${kind}`
  if (!actions.has(key)) effectScope(true).run(() => actions.set(key, useAction()))
  return lookUp(actions, key)
}
