// How the members of a blend did: in one fold, and over a run's folds.
import { mean, sum } from '../arrays'
import type { MemberName } from '../experiment/catalogue'
import { summarise, type MetricName, type Metrics, type Spread, type Summary } from '../scores/metrics'

export interface FoldMember {
  name: MemberName
  weight: number
  seconds: number
  /** On the inner split, which is what it is weighed by. */
  validation: Metrics
  /** On the part that the fold reports. Null where nothing is held out. */
  metrics: Metrics | null
  /** The one that it would have alone. */
  threshold?: number
}

/** The members that a running fold has finished, and the held-out score of their blend. */
export interface BlendSoFar {
  members: FoldMember[]
  metrics: Metrics | null
}

export interface MemberSummary {
  name: MemberName
  /** The mean over the folds. A fold that has done without it, under a time limit, counts as 0. */
  weight: number
  /** The task's main metric on the inner splits. */
  validation: Spread
  /** On the held-out data. It is for comparing methods: the best of these would be an optimistic score. */
  summary: Summary
  /** For one fold. */
  seconds: number
  /** Those that have finished it. */
  folds: number
}

/** `names` gives the order. */
export function summariseMembers(
  names: readonly MemberName[],
  folds: readonly (readonly FoldMember[])[],
  metric: MetricName,
): MemberSummary[] {
  return names.map((name) => {
    const own = folds.flatMap((members) => members.filter((member) => member.name === name))
    return {
      name,
      weight: sum(own.map(({ weight }) => weight)) / Math.max(1, folds.length),
      validation: summarise(own.map(({ validation }) => validation))[metric] ?? { mean: null, sd: null },
      summary: summarise(own.flatMap(({ metrics }) => metrics ?? [])),
      seconds: own.length > 0 ? mean(own.map(({ seconds }) => seconds)) : 0,
      folds: own.length,
    }
  })
}

export const MEMBERS_NOTE =
  "Members are weighed on the inner split, and the run's score is that of their blend. Picking the best held-out score instead would make it optimistic."
