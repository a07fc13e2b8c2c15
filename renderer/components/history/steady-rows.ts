import { useTimeoutFn } from '@vueuse/core'
import { shallowRef, watch, type Ref } from 'vue'

/** For how long after its last move a pointer is taken to be aiming at a row. */
export const AIMING_MS = 1200

/**
 * Rows that keep their places while the user aims at one, so that a live update cannot slide another under the click.
 * What they show still changes. The first rows to come after `asked` has changed are the user's own doing, and never wait.
 */
export function useSteadyRows<Row extends { id: string }>(
  latest: () => readonly Row[],
  asked: () => unknown,
): { rows: Ref<readonly Row[]>; aim: () => void; leave: () => void } {
  const rows = shallowRef(latest())
  const catchUp = (): void => void (rows.value = latest())
  const aiming = useTimeoutFn(catchUp, AIMING_MS, { immediate: false })
  let answered = asked()

  watch(latest, (now) => {
    const isAnswer = asked() !== answered
    answered = asked()
    if (isAnswer || !aiming.isPending.value) return catchUp()
    rows.value = rows.value.map((row) => now.find(({ id }) => id === row.id) ?? row)
  })

  function leave(): void {
    aiming.stop()
    catchUp()
  }
  return { rows, aim: () => aiming.start(), leave }
}
