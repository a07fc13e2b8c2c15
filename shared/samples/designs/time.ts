// Forward chaining: each fold trains on all that came before the block that it scores.
import { range, sum } from '../../arrays'
import { attributeWith, type Attribute } from '../attributes'
import { classesOf, sharesOf, type Samples } from '../splits/layout'
import type { Parts } from '../splits/partition'
import {
  bySubject,
  columnNamed,
  isLabelOfSubjects,
  ofOtherGroups,
  refuseUnread,
  subjectsIn,
  USUAL_FOLDS,
} from './design'
import type { Asked, DesignedFold, Designer } from './design'
import { calendarOf, inSessionOrder, timeComparer } from './order'

/** Samples in the order of time, and where they had best be cut. */
export interface Series {
  ordered: number[]
  isBreak: (before: number, after: number) => boolean
  /** It is cut nowhere else. */
  mustBreak: boolean
}

/** Of a block's length: how far a cut moves to spare a trial or a recording. */
const LEEWAY = 0.25

function cutNear({ ordered, isBreak, mustBreak }: Series, ideal: number, leeway: number): number {
  const isCut = (place: number): boolean =>
    place > 0 && place < ordered.length && isBreak(ordered[place - 1], ordered[place])
  for (let step = 0; step <= (mustBreak ? ordered.length : leeway); step++) {
    const place = [ideal - step, ideal + step].find(isCut)
    if (place !== undefined) return place
  }
  return mustBreak ? ordered.length : ideal
}

/** A block may be empty. */
export function inStretches(series: Series, shares: readonly number[]): Parts {
  const { length } = series.ordered
  const leeway = LEEWAY * length * Math.min(...shares)
  const cuts = range(shares.length - 1).map((block) =>
    cutNear(series, Math.round(length * sum(shares.slice(0, block + 1))), leeway),
  )
  const edges = [0, ...cuts.sort((a, b) => a - b), length]
  return shares.map((_, block) => series.ordered.slice(edges[block], edges[block + 1]))
}

export function clockOf({ column }: Asked, samples: Samples): Attribute | undefined {
  if (column === undefined) {
    refuseUnread(attributeWith('time', samples.attributes))
    return calendarOf(samples)
  }
  const named = columnNamed(column, samples)
  return named.isMeasured ? named : inSessionOrder(named, { ...samples, groups: null })
}

/** One for each subject. But where one model learns from all and one clock times all, nobody's future may be seen. */
export function seriesOf(asked: Asked, samples: Samples, chosen: readonly number[]): Series[] {
  const clock = clockOf(asked, samples)
  const compare = timeComparer(samples, clock)
  const timed = chosen.filter((sample) => clock?.codes[sample] !== -1)
  const subjects = bySubject(samples, timed)
  if (clock && subjects.length > 1 && !asked.perSubject) {
    return [{ ordered: timed.sort(compare), isBreak: (a, b) => clock.codes[a] !== clock.codes[b], mustBreak: true }]
  }
  const marks = [classesOf(samples), attributeWith('recording', samples.attributes)?.codes]
  const isBreak = (a: number, b: number): boolean => marks.some((codes) => codes?.[a] !== codes?.[b])
  return subjects.map((own) => ({ ordered: own.sort(compare), isBreak, mustBreak: false }))
}

export const byTime: Designer = (asked, samples, usable) => {
  const { folds = USUAL_FOLDS, perSubject } = asked
  const subjects = subjectsIn(samples)
  const series = seriesOf(asked, samples, usable)
  // The first block is only trained on.
  const shares = folds === 1 ? sharesOf(1).toReversed() : sharesOf(folds + 1)
  const blocks = series.map((own) => inStretches(own, shares))
  const keepsApart = series.length === 1 && !asked.allowLeaks && isLabelOfSubjects(samples, usable)

  function* chain(all: readonly Parts[], owner?: number): Generator<DesignedFold> {
    for (let block = 1; block < shares.length; block++) {
      const past = all.flatMap((own) => own.slice(0, block).flat())
      const heldOut = all.flatMap((own) => own[block])
      const train = keepsApart && subjects ? ofOtherGroups(subjects, past, heldOut) : past
      yield { train, heldOut, owner, part: folds === 1 ? 'last block' : `block ${block + 1} of ${shares.length}` }
    }
  }
  function* parts(): Generator<DesignedFold> {
    if (!perSubject) {
      yield* chain(blocks)
      return
    }
    for (const [place, own] of blocks.entries()) yield* chain([own], subjects?.[series[place].ordered[0]])
  }
  return { folds, parts }
}
