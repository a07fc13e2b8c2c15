import { argMax } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import { cellIn, looksNumeric, storedNumberIn, type Row } from '../../../files/table'
import type { Sheet } from './sheet'

const STAMP = /^(?:(\d{4}-\d\d-\d\d)[T ]?)?(?:(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?)?(Z|[-+]\d\d:?\d\d)?$/

/** A number as it is, or an ISO date or a time of day in seconds. NaN for anything else. */
export function secondsIn(cell: string): number {
  if (looksNumeric(cell)) return Number(cell.replace(',', '.'))
  const [, day, hours, minutes = '0', seconds = '0', zone = 'Z']: (string | undefined)[] = STAMP.exec(cell) ?? []
  if (day === undefined && hours === undefined) return NaN
  const midnight = Date.parse(`${day ?? '1970-01-01'}T00:00:00${zone}`) / 1000
  return midnight + 3600 * Number(hours ?? 0) + 60 * Number(minutes) + Number(seconds.replace(',', '.'))
}

export function readTime(cell = '', place: () => string): number {
  const time = secondsIn(cell)
  if (Number.isFinite(time)) return time
  throw new InputError(
    `${place()}: ${quote(cell)} is not a time. Give a number, or a date as in 2024-03-01T12:00:00.25.`,
  )
}

const DAY = 86_400

/** A time of day has no date, so one that lies over half a day before that of the row above is on a later day. */
export function pastMidnight(time: number, cell: string | undefined, before: number | undefined): number {
  const isTimeOfDay = cell !== undefined && /^\d\d?:/.test(cell)
  return isTimeOfDay && before !== undefined && before - time > DAY / 2
    ? time + DAY * Math.round((before - time) / DAY)
    : time
}

/** A row's time, on a clock that runs on past midnight from the time `before`. */
export function timeIn(row: Row, column: number, before: number | undefined, atCell: Sheet['atCell']): number {
  const stored = storedNumberIn(row, column)
  // A float32 of 0.1 means 0.1, which only its text says.
  if (Number.isInteger(stored) || (Number.isFinite(stored) && Math.fround(stored) !== stored)) return stored
  const cell = cellIn(row, column)
  const stated = readTime(cell, () => atCell(row.line, column))
  return pastMidnight(stated, cell, before)
}

/** Times of day, counted from the end of their longest pause, as through a night. Undefined if they go round the clock with none that stands out. */
export function throughMidnight(times: readonly number[]): number[] | undefined {
  const sorted = times.toSorted((a, b) => a - b)
  const pauses = sorted.map((time, place) => time - (sorted[place - 1] ?? sorted[sorted.length - 1] - DAY))
  const longest = argMax(pauses)
  if (pauses.some((pause, place) => place !== longest && 2 * pause > pauses[longest])) return undefined
  return times.map((time) => (time < sorted[longest] ? time + DAY : time))
}

const FEWEST_FOR_RATE = 8

/** Points a unit of time, if the times are evenly spaced. */
export function evenRateOf(times: ArrayLike<number>): number | undefined {
  const step = (times[times.length - 1] - times[0]) / (times.length - 1)
  if (times.length < FEWEST_FOR_RATE || !(step > 0)) return undefined
  for (let point = 0; point < times.length; point++) {
    if (Math.abs(times[point] - times[0] - point * step) > step / 2) return undefined
  }
  return 1 / step
}
