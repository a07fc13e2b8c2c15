// Some drivers reset a GPU that one submission keeps busy for two seconds, so a very heavy step goes in several.
import { range, sum } from '#shared/arrays'
import type { Placed } from './layout'

/** In multiplications: about half a second of a laptop's integrated GPU. */
const MOST_WORK = 3e10
/** In the time of how many multiplications a value is moved. */
const MOVE = 16

/** Workgroups do not depend on each other, so a kernel can be cut between any two. The results stay the same. */
export function inSubmissions(dispatches: readonly Placed[], mostWork = MOST_WORK): Placed[][] {
  const submissions: Placed[][] = []
  let room = 0
  for (const dispatch of dispatches) {
    const [groups, , ...others] = dispatch.parameters
    const work = dispatch.products + MOVE * sum(dispatch.regions.map(({ size }) => size))
    const share = Math.ceil(groups / Math.max(1, Math.ceil(work / mostWork)))
    for (const piece of range(Math.ceil(groups / share))) {
      const count = Math.min(share, groups - piece * share)
      const own = (work * count) / groups
      if (own >= room) {
        submissions.push([])
        room = mostWork
      }
      submissions[submissions.length - 1].push({ ...dispatch, parameters: [count, piece * share, ...others] })
      room -= own
    }
  }
  return submissions
}
