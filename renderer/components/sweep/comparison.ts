import type { RouteLocationRaw } from 'vue-router'
import { MOST_COMPARED } from '#shared/scores/compare/comparison'
import type { Sweep } from '#shared/sweep/sweep'

/** The Compare view of a sweep's best trials. */
export const comparisonOf = ({ trials, design }: Sweep): RouteLocationRaw => ({
  path: '/compare',
  query: {
    ids: trials
      .slice(0, MOST_COMPARED)
      .map(({ id }) => id)
      .join(),
    metric: design.metric,
  },
})
