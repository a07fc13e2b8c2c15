// The order of a sweep's table, which is kept in the address. There is none by the held-out score, which must not pick a trial.
import { keysOf } from '#shared/arrays'
import { sortedByName } from '#shared/order'
import { stateOf, STATES } from '#shared/runs/state'
import type { Trial } from '#shared/sweep/sweep'
import { useAddressChoice, useAddressFlag } from '../../composables/address'

/** Each is given the trials by rank. */
const ORDERS = {
  rank: (trials) => [...trials],
  name: (trials) => sortedByName(trials, ({ name }) => name),
  status: (trials) => trials.toSorted((a, b) => STATES.indexOf(stateOf(a)) - STATES.indexOf(stateOf(b))),
} satisfies Record<string, (trials: readonly Trial[]) => Trial[]>

type Column = keyof typeof ORDERS

export interface TrialOrder {
  sorted: (trials: readonly Trial[]) => Trial[]
  /** The props of that column's heading. */
  headingOf: (column: Column) => { isDescending: boolean | undefined; onSort: () => void }
}

export function useTrialOrder(): TrialOrder {
  const chosen = useAddressChoice('sort', () => keysOf(ORDERS))
  const isDescending = useAddressFlag('descending')
  const current = (): Column => chosen.value ?? 'rank'
  return {
    sorted(trials) {
      const ascending = ORDERS[current()](trials)
      return isDescending.value ? ascending.reverse() : ascending
    },
    headingOf: (column) => ({
      isDescending: column === current() ? isDescending.value : undefined,
      onSort() {
        isDescending.value = column === current() && !isDescending.value
        chosen.value = column
      },
    }),
  }
}
