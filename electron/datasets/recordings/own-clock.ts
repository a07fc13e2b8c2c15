// The clock of a table whose times do not start at 0, and annotations that go by it.
import type { Clock } from '#shared/prediction/clock'
import type { PointTable } from './point-table'
import type { Annotation, Recording } from './recording'

const USUAL_UNITS = [1, 1e-3, 1e-6, 1e-9]
const ZONE = /:\d\d(?:[.,]\d+)?(Z|([-+])(\d\d):?(\d\d))$/
/** Times that were written as text may be off by this many seconds. */
const ROUNDING = 1e-3

/** `unit` is the seconds in one of the column's. Any but the usual ones make the column a count, which is no clock. */
export function clockOfTable({ time }: PointTable, unit: number): Clock | undefined {
  if (!time) return undefined
  if (!time.isClock) {
    const exact = USUAL_UNITS.find((usual) => Math.abs(unit / usual - 1) < 0.01)
    return exact === undefined ? undefined : { origin: time.values[0] * exact }
  }
  const [, zone = '', sign, hours = '0', minutes = '0']: (string | undefined)[] = ZONE.exec(time.firstCell) ?? []
  const ahead = (sign === '-' ? -1 : 1) * (3600 * Number(hours) + 60 * Number(minutes))
  return { origin: 0, wall: { seconds: time.values[0] + ahead, hasDate: /^\d{4}-/.test(time.firstCell), zone } }
}

/** Onsets count from the recording's start, as in BIDS, unless more fit the table's own times: those are then moved to it. */
export function fromOwnClock(annotations: Annotation[], { clock, stretches }: Recording): Annotation[] | undefined {
  if (!clock?.origin) return undefined
  const end = stretches.reduce((latest, { start, seconds }) => Math.max(latest, start + seconds), 0)
  const countInside = (all: readonly Annotation[]): number =>
    all.filter(({ onset, duration }) => onset >= -ROUNDING && onset + duration <= end + ROUNDING).length
  const moved = annotations.map((annotation) => ({ ...annotation, onset: annotation.onset - clock.origin }))
  const isAnyTooEarly = moved.some(({ onset }) => onset < -ROUNDING)
  return !isAnyTooEarly && countInside(moved) > countInside(annotations) ? moved : undefined
}
