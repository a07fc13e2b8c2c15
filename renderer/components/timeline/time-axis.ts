// The stretch of a recording that is in view, and the marks of its axis.
import { range } from '#shared/arrays'
import { wallTime } from '#shared/prediction/clock'
import type { RecordingTimeline } from '#shared/prediction/timeline'

export interface View {
  start: number
  end: number
}

type Clocked = Pick<RecordingTimeline, 'start' | 'end' | 'wall'>

/** The view of this length from `start`, moved and shortened to lie in the whole. */
export function within(whole: View, start: number, seconds: number): View {
  const length = Math.min(seconds, whole.end - whole.start)
  const from = Math.max(whole.start, Math.min(start, whole.end - length))
  return { start: from, end: from + length }
}

/** The moment `around` stays where it is. */
export function zoomed(whole: View, view: View, factor: number, around: number, shortest: number): View {
  const before = view.end - view.start
  const seconds = Math.max(shortest, before / factor)
  return within(whole, around - ((around - view.start) * seconds) / before, seconds)
}

const HOUR = 3600
const DAY = 24 * HOUR
const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR]

/** Hours and minutes are easier on a long recording, unless its seconds are a count from long before it. */
const readsHours = ({ start, end, wall }: Clocked): boolean =>
  wall !== undefined || (end > HOUR && start >= 0 && start < DAY)

function decimalStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least))
  return power * ([1, 2, 5].find((times) => times * power >= least) ?? 10)
}

/** With as many decimals as tell moments apart that are `step` seconds from each other. */
export function formatMoment(recording: Clocked, seconds: number, step: number): string {
  const decimals = Math.max(0, Math.min(6, Math.ceil(-Math.log10(step) - 1e-9)))
  if (!readsHours(recording)) return `${seconds.toFixed(decimals)} s`
  const { wall } = recording
  if (wall?.hasDate && step >= DAY) return wallTime(wall, seconds).slice(0, 10)
  const all = Number((seconds + (wall?.seconds ?? 0)).toFixed(decimals))
  const moment = wall ? ((all % DAY) + DAY) % DAY : all
  const minutes = String(Math.floor(moment / 60) % 60).padStart(2, '0')
  const rest = (moment % 60).toFixed(decimals).padStart(decimals > 0 ? decimals + 3 : 2, '0')
  return `${String(Math.floor(moment / HOUR)).padStart(wall ? 2 : 1, '0')}:${minutes}:${rest}`
}

/** At round times of the recording's clock. */
export function ticksIn(recording: Clocked, { start, end }: View, most: number): { at: number; text: string }[] {
  const least = (end - start) / Math.max(1, most)
  const onClock = CLOCK_STEPS.find((own) => own >= least) ?? DAY * Math.ceil(least / DAY)
  const step = readsHours(recording) && least > 1 ? onClock : decimalStep(least)
  const shift = recording.wall?.seconds ?? 0
  const first = Math.ceil((start + shift) / step - 1e-9)
  return range(Math.floor((end + shift) / step + 1e-9) - first + 1).map((index) => {
    const at = (first + index) * step - shift
    return { at, text: formatMoment(recording, at, step) }
  })
}
