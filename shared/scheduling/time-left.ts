import type { Pace } from './pace'
import { nextToStart, type Claim, type Placed } from './schedule'
import type { Work } from './work'

export interface TimeLeft {
  seconds: number
  low: number
  high: number
  /** Whether the range is narrow enough to give one figure. */
  sure: boolean
}

export interface Outlook extends Claim {
  pace: Pace
  work: Work
  /** Seconds until its first step is done; 0 once it is. */
  startup: number
  /** Seconds until its time limit, if it has one. */
  allowed?: number
  /** Early stopping may end it at any check, so the estimate is only the most that it will take. */
  mayStopEarly?: boolean
}

const SURE_WITHIN = 1.35

/** For the low end of the range: how much of its remaining work a fold that may stop early will still do. */
const EARLY_SHARE = 0.25

/** `lean` is −1 for the soonest that is likely, 0 for the likeliest, and 1 for the latest. */
function durationOf(
  { pace, work, startup, allowed = Infinity, mayStopEarly }: Outlook,
  isCrowded: boolean,
  lean: number,
): number {
  const working = pace.secondsFor(work, isCrowded) * (mayStopEarly && lean < 0 ? EARLY_SHARE : 1)
  const doubt = pace.doubt ** lean
  return Math.max(1e-3, startup * doubt + Math.min(allowed, working * doubt))
}

/** Plays the queue forward, and returns when each run's last fold ends. */
function play(
  running: readonly Placed<Outlook>[],
  queue: readonly Outlook[],
  cores: number,
  lean: number,
): Map<string, number> {
  const waiting = [...queue]
  let active = running.map((placed) => ({ ...placed, left: 1 }))
  const ends = new Map<string, number>()
  let now = 0
  for (;;) {
    for (let next; (next = nextToStart(waiting, active, cores));) {
      waiting.splice(waiting.indexOf(next.fold), 1)
      active.push({ ...next, left: 1 })
    }
    if (active.length === 0) return ends

    const durations = active.map(({ fold }) => durationOf(fold, active.length > 1, lean))
    const elapsed = Math.min(...active.map(({ left }, index) => left * durations[index]))
    now += elapsed
    active.forEach((entry, index) => {
      entry.left -= elapsed / durations[index]
      ends.set(entry.fold.run, now)
    })
    active = active.filter(({ left }) => left > 1e-9)
  }
}

/** For each run, the time until all its folds are done, with whatever is ahead of them in the queue. */
export function forecast(
  running: readonly Placed<Outlook>[],
  waiting: readonly Outlook[],
  cores: number,
): Map<string, TimeLeft> {
  const [soonest, likeliest, latest] = [-1, 0, 1].map((lean) => play(running, waiting, cores, lean))
  return new Map(
    [...likeliest].map(([run, seconds]) => {
      const low = Math.min(seconds, soonest.get(run) ?? seconds)
      const high = Math.max(seconds, latest.get(run) ?? seconds)
      return [run, { seconds, low, high, sure: high <= low * SURE_WITHIN }]
    }),
  )
}
